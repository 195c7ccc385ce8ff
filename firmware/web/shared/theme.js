// Not a module, so that it runs before the first paint: a white flash spoils night vision.
{
  const night = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const chosen = localStorage.theme ?? "auto";
    document.documentElement.dataset.theme = chosen === "auto" ? (night.matches ? "dark" : "light") : chosen;
  };
  night.onchange = apply;
  addEventListener("themechange", apply);
  apply();
}

// It runs before the first paint, since a white flash spoils night vision. It is written for any
// browser, so that one which is too old for the rest can say so.

function applyTheme() {
  var chosen = "auto";
  try {
    chosen = JSON.parse(localStorage.getItem("tenk-theme") || '"auto"');
  } catch (_refused) {
    // With storage switched off, the page follows the system.
  }
  var night = chosen === "dark" || (chosen === "auto" && matchMedia("(prefers-color-scheme: dark)").matches);
  document.documentElement.setAttribute("data-theme", night ? "dark" : "light");
}

// The newest thing that the page needs.
if (typeof CSS === "undefined" || !CSS.supports("aspect-ratio", "1")) {
  document.documentElement.className = "too-old";
} else {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", applyTheme);
  addEventListener("themechange", applyTheme);
  applyTheme();
}

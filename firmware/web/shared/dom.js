// Builds elements. Whatever a player typed goes in as text, never as markup.

const PIPS = [, "4", "26", "246", "0268", "02468", "023568"]; // cells of a 3 x 3 grid

export const $ = (id) => document.getElementById(id);

// h("li.next", { onclick, "aria-label": "Ann", style: { "--die": "red" } }, "text", child)
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  made.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name === "style") Object.entries(value).forEach((each) => made.style.setProperty(...each));
    else if (name.includes("-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  return made;
}

export function die(face, classes = "", style = {}) {
  const cells = Array.from({ length: 9 }, (_, cell) => h(PIPS[face].includes(cell) ? "i.pip" : "i"));
  return h(`span.die.${classes}`, { role: "img", "aria-label": face, style }, cells);
}

export const points = (number) => number.toLocaleString("en").replace("-", "\u2212");

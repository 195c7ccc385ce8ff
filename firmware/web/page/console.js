// The box's own screen and buttons, under `tenk play`. The table itself tells a press from a hold.

import { html } from "./lit.js";
import { attempt } from "./overlay.js";
import { enqueue, pause, redraw, request } from "./table.js";

const BUTTONS = /** @type {const} */ (["roll", "bank"]);
const [WIDTH, HEIGHT] = [128, 64];
const HOLD_MS = 950;
const SWIPE_PIXELS = 20;
const THROW_MS = 20_000; // its reply comes as the dice leave the hand

/** @typedef {(typeof BUTTONS)[number]} Button */
/** Those that are down, each with where it was pressed. @type {Map<Button, PointerEvent | undefined>} */
const down = new Map();

/** @param {string} path */
export const post = (path) => enqueue(() => request(path, "", THROW_MS));

/** @param {Button} name @param {"down" | "up" | "cancel"} way `cancel` lets go with no effect. @param {PointerEvent} [event] */
export function move(name, way, event) {
  if (down.has(name) === (way === "down")) return;
  if (way === "down") down.set(name, event);
  else down.delete(name);
  attempt(() => post(`/button/${name}/${way}`));
  redraw();
}

/** @param {Button} name */
export function hold(name, milliseconds = HOLD_MS) {
  if (down.has(name)) return;
  move(name, "down");
  enqueue(() => pause(milliseconds));
  move(name, "up");
}

let drawn = { hex: "", path: "" };

/** Each run of lit pixels is a stroke. @param {string} hex */
function outline(hex) {
  if (hex === drawn.hex) return drawn.path;
  const bits = [...hex].map((digit) => Number.parseInt(digit, 16).toString(2).padStart(4, "0")).join("");
  const rows = Array.from({ length: HEIGHT }, (_, y) =>
    [...bits.slice(y * WIDTH, (y + 1) * WIDTH).matchAll(/1+/g)]
      .map((run) => `M${run.index} ${y}.5h${run[0].length}`)
      .join(""),
  );
  drawn = { hex, path: rows.join("") };
  return drawn.path;
}

/** @param {Button} name */
function arcade(name) {
  const press = (/** @type {PointerEvent} */ event) => {
    if (event.button) return;
    /** @type {HTMLElement} */ (event.currentTarget).setPointerCapture(event.pointerId);
    move(name, "down", event);
  };
  const slide = (/** @type {PointerEvent} */ { x, y }) => {
    const start = down.get(name);
    if (start && Math.hypot(x - start.x, y - start.y) > SWIPE_PIXELS) move(name, "cancel");
  };
  return html`<button id=${name} class="arcade repeats ${down.has(name) ? "down" : ""}"
    @pointerdown=${press} @pointermove=${slide}
    @click=${(/** @type {MouseEvent} */ event) => event.detail || hold(name, 0)}
    @contextmenu=${(/** @type {Event} */ event) => event.preventDefault()}>${name.toUpperCase()}</button>`;
}

/** @param {Tabletop} tabletop */
export const buttonsAndScreen = ({ screen, dim }) =>
  html`<section class="console" aria-label="The box's screen and buttons">
    <svg id="screen" class=${dim ? "dim" : ""} viewBox="0 0 ${WIDTH} ${HEIGHT}" aria-hidden="true"><path d=${outline(screen)}/></svg>
    <div>${BUTTONS.map(arcade)}<button id="menu" class="plain" @click=${() => hold("roll")}>Menu</button></div>
  </section>`;

// A page that was closed or reloaded may have left one down.
for (const name of BUTTONS) post(`/button/${name}/cancel`).catch(() => {});
// The button itself may have gone by then, or lie under a dialog, and the press would become a hold.
const release = (/** @type {"up" | "cancel"} */ way) => (/** @type {PointerEvent} */ event) => {
  for (const [name, start] of down) if (start?.pointerId === event.pointerId) move(name, way);
};
addEventListener("pointerup", release("up"));
addEventListener("pointercancel", release("cancel"));
addEventListener("blur", () => {
  for (const name of BUTTONS) move(name, "cancel");
});
addEventListener("pagehide", () => {
  for (const name of down.keys()) navigator.sendBeacon(`/button/${name}/cancel`);
});

// ROLL and BANK, under a finger, a mouse or a key. The table itself tells a press from a hold.

import { $ } from "/shared/dom.js";
import { inTurn, post } from "./requests.js";

export const BUTTONS = ["roll", "bank"];
const HOLD_MS = 950;
const SWIPE_PIXELS = 20;

// `way` is down, up, or cancel: let go with no effect.
export function move(name, way) {
  if ($(name).classList.contains("down") === (way === "down")) return;
  $(name).classList.toggle("down", way === "down");
  post(`button/${name}/${way}`);
}

function press(name, milliseconds) {
  if ($(name).classList.contains("down")) return;
  move(name, "down");
  inTurn(() => new Promise((done) => setTimeout(done, milliseconds)));
  post(`button/${name}/up`).then(() => $(name).classList.remove("down"));
}

export const hold = (name) => press(name, HOLD_MS);

for (const name of BUTTONS) {
  const button = $(name);
  let start;
  button.onpointerdown = (event) => {
    if (event.button || button.classList.contains("down")) return;
    start = event;
    button.setPointerCapture(event.pointerId);
    move(name, "down");
  };
  const end = (way) => {
    if (start) move(name, way);
    start = undefined;
  };
  button.onpointermove = (event) => {
    if (start && Math.hypot(event.x - start.x, event.y - start.y) > SWIPE_PIXELS) end("cancel");
  };
  button.onpointerup = () => end("up");
  button.onpointercancel = () => end("cancel");
  button.onclick = (event) => event.detail || press(name, 0); // by a key, or a screen reader
  button.oncontextmenu = (event) => event.preventDefault();
  post(`button/${name}/cancel`); // a page that was closed or reloaded may have left it down
}

addEventListener("blur", () => BUTTONS.forEach((name) => move(name, "cancel")));
addEventListener("pagehide", () => {
  for (const name of BUTTONS) if ($(name).classList.contains("down")) navigator.sendBeacon(`button/${name}/cancel`);
});
$("menu").onclick = () => hold("roll");
$("undo").onclick = () => hold("bank");

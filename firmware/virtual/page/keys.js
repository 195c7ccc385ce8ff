// The keyboard. Space works a control that was reached with Tab, and otherwise throws.

import { $ } from "/shared/dom.js";
import { hold, move } from "./buttons.js";
import { habit } from "./dice.js";
import { openLesson } from "./lesson.js";
import { post } from "./requests.js";

const BUTTON_KEYS = { r: "roll", b: "bank" };
const ACTIONS = {
  t: () => $("throw").click(),
  h: () => $("other").click(),
  m: () => hold("roll"),
  u: () => hold("bank"),
  0: () => post("return"),
  backspace: () => post("return"),
  escape: () => $("answers").querySelector('[data-code="cancel"]')?.click(),
  "?": openLesson,
};

let tabbing = false;

const spaceThrows = (event) => event.key === " " && !$("lesson").open && !(tabbing && event.target.matches("button, input"));

addEventListener("pointerdown", () => (tabbing = false), true);

onkeydown = (event) => {
  const key = event.key.toLowerCase();
  tabbing ||= key === "tab";
  if (event.ctrlKey || event.metaKey || event.altKey || $("lesson").open) return;
  if (spaceThrows(event) || (event.repeat && key === "enter")) event.preventDefault();
  if (event.repeat) return;
  if (BUTTON_KEYS[key]) move(BUTTON_KEYS[key], "down");
  else if (spaceThrows(event)) $("throw").click();
  else if (/^[1-6]$/.test(key)) post(`keep/${key}${habit()}`);
  else ACTIONS[key]?.();
};

onkeyup = (event) => {
  const button = BUTTON_KEYS[event.key.toLowerCase()];
  if (button) move(button, "up");
  if (spaceThrows(event)) event.preventDefault();
};

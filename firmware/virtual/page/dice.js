// The dice in the tray and on the rail, and the camera's picture behind them.

import { $, die, h } from "/shared/dom.js";
import { post } from "./requests.js";

const LIVE_MS = 70;
const buttons = new Map(); // by the die's id, so that the focus stays on it as it moves

let shown, wanted, loading;

export const habit = () => ($("aside").checked ? "?aside" : "");

function dieButton(each) {
  const button = buttons.get(each.id) ?? h("button", { type: "button" });
  const [way, verb] = each.role === "kept" ? ["return", "Put back"] : ["lift", each.role === "counter" ? "Lift" : "Keep"];
  buttons.set(each.id, button);
  button.className = `${each.role} ${each.scores && each.movable ? "scores" : ""}`;
  button.ariaLabel = `${each.movable ? `${verb} the` : "A"} ${each.face}${each.scores ? ", which scores" : ""}`;
  button.ariaDisabled = !each.movable;
  button.onclick = (event) => event.detail > 1 || post(`die/${each.id}/${way}${each.role === "counter" ? "" : habit()}`);
  button.replaceChildren(die(each.face, "", { "--die": each.body, "--pip": each.pips }));
  return button;
}

function placed(each) {
  const element = each.id ? dieButton(each) : h("span.seen", { role: "img", "aria-label": each.face, "data-face": each.face });
  for (const name of ["x", "y", "size"]) element.style.setProperty(`--${name}`, `${each[name] * 100}%`);
  return element;
}

// Elements that stay are left in place, since moving one would end a click on it.
function fill(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at]));
}

export function showDice({ tray, rail, moving, unread }) {
  const lying = moving && unread ? [] : tray.toSorted((a, b) => a.face - b.face);
  fill($("dice"), lying.map(placed));
  fill($("rail"), rail.map(dieButton));
}

export function showPicture({ picture, moving }) {
  wanted = picture === "live" || moving ? undefined : picture;
  if (!loading) load();
}

// While `wanted` is undefined the picture keeps changing, and each is followed by the next.
async function load() {
  loading = true;
  while (wanted === undefined || wanted !== shown) {
    const [asked, pause] = [wanted, new Promise((done) => setTimeout(done, LIVE_MS))];
    $("picture").src = `tray.jpg?${Date.now()}`;
    if (!(await $("picture").decode().then(() => true, () => false))) break;
    $("frame").style.setProperty("--shape", $("picture").naturalWidth / $("picture").naturalHeight);
    shown = asked;
    await pause;
  }
  loading = false;
}

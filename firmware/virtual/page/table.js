// The page only shows the devices and works them. The game is the table's.

import { $, die, h, points } from "/shared/dom.js";
import { follow } from "/shared/live.js";
import { BUTTONS } from "./buttons.js";
import { habit, showDice, showPicture } from "./dice.js";
import "./keys.js";
import { showCard } from "./lesson.js";
import "./photos.js";
import { onTrouble, post } from "./requests.js";
import { clatter, tune } from "./sound.js";

const STOPPED = "The table has stopped. Start it again with the same command.";

let state = {};
let trouble = "";
let throwing = false;

function showScreen(hex) {
  const pixels = new ImageData(128, 64);
  for (let n = 0; n < 128 * 64; n++) {
    if (parseInt(hex[n >> 2], 16) & (8 >> (n & 3))) pixels.data.set([205, 236, 255, 255], n * 4);
  }
  $("screen").getContext("2d").putImageData(pixels, 0, 0);
}

function showBoard({ names, scores, player, winners }) {
  const row = (name, seat) =>
    h("li", { "aria-current": seat === player || winners.includes(seat) }, h("span", {}, name), h("b", {}, points(scores[seat])));
  $("board").replaceChildren(...names.map(row));
  $("board").scrollLeft = $("board").children[player]?.offsetLeft - $("board").offsetLeft - 40;
}

function showDialog({ dialog, phase }, isNew) {
  $("dialog").hidden = !dialog;
  $("counters").inert = $("throws").inert = Boolean(dialog); // it lies over them
  $("welcome").hidden = phase !== "setup" || dialog?.code !== "players";
  if (isNew) {
    const dice = (faces) => faces.length > 0 && h("span.dice", {}, faces.map((face) => die(face)));
    const answer = ({ code, label, dice: faces, note }, index) => {
      const onclick = (event) => event.detail > 1 || post(`answer/${dialog.id}/${index}`);
      return h("button", { type: "button", "data-code": code, onclick }, dice(faces), label, note && h("small", {}, note));
    };
    const heading = $("welcome").hidden ? [dialog?.title, dialog && dice(dialog.dice), h("small", {}, dialog?.text)] : [dialog.text];
    $("question").replaceChildren(...heading.filter(Boolean));
    $("answers").replaceChildren(...(dialog?.answers.map(answer) ?? []));
    $("dialog").scrollTop = 0;
  }
  [...$("answers").children].forEach((button, index) => (button.ariaCurrent = index === dialog.selected));
  if (dialog?.selected) $("answers").children[dialog.selected].scrollIntoView({ block: "nearest" });
}

function showRace({ phase, step }) {
  $("race").hidden = phase !== "over";
  if (phase === "over") $("race").replaceChildren(h("img", { src: `race.svg?${step}`, alt: "The race, round by round" }));
}

function showOffers({ throw: usual, other_throw: other, advice }) {
  $("throw-label").textContent = usual.label;
  $("throw").ariaDisabled = !usual.enabled;
  $("other").hidden = !other;
  $("other-label").textContent = other?.label;
  for (const name of BUTTONS) $(name).classList.toggle("wanted", advice.button === name);
}

function showAdvice() {
  const { notice, advice } = state;
  const news = notice ? `${[notice.title.replace(/:$/, ""), notice.detail].filter(Boolean).join(": ")}.` : advice?.news;
  $("advice").replaceChildren(...(trouble ? [trouble] : [h("b", {}, news), " ", advice?.next ?? ""]));
  $("advice").classList.toggle("trouble", Boolean(trouble));
}

function complain(text) {
  if (text === trouble) return;
  trouble = text;
  showAdvice();
}

// A control that has gone hands the focus on, so that nobody has to tab from the top again.
function keepFocus(had) {
  const usable = (control) => control?.checkVisibility() && !control.closest("[inert]");
  if (had === document.body || (had === document.activeElement && usable(had))) return;
  [had, $("answers").firstChild, $("throw"), $("roll")].find(usable).focus({ preventScroll: true });
}

function show(next) {
  const [last, focused] = [state, document.activeElement];
  const changed = (...keys) => keys.some((key) => JSON.stringify(last[key]) !== JSON.stringify(next[key]));
  state = next;
  document.body.dataset.source = state.source;
  $("screen").classList.toggle("dim", state.dim);
  $("hands-free").checked = state.hands_free;
  $("hands-free").disabled = state.off || state.phase === "setup";
  if (changed("screen")) showScreen(state.screen);
  if (changed("tray", "rail", "moving")) showDice(state);
  if (changed("names", "scores", "player")) showBoard(state);
  if (changed("dialog")) showDialog(state, last.dialog?.id !== state.dialog?.id);
  if (changed("card")) showCard(state.card);
  if (changed("phase", "step")) showRace(state);
  if (changed("step")) trouble = "";
  if (changed("advice", "notice", "step")) showAdvice();
  if (changed("step") && last.step) tune(state.phase === "over" ? "win" : state.events.at(-1)?.code);
  if (state.source === "virtual" && state.unread && last.unread === false) clatter(state.tray.length);
  showOffers(state);
  showPicture(state);
  keepFocus(focused);
}

// The second half of a double click must not become a throw of its own.
async function throwOnce(event, path) {
  if (throwing || event.detail > 1) return;
  throwing = true;
  await post(path);
  throwing = false;
}

$("throw").onclick = (event) => throwOnce(event, `throw${habit()}`);
$("other").onclick = (event) => throwOnce(event, "throw/other");
$("hands-free").onclick = (event) => {
  event.preventDefault(); // the table's next state ticks it
  post("phone/do", JSON.stringify({ do: "switch", name: "hands_free", on: !state.hands_free }));
};
for (const name of ["aside", "sound"]) {
  $(name).checked = JSON.parse(localStorage[`table-${name}`] ?? $(name).checked);
  $(name).onchange = () => (localStorage[`table-${name}`] = $(name).checked);
}
onTrouble(complain);
follow("events", show, (live) => (live ? trouble === STOPPED && complain("") : complain(STOPPED)));

// The page only shows the devices and works them. The game is the daemon's.

import { clatter, tune } from "./sound.js";

const $ = (id) => document.getElementById(id);
const KEYS = { r: "roll", b: "bank" };
const PIPS = [, "4", "26", "246", "0268", "02468", "023568"]; // cells of a 3 x 3 grid
const POLL_MS = 90;

let state = {};
let trouble = "";
let requests = Promise.resolve();

// One at a time, so that a release never overtakes its press.
function post(path, body) {
  requests = requests
    .then(() => fetch(path, { method: "POST", body }))
    .then(async (reply) => (trouble = (await reply.json()).error ?? ""))
    .catch(() => {});
  return requests;
}

function element(tag, properties = {}, style = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.style, style);
  return made;
}

function drawScreen(hex) {
  const pixels = new ImageData(128, 64);
  for (let n = 0; n < 128 * 64; n++) {
    if (parseInt(hex[n >> 2], 16) & (8 >> (n & 3))) pixels.data.set([205, 236, 255, 255], n * 4);
  }
  $("screen").getContext("2d").putImageData(pixels, 0, 0);
}

function trayDie(die, index) {
  return element(
    "button",
    { ariaLabel: `Lift the ${die.face}`, onclick: () => post(`lift/${index}`) },
    { left: `${die.x * 100}%`, top: `${die.y * 100}%`, width: `${die.size * 145}%` },
  );
}

function railDie(die, index) {
  const button = element(
    "button",
    { ariaLabel: `Put the ${die.face} back`, onclick: () => post(`return/${index}`) },
    { background: die.body },
  );
  for (let cell = 0; cell < 9; cell++) {
    button.append(element("i", {}, { background: PIPS[die.face].includes(cell) ? die.pips : "" }));
  }
  return button;
}

function boardRow(name, seat) {
  const marked = seat === state.player || state.winners.includes(seat);
  const row = element("li", { className: marked ? "next" : "" });
  row.append(
    element("span", { textContent: name }),
    element("b", { textContent: state.scores[seat].toLocaleString("en") }),
  );
  return row;
}

function advice() {
  const name = state.names[state.player];
  if (state.question) return "ROLL moves to the next answer, and BANK chooses it.";
  if (state.phase === "over") return "Hold ROLL for the scores and a new game.";
  if (state.computer) return `${name} throws dice of its own, on the screen. ROLL hurries it.`;
  if (state.unread) return state.hands_free ? "The table is watching." : "Press ROLL, and the table reads the dice.";
  if (state.phase === "order") return `${name} throws one die: the highest starts. Or BANK chooses who does.`;
  if (state.turn && state.tray.length) return "Click dice (or type their faces) to keep them and throw the rest, or BANK.";
  return state.turn ? `${name} throws again, or presses BANK.` : `${name} is next.`;
}

async function show(next) {
  const last = state;
  const changed = (...keys) => keys.some((key) => JSON.stringify(last[key]) !== JSON.stringify(next[key]));
  state = next;
  if (changed("screen")) drawScreen(state.screen);
  if (changed("tray", "moving")) $("dice").replaceChildren(...(state.moving ? [] : state.tray.map(trayDie)));
  if (changed("rail")) $("rail").replaceChildren(...state.rail.map(railDie));
  if (changed("names", "scores", "player")) $("board").replaceChildren(...state.names.map(boardRow));
  if (changed("step")) {
    if (last.step) tune(state.phase === "over" ? "win" : state.event);
    $("race").hidden = state.phase !== "over";
    if (state.phase === "over") $("race").src = `race.svg?${state.step}`;
  }
  if (state.moving && !last.moving) clatter(state.tray.length);
  $("screen").classList.toggle("dim", state.dim);
  $("throw-label").textContent = state.throw.label;
  $("throw").disabled = !state.throw.count;
  $("throw").classList.toggle("again", state.unread);
  $("roll").classList.toggle("wanted", state.unread && !state.hands_free && !state.question);
  say(trouble || advice(), Boolean(trouble));
  if (state.moving || changed("picture", "moving")) {
    $("picture").src = `tray.jpg?${Date.now()}`;
    await $("picture").decode().catch(() => {});
  }
}

function say(text, isTrouble) {
  if ($("advice").textContent !== text) $("advice").textContent = text;
  $("advice").classList.toggle("trouble", isTrouble);
}

async function poll() {
  let pause = POLL_MS;
  try {
    await show(await (await fetch("state")).json());
    if (state.moving) pause = 0;
  } catch {
    say("The table has stopped. Start it again with: tenk play", true);
    pause = 1000;
  }
  setTimeout(poll, pause);
}

function setButton(name, down) {
  if ($(name).classList.contains("down") === down) return;
  $(name).classList.toggle("down", down);
  post(`button/${name}/${down ? "down" : "up"}`);
}

function showPhoto(file) {
  if (!file) return;
  if (file.size > 25 << 20) trouble = "A photo may be 25 MB at most.";
  else post("photo", file);
}

for (const name of Object.values(KEYS)) {
  $(name).onpointerdown = (event) => {
    $(name).setPointerCapture(event.pointerId);
    setButton(name, true);
  };
  $(name).onpointerup = $(name).onpointercancel = () => setButton(name, false);
  $(name).oncontextmenu = (event) => event.preventDefault();
}

function buttonOf(event) {
  const focused = event.key === "Enter" && event.target.classList?.contains("arcade");
  return focused ? event.target.id : KEYS[event.key.toLowerCase()];
}

onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && event.target.tagName === "INPUT") return;
  if (event.key === " ") event.preventDefault();
  if (event.repeat) return;
  if (buttonOf(event)) setButton(buttonOf(event), true);
  else if (event.key === " ") post("throw");
  else if (/^[1-6]$/.test(event.key)) post(`keep/${event.key}`);
};
onkeyup = (event) => {
  if (buttonOf(event)) setButton(buttonOf(event), false);
  if (event.key === " " && event.target.tagName === "BUTTON") event.preventDefault();
};
onblur = onpagehide = () => Object.values(KEYS).forEach((name) => setButton(name, false));

$("throw").onclick = () => post("throw");
$("photo").onchange = (event) => {
  showPhoto(event.target.files[0]);
  event.target.value = "";
};
ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
};
ondragleave = () => document.body.classList.remove("dropping");
ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  showPhoto(event.dataTransfer.files[0]);
};

poll();

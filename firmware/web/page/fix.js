// Corrections of the throw in play.

import { die, h, points } from "/shared/dom.js";
import { isSame, order } from "./api.js";
import { button, closing, dice, name, note, open, picture } from "./ui.js";

const FACES = [1, 2, 3, 4, 5, 6];
const ENDINGS = { bank: "The turn before was banked", bust: "The turn before was a bust", pass: "Give it to the next player" };

export function openFix(state) {
  const { game } = state;
  const { fix } = game;
  const player = game.players[game.player];
  const isPerson = player && !player.computer;
  // The computer's moves since the throw are taken back with it.
  const subject = (each) => (each.game.players[each.game.player]?.computer ? each.game.fix : each.revision);
  const send = (what) => closing(() => order(state, what, subject));
  const choice = (what, now) => (each) =>
    button([dice(each.dice), points(each.points)], send({ do: what, dice: each.dice }), "choice", { "aria-pressed": isSame(each.dice, now) });

  const editor = fix && diceEditor(fix.dice, fix.counts, (faces) => (save.hidden = isSame(faces, fix.dice)));
  const save = button("Score these instead", () => send({ do: "retype", dice: editor.faces() })(), "main", { hidden: true });
  const handOn = () => open("The next player threw it", fix.endings.map((ending) => button(ENDINGS[ending], send({ do: "next_player", ending }))));
  const count = game.lost_die ? 6 : 5;
  open(
    fix ? [name(fix.name), "’s throw"] : "Fix",
    fix && h("div.beside", {}, picture(fix.picture), h("div.stack", {}, note("Tap a die that is wrong."), editor, save)),
    isPerson && game.choices.length > 1 && [h("h3", {}, "Counters to keep"), h("div.choices", {}, game.choices.map(choice("counters", game.counters)))],
    fix?.could_keep.length > 1 && [h("h3", {}, "Kept before this throw"), h("div.choices", {}, fix.could_keep.map(choice("kept", fix.kept)))],
    fix && player && h("h3", {}, "Or"),
    fix?.endings.length ? button("The next player threw it", handOn) : null,
    isPerson && button("Enter the next throw by hand", () => enter(state)),
    player && game.phase !== "order" && button("End the turn with no points", send({ do: "end_turn" })),
    player && game.rules.dice !== count && button(game.lost_die ? "Found the die: play with six" : "Lost a die: play with five", send({ do: "dice_in_play", count })),
  );
}

function enter(state) {
  const { to_throw: counts, players, player } = state.game;
  const editor = diceEditor([], counts, (faces) => (save.disabled = !counts.includes(faces.length)));
  const save = button("Score it", closing(() => order(state, { do: "throw", dice: editor.faces() })), "main", { disabled: true });
  open([name(players[player].name), "’s next throw"], note(`Tap each face. It takes ${counts.join(" or ")}.`), editor, save);
}

// Dice that a finger can change. `counts` are the numbers of them that there may be.
export function diceEditor(given, counts, onChange = () => {}) {
  const faces = [...given];
  const most = Math.max(...counts);
  const element = h("div.editor");
  element.faces = () => [...faces].sort();
  let at = given.length ? null : 0; // the die that the next face is for

  function change(edit) {
    edit();
    draw();
    onChange(element.faces());
  }

  const setFace = (face) => () =>
    change(() => {
      const isNew = at === faces.length;
      faces[at] = face;
      at = isNew && !given.length && faces.length < most ? faces.length : null;
    });

  function draw() {
    const slot = (content, index, label) =>
      button(content, () => change(() => (at = index)), "slot", { "aria-pressed": index === at, "aria-label": label });
    const slots = faces.map((face, index) => slot(die(face), index, `Change the ${face}`));
    if (faces.length < most) slots.push(slot(h("span.blank", {}, "+"), faces.length, "One die more"));
    const pad = FACES.map((face) => button(die(face), setFace(face), "slot", { "aria-label": `It is a ${face}` }));
    const removable = at < faces.length && faces.length > Math.min(...counts);
    const remove = button("This die was not thrown", () => change(() => (faces.splice(at, 1), (at = null))), "quiet");
    element.replaceChildren(h("div.slots", {}, slots), at === null ? "" : h("div.pad", {}, h("div.slots", {}, pad), removable && remove));
  }

  draw();
  return element;
}

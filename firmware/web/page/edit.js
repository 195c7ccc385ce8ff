// Editing a turn of the sheet. The table asks first where that changes more than a total.

import { h } from "/shared/dom.js";
import { isSame, order, table } from "./api.js";
import { diceEditor } from "./fix.js";
import { button, close, confirm, dice, name, note, open, pointsForm } from "./ui.js";

// Sends an order that the table may want confirmed, and asks this player if it does.
export async function amend(seen, what, subject) {
  const { events, revision } = await order(seen, what, subject);
  if (events.length) return close();
  for (let tries = 0; tries < 40 && table.state.revision !== revision; tries++) await new Promise((done) => setTimeout(done, 50));
  const { state } = table; // the answer to an order can come before the state that it led to
  if (state.revision !== revision || !state.question) return close();
  const answer = (at) => order(state, { do: "answer", answer: at });
  confirm(state.question.title, state.question.text, "Yes", () => answer(1), () => answer(0).catch(() => {}));
}

const summary = ({ game, turns, names }, { number }) => turns[number] && [game, names, turns[number].column, turns[number].round, turns[number].gain];

// `latest` gives the sheet as it now is. While the turn is the same there, so is the edit.
export function openEdit(seen, turn, latest) {
  const send = (what) => {
    const now = latest();
    return amend(now && isSame(summary(now, turn), summary(seen, turn)) ? now : seen, { number: turn.number, ...what });
  };
  const { step } = table.state.game.rules;
  const seats = seen.scores.map((_, seat) => seat);
  const who = (seats, work) => h("div.chips", {}, seats.map((seat) => button(name(seen.names[seat]), () => work(seat))));
  const add = (number, title) => () =>
    open(title, who(seats, (seat) =>
      open([name(seen.names[seat]), "’s turn"], pointsForm("The turn's points", 0, step, "Add this turn", (points) => send({ do: "add_turn", number, seat, points }))),
    ));
  open(
    [name(seen.names[turn.column]), `, round ${turn.round}`],
    pointsForm("The turn's points", turn.counts ? turn.gain : turn.points, step, "Change this turn", (points) => send({ do: "turn", points })),
    note("The later turns stand, and count for what the rules then give."),
    turn.throws.length ? h("h3", {}, "Or a throw") : null,
    turn.throws.map((each, at) => button(dice(each.dice, each.kept), () => openThrow(each, (what) => send({ throw: at, ...what })), "choice", { "aria-label": `Throw ${at + 1}` })),
    h("h3", {}, "It was the turn of"),
    who(seats.filter((seat) => seat !== turn.column), (seat) => send({ do: "give_turn", seat })),
    h("h3", {}, "A turn is missing"),
    h("div.pair", {}, button("Before this one", add(turn.number, "Whose turn came before?")), button("After this one", add(turn.number + 1, "Whose turn came after?"))),
    button("This turn never happened", () => send({ do: "remove_turn" }), "danger"),
  );
}

function openThrow(thrown, send) {
  const others = thrown.could_keep.filter((each) => !isSame(each, thrown.kept));
  const without = (faces, taken) => taken.reduce((rest, face) => rest.filter((_, at) => at !== rest.indexOf(face)), faces);
  const editor = diceEditor(thrown.dice, [thrown.dice.length], (faces) => (save.disabled = without(faces, thrown.dice).length !== 1));
  const face = () => ({ do: "turn_face", wrong: without(thrown.dice, editor.faces())[0], right: without(editor.faces(), thrown.dice)[0] });
  const save = button("Change the face", () => send(face()), "main", { disabled: true });
  open(
    "Change this throw",
    note("Tap the die that is wrong. One is changed at a time."),
    editor,
    save,
    others.length ? [h("h3", {}, "Other counters"), h("div.choices", {}, others.map((each) => button(dice(each), () => send({ do: "turn_counters", dice: each }), "choice")))] : null,
  );
}

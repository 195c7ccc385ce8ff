// The live scoreboard.

import { h, points } from "/shared/dom.js";
import { order } from "./api.js";
import { diceEditor, openFix } from "./fix.js";
import { button, closing, counted, dice, following, name, open } from "./ui.js";

const NEEDS = {
  board: (more) => `${more} more to get on the board`,
  bank: (more) => `${more} more to bank`,
  lead: (more) => `${more} more to lead`,
  target: (more, game) => `${more} more to ${points(game.rules.target)}`,
};

export const board = () =>
  following(
    "div.board",
    ({ revision, game, question, waiting }) => [revision, game, question, waiting],
    (state) =>
      state.game
        ? [state.question ? question(state) : felt(state), scores(state.game), !state.question && actions(state)]
        : welcome(),
  );

const welcome = () =>
  h(
    "section.felt.welcome",
    {},
    dice([1, 1, 1, 5, 5, 5]),
    h("h1", {}, "Ten Thousand"),
    h("a.button.gold", { href: "#new" }, "Start a game"),
  );

function felt(state) {
  const { game } = state;
  const { label, who, shown, figure, line, kind = "" } = scene(game);
  const title = h("h1", {}, who);
  title.style.setProperty("--letters", title.textContent.length);
  const fixable = game.fix || game.choices.length > 1;
  return h(
    `section.felt.${kind}`,
    { "aria-live": "polite" },
    h("p.label", {}, label),
    title,
    shown && h("div.throw", { onclick: fixable ? () => openFix(state) : undefined }, shown),
    h("p.figure", { style: { "--letters": Math.max(5, figure.length) } }, figure),
    h("p.line", {}, state.waiting ? "Reading the dice…" : line),
    game.unsure && button("? A turn is in doubt. Settle it", () => order(state, { do: "review" }), "quiet.doubt"),
    game.hint && h("p.hint", {}, `Coach: ${game.hint}`),
  );
}

function scene(game) {
  const { players, ending } = game;
  if (game.phase === "over" && !game.winners.length) {
    return { label: "Game over", who: "No winner yet", figure: "?", line: "A turn with a ? could change who has won", kind: "between" };
  }
  if (game.phase === "over") {
    const who = game.winners.flatMap((seat, at) => [at ? " & " : "", name(players[seat].name)]);
    const [first, second] = game.ranking.map((seat) => players[seat].score);
    const line = game.winners.length > 1 ? "A shared win" : first > second ? `Wins by ${points(first - second)}` : "Wins";
    return { label: "Game over", who, figure: points(first), line, kind: "won" };
  }
  const who = name(players[game.player].name);
  if (game.phase === "order") {
    return { label: "Who starts?", who, figure: "to throw one die", line: "The highest throw starts", kind: "between" };
  }
  const round = `Round ${game.round}${game.rules.rounds ? ` of ${game.rules.rounds}` : ""}`;
  const label = game.phase === "final" ? "Final round" : round;
  if (game.mid_turn) {
    const line = game.hot_dice ? `Hot dice! ${game.can_bank ? (game.needs_bank ? "Throw all again, or press BANK" : needs(game)) : "Throw all again"}` : needs(game);
    return { label, who, shown: dice(game.dice, game.counters), figure: points(game.turn), line, kind: game.phase };
  }
  const offer = game.piggyback && `Or ${counted(game.piggyback[0], "die", "dice")} from ${points(game.piggyback[1])}`;
  const last = ending ? [name(players[ending.seat].name), " ", ended(ending)] : null;
  const shown = [dice(ending && ending.outcome !== "pass" ? game.dice : [], ending?.counters?.dice), last && h(`span.last.${ending.outcome}`, {}, last)];
  return { label, who, shown, figure: "to throw", line: offer || needs(game), kind: `${game.phase}.between` };
}

function ended({ outcome, points: turn, penalty }) {
  if (outcome === "bank") return `banked ${points(turn)}`;
  if (outcome === "pass") return "passed";
  return `bust${penalty ? `, fined ${points(penalty)}` : turn ? `, lost ${points(turn)}` : ""}`;
}

function needs(game) {
  if (!game.needs) return "";
  if (game.needs.points) return NEEDS[game.needs.code](points(game.needs.points), game);
  return game.needs.code === "lead" ? "Enough to lead" : `Enough for ${points(game.rules.target)}`;
}

function question(state) {
  const { title, text, code, answers, clip } = state.question;
  const editor = ["best_guess", "same_faces"].includes(code) && diceEditor(state.question.dice, [1, 2, 3, 4, 5, 6]);
  const buttons = answers.map((answer, at) => {
    const work = () => order(state, { do: "answer", answer: at, dice: editor && at ? editor.faces() : undefined });
    const worth = answer.note && h("b", {}, answer.note === "0" ? "no points" : points(Number(answer.note)));
    return button([answer.dice.length ? dice(answer.dice) : null, answer.label, worth || null], work, at ? "" : "quiet");
  });
  const shown = clip && [
    h("img", { src: `/phone/clips/${clip}.gif`, alt: "The throw again, at half speed" }),
    h("a", { href: `/phone/clips/${clip}.clip`, download: `${clip}.clip` }, "Save this clip"),
  ];
  return h(
    "section.felt.question",
    { role: "alert" },
    h("h1", {}, title),
    text && h("p.line", {}, text),
    editor || (state.question.dice.length ? dice(state.question.dice) : null),
    h("div.answers", {}, buttons.slice(1), buttons[0]),
    shown && h("div.clip", {}, shown),
  );
}

function scores(game) {
  const { players } = game;
  const goal = Math.max(game.rules.target, ...players.map((player) => player.score), 1);
  const share = (score) => `${Math.max(0, Math.min(100, (100 * score) / goal))}%`;
  const rows = players.map((player, seat) => {
    const up = seat === game.player || game.winners.includes(seat);
    const turn = seat === game.player ? game.turn : 0;
    const score = game.phase === "order" ? dice(player.order_throws.slice(-3)) : points(player.score);
    return h(
      `li.${up ? "up" : ""}`,
      { style: { "--score": share(player.score), "--with-turn": share(player.score + turn), "--letters": player.name.length } },
      h("div", {}, name(player.sits_out ? `(${player.name})` : player.name), h("b", {}, score)),
    );
  });
  return h(`ol.scores.${players.length > 5 ? "many" : ""}`, { "aria-label": "The board" }, rows);
}

function actions(state) {
  const { game } = state;
  const send = (what) => () => order(state, { do: what });
  const undo = button("Undo", send("undo"), "", { disabled: !game.can_undo });
  const redo = game.can_redo && button("Redo", send("redo"));
  const fix = button("Fix", () => openFix(state));
  if (game.phase === "over") return h("div.actions", {}, undo, redo, game.fix && fix, h("a.button.main", { href: "#new" }, "New game"));
  const roll = button("ROLL", send("roll"), "roll");
  const bank =
    game.phase === "order"
      ? button("Choose", () => whoStarts(state), "bank")
      : button("BANK", send("bank"), `bank.${game.can_bank ? "" : "early"}`);
  return h("div.actions", {}, undo, redo, fix, roll, bank);
}

const whoStarts = (state) =>
  open(
    "Who starts?",
    state.game.players.map((player, seat) => button(name(player.name), closing(() => order(state, { do: "start", seat })))),
  );

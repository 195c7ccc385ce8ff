// The game in play: its players, and the ways to another.

import { h, points } from "/shared/dom.js";
import { order, post, table } from "./api.js";
import { amend } from "./edit.js";
import { MOST_PLAYERS, STRENGTHS, nameForm, newcomers } from "./people.js";
import { button, card, closing, following, heading, link, name, open, pointsForm, segments, toggle, view } from "./ui.js";

const HABITS = {
  hands_free: ["Hands-free", "Scores each throw with no ROLL"],
  auto_bank: ["Auto-bank", "The next player’s throw banks the turn"],
  coach: ["Coach", "Shows the best play"],
};

const seats = (state) => state.game?.players.map((player) => player.name);

export const game = () =>
  view(
    "div.page",
    heading("Game"),
    following("div.stack", (state) => [state.game?.players, state.game?.phase, state.game?.rules], (state) => [
      state.game && card("At the table", players(state.game)),
      ["play", "final"].includes(state.game?.phase) && card("This game", ending(state.game)),
      h("a.button.main", { href: "#new" }, "New game"),
    ]),
    following("div.stack", (state) => [state.preferences, state.next_rules], (state) =>
      card(
        "How we play",
        link("#rules", "House rules", name(state.next_rules.name)),
        Object.entries(HABITS).map(([key, [label, detail]]) =>
          toggle(label, state.preferences[key], (on) => post("do", { do: "switch", name: key, on }), detail),
        ),
      ),
    ),
  );

const ending = ({ rules }) => [
  button([h("span", {}, "Play to"), h("b", {}, rules.target ? points(rules.target) : "no target")], () => openTarget(table.state), "row.leads"),
  button("End the game now", () => amend(table.state, { do: "end_game" }), "quiet"),
];

function openTarget(state) {
  const { target } = state.game.rules;
  open("Play this game to", pointsForm("The target", target, 500, "Set the target", (points) => amend(state, { do: "target", points }, seats)));
}

const players = ({ players, phase }) => [
  players.map((player, seat) =>
    button(
      [h("span", {}, name(player.name), player.computer && h("small", {}, `Computer, ${player.computer}`), player.sits_out && h("small", {}, "Sitting out")), h("b", {}, points(player.score))],
      () => openPlayer(table.state, seat),
      "row.leads",
    ),
  ),
  phase !== "over" && players.length < MOST_PLAYERS && button("+ Somebody joins", () => openJoin(table.state), "quiet"),
];

function openPlayer(state, seat) {
  const { players, phase, rules } = state.game;
  const player = players[seat];
  const send = (what, subject = seats) => order(state, { ...what, seat }, subject);
  const move = (to, label) => button(label, closing(() => send({ do: "move", to })), "", { disabled: !players[to] });
  const standing = (each) => [seats(each), each.game.players[seat]?.score];
  open(
    name(player.name),
    nameForm("Name", "Rename", player.name, (name) => closing(() => send({ do: "rename", name }))()),
    phase !== "over" && [h("h3", {}, "Seat"), h("div.pair", {}, move(seat - 1, "↑ Earlier"), move(seat + 1, "↓ Later"))],
    h("h3", {}, "Played by"),
    segments("Played by", { person: "Person", ...STRENGTHS }, player.computer ?? "person", (who) => send({ do: "computer", strength: who === "person" ? null : who })),
    h("h3", {}, "Score"),
    pointsForm("Score", player.score, rules.step, "Set the score", (score) => closing(() => send({ do: "score", score }, standing))()),
    phase !== "over" && (player.sits_out || players.filter((each) => !each.sits_out).length > 2) &&
      button(player.sits_out ? "Back in the game" : "Sit out", closing(() => send({ do: player.sits_out ? "return" : "sit_out" }))),
    phase !== "over" && players.length > 2 && button("Leave the game", closing(() => send({ do: "leave" })), "danger"),
  );
}

function openJoin(state) {
  const add = (player) => closing(() => order(state, { do: "join", player }, seats))();
  open("Who joins?", newcomers(state.roster, state.game.players, add), nameForm("A new name", "Add", "", (name) => add({ name })));
}

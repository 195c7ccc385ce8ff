// A new game: who sits where, and under which rules.

import { h, points } from "/shared/dom.js";
import { order, table } from "./api.js";
import { MOST_PLAYERS, STRENGTHS, isSeated, nameForm, newcomers } from "./people.js";
import { button, card, confirm, following, heading, link, name, note } from "./ui.js";

let draft = null; // it outlasts a visit to the house rules

export function newGame() {
  const seen = table.state;
  if (!draft || draft.after !== seen.game?.key) {
    const named = (seen.game?.players ?? []).filter((player) => !/^P\d+$/.test(player.name));
    draft = { after: seen.game?.key, seats: named.map(({ name, computer }) => ({ name, computer })) };
  }
  const { seats } = draft;
  const edit = (change) => (change(), element.update(table.state));

  function add(player) {
    if (isSeated(seats, player.name)) throw new Error(`${player.name} has a seat already.`);
    if (seats.length >= MOST_PLAYERS) throw new Error(`A game has ${MOST_PLAYERS} players at most.`);
    edit(() => seats.push({ name: player.name, computer: player.computer ?? null }));
  }

  function seat(player, at) {
    const move = (by, label, sign) =>
      button(sign, () => edit(() => seats.splice(at + by, 0, ...seats.splice(at, 1))), "icon", { disabled: !seats[at + by], "aria-label": `Move ${player.name} ${label}` });
    const options = Object.entries(STRENGTHS).map(([value, label]) => h("option", { value, selected: value === player.computer }, label));
    return h(
      "li.row.seat",
      {},
      h("span", {}, name(player.name), player.computer && h("select", { "aria-label": "Strength", onchange: (event) => (player.computer = event.target.value) }, options)),
      move(-1, "up", "↑"),
      move(1, "down", "↓"),
      button("×", () => edit(() => seats.splice(at, 1)), "icon", { "aria-label": `Remove ${player.name}` }),
    );
  }

  async function begin() {
    await order(seen, { do: "new_game", players: seats, rules: element.querySelector("#rules").value || null }, () => null);
    draft = null;
    location.hash = "board";
  }

  function start() {
    const { game } = table.state;
    if (!game || ["order", "over"].includes(game.phase)) return begin();
    confirm("This game is not over", "It stays in the history, and Undo leads back to it.", "Start the new game", begin);
  }

  function ruleSets({ next_rules: next, rule_sets: names }) {
    const now = h("option", { value: "" }, next.listed ? next.name : `${next.name}, to ${points(next.target)}, as set at the box`);
    const others = names.filter((each) => !next.listed || each !== next.name);
    return h("select", { id: "rules", "aria-label": "Rules" }, now, others.map((value) => h("option", { value }, value)));
  }

  const list = following("ol.list", () => JSON.stringify(seats), () => (seats.length ? seats.map(seat) : note("Nobody has a seat yet.")));
  const chips = following("div", (state) => [state.roster, JSON.stringify(seats)], (state) => newcomers(state.roster, seats, add));
  const chosen = following("div", (state) => [state.next_rules, state.rule_sets], ruleSets);
  const go = following("div.go", () => seats.length, () =>
    button(seats.length < 2 ? "It takes two players" : `Start with ${seats.length} players`, start, "main", { disabled: seats.length < 2 }),
  );
  const element = h("div.page", {}, heading("New game", "#game"), card("Seats, clockwise", list, chips, nameForm("A new name", "Add", "", (name) => add({ name }))), card("Rules", chosen, link("#rules", "House rules")), go);
  element.update = (state) => [list, chips, chosen, go].forEach((part) => part.update(state));
  return element;
}

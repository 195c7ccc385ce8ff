// The score sheet, ruled as on paper: a column to a player, and a row to a round.

import { h, points } from "/shared/dom.js";
import { get, table } from "./api.js";
import { openEdit } from "./edit.js";
import { button, dice, name, note, open, picture, signed } from "./ui.js";

export function sheet() {
  const element = h("div.paper");
  let latest, wanted, isLoading;
  const change = (seen, turn) => button("Change", () => openEdit(seen, turn, () => latest));

  async function load() {
    isLoading = true;
    try {
      while (latest?.revision !== wanted) {
        const asked = wanted;
        const atEnd = element.scrollTop + element.clientHeight > element.scrollHeight - 40;
        latest = await get("sheet");
        const { player, turn, round } = table.state.game;
        const inPlay = latest.revision === table.state.revision && table.state.game.phase !== "order" ? { player, turn, round } : null;
        element.replaceChildren(...ruled(latest, inPlay, (each) => change(latest, each)));
        if (atEnd) element.scrollTop = element.scrollHeight;
        if (asked === wanted) break;
      }
    } catch (error) {
      latest = null;
      element.replaceChildren(h("p.empty", {}, error.message));
      setTimeout(() => element.isConnected && element.update(table.state), 1000);
    } finally {
      isLoading = false;
    }
  }

  element.update = (state) => {
    wanted = state.revision;
    if (!state.game) element.replaceChildren(h("p.empty", {}, "No game has begun yet."));
    else if (!isLoading) load();
  };
  return element;
}

// `inPlay` is the turn that has not ended, and `extra` gives more for a turn's dialog.
export function ruled(sheet, inPlay, extra = () => null) {
  const { names, turns } = sheet;
  const rows = [];
  const place = (round, column, cell) => ((rows[round - 1] ??= [])[column] = cell);
  for (const turn of turns) place(turn.round, turn.column, cell(sheet, turn, extra));
  if (inPlay && inPlay.player !== null) {
    const last = Math.max(1, rows.length);
    const show = () => open([name(names[inPlay.player]), ", so far"], throws(sheet.in_play));
    const content = inPlay.turn ? button([h("small", {}, signed(inPlay.turn)), "so far"], show, "turn.open") : h("span.turn.open", {}, "to throw");
    place(last + Boolean(rows[last - 1]?.[inPlay.player]), inPlay.player, content);
  }
  const leader = Math.max(...sheet.scores);
  const grid = h(
    `table.sheet.${names.length > 3 ? "narrow" : ""}`,
    { style: { "--columns": names.length } },
    h("thead", {}, h("tr", {}, h("td"), names.map((each) => h("th", { scope: "col" }, name(each))))),
    h(
      "tbody",
      {},
      Array.from(rows, (row = [], at) => h("tr", {}, h("th", { scope: "row" }, at + 1), names.map((_, column) => h("td", {}, row[column])))),
      h("tr.blank", {}, h("th"), names.map(() => h("td"))),
    ),
    h(
      "tfoot",
      {},
      h("tr", {}, h("td"), names.map((_, seat) => {
        const score = sheet.scores[seat];
        return h(`td.${score > 0 && score === leader ? "leads" : ""}`, {}, score === undefined ? "left" : points(score));
      })),
    ),
  );
  const notes = [...turns.flatMap((turn) => turn.notes.map((text) => [turn.round, text])), ...sheet.notes.map((text) => [Math.max(1, rows.length), text])];
  return [grid, notes.length ? h("ul.notes", {}, notes.map(([round, text]) => h("li", {}, `Round ${round}: ${text}.`))) : ""];
}

function cell(sheet, turn, extra) {
  const who = sheet.names[turn.column];
  const gain = turn.gain ? signed(turn.gain) : turn.outcome === "bust" ? "bust" : turn.counts ? "pass" : `(${points(turn.points)})`;
  const show = () =>
    open(
      [name(who), `, round ${turn.round}`],
      h("div.row", {}, h("span.outcome", {}, outcome(turn)), extra(turn)),
      turn.unsure ? note("The table is not sure of this turn.") : null,
      turn.taken_over ? note(`It began on the last player’s ${points(turn.taken_over)}.`) : null,
      throws(turn.throws, turn.outcome === "bust"),
    );
  const content = [h("small", {}, gain, turn.corrected && "*", turn.unsure && " ?"), h("b", {}, points(turn.score))];
  return button(content, show, `turn.${turn.gain > 0 ? "" : "nothing"}`, { "aria-label": `${who}, round ${turn.round}: ${gain}` });
}

function outcome(turn) {
  if (!turn.counts) return turn.points ? `Its ${points(turn.points)} do not count` : "It does not count";
  if (turn.written) return `Changed by hand to ${points(turn.gain)}`;
  if (turn.outcome === "bank") return `Banked ${points(turn.points)}`;
  const lost = turn.points ? `, and lost ${points(turn.points)}` : "";
  return `${turn.outcome === "bust" ? "Bust" : "Ended by hand"}${lost}${turn.gain ? `; fined ${points(-turn.gain)}` : ""}`;
}

const throws = (list, isBust) =>
  h(
    "ol.throws",
    {},
    list.map((each) =>
      h("li", {}, h("div.row", {}, dice(each.dice, each.kept), h("b", {}, each.points ? signed(each.points) : isBust ? "bust" : "")), picture(each.picture)),
    ),
  );

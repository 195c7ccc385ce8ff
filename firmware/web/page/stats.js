// The statistics. docs/record.md says what each figure means.

import { die, h, points } from "/shared/dom.js";
import { historyTabs } from "./history.js";
import { card, counted, heading, loading, name, note, signed } from "./ui.js";

const VERDICTS = {
  too_few: "Too few throws yet to tell whether the dice are fair.",
  fair: "The dice look fair.",
  uneven: "The faces are too uneven for fair dice, rightly read.",
};

const shown = (figure, style) => (figure === null ? "–" : style(figure));
const whole = (figure) => points(Math.round(figure) + 0);
const percent = (share) => `${Math.round(share * 100)}%`;
const person = (text, computer) => [name(text), computer && h("em", {}, ` (${computer})`)];
const figures = (pairs) => h("dl.figures", {}, Object.entries(pairs).map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))));

export const stats = () =>
  h(
    "div.page",
    {},
    heading("History"),
    historyTabs("stats"),
    loading("stats", (found) =>
      found.players.length
        ? [
            found.players.map(player),
            note("Luck and choice are in points per turn, against best play with average dice."),
            found.head_to_head.length && card("Head to head", found.head_to_head.map(rivalry)),
            found.records.length && card("Records", found.records.map(record)),
            fairness(found.dice),
            reader(found.reader),
          ]
        : h("p.empty", {}, "Not enough has been played yet."),
    ),
  );

const player = (row) =>
  card(
    person(row.player, row.computer),
    figures({
      Wins: `${row.wins} of ${row.games}`,
      "A turn": shown(row.points_per_turn, whole),
      "Best turn": points(row.best_turn),
      Busts: shown(row.bust_rate, percent),
      Luck: shown(row.luck, (luck) => signed(Math.round(luck) + 0)),
      Choice: shown(row.choice, whole),
    }),
  );

const rivalry = (row) =>
  h("div.row.versus", {}, h("span", {}, person(row.player, row.computer)), h("b", {}, `${row.ahead} – ${row.behind}`), h("span", {}, person(row.opponent, row.opponent_computer)));

function record(row) {
  const [title, unit] = row.words;
  const value = unit === "points" ? points(row.value) : counted(row.value, unit.slice(0, -1));
  return h("a.row.leads", { href: `#past/${row.game}` }, h("span", {}, title[0].toUpperCase() + title.slice(1), h("small", {}, person(row.player, row.computer))), h("b", {}, value));
}

function fairness(row) {
  const counts = [1, 2, 3, 4, 5, 6].map((face) => row[`face_${face}`]);
  const bar = (count, at) => h("div", {}, points(count), h("i", { style: { height: `${(70 * count) / Math.max(1, ...counts)}px` } }), die(at + 1));
  return card("The dice", h("div.bars", {}, counts.map(bar)), note(VERDICTS[row.verdict]));
}

const reader = (row) =>
  card("The camera", figures({ "Throws read": points(row.read), Unclear: points(row.doubted), Corrected: points(row.corrected), "By hand": points(row.by_hand) }));

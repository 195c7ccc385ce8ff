// House rules as a form, with the score card that they make.

import { h } from "/shared/dom.js";
import { get, isSame, post } from "./api.js";
import { button, card, confirm, doing, heading, pointsIn, toast } from "./ui.js";

const POINTS = { placeholder: "none", inputMode: "numeric" };
const WORDS = { placeholder: "none", autocapitalize: "off" }; // points, or something like 2T
const SWITCH = { type: "checkbox", role: "switch" };

// Each key of a rule file: its label, its kind of field or its choices, and a hint.
const FORM = {
  "The game": {
    target: ["Play to", POINTS],
    opening: ["To get on the board", POINTS],
    least_bank: ["The least bank", POINTS],
    bank_hot_dice: ["Hot dice may be banked", SWITCH],
    piggyback: ["Piggyback", SWITCH, "Go on from the last bank’s dice and points"],
    piggyback_opens: ["Piggyback may open", SWITCH, "Also for a player who is not on the board"],
    dice: ["Dice", [[6, "Six"], [5, "Five"]]],
  },
  Points: {
    one: ["Each 1", POINTS],
    five: ["Each 5", POINTS],
    three_ones: ["Three 1s", POINTS],
    triple: ["Other triples", POINTS, "Times the face"],
    four_of_a_kind: ["Four of a kind", WORDS, "Points, or 2T for twice the triple"],
    five_of_a_kind: ["Five of a kind", WORDS],
    six_of_a_kind: ["Six of a kind", WORDS],
    run: ["Run, 1 to 6", POINTS],
    low_run: ["Run, 1 to 5", POINTS],
    high_run: ["Run, 2 to 6", POINTS],
    full_house: ["Full house", WORDS, "Points, or T+250 for the triple plus 250"],
    three_pairs: ["Three pairs", POINTS],
    four_and_pair: ["Four and a pair", WORDS, "Points, or yes to count as three pairs"],
    two_triples: ["Two triples", POINTS, "With none, their sum"],
    nothing: ["Six dice, no score", POINTS],
  },
  Busts: {
    bust_penalty: ["Penalty", WORDS, "Points, or all"],
    busts_in_a_row: ["Busts in a row for it", POINTS],
    lowest_score: ["Lowest score", WORDS, "Where penalties stop"],
  },
  "The ending": {
    final_round: ["Final round", SWITCH, "The others get one more turn"],
    equal_turns: ["Equal turns", SWITCH, "The round is played to its end"],
    overshoot: ["Passing the target", [["allowed", "Allowed"], ["bust", "Bust"]]],
    rounds: ["Rounds", POINTS],
    six_ones_win: ["Six 1s win at once", SWITCH],
    tie: ["A tie", [["first", "To the first"], ["shared", "Shared"]]],
  },
};
const FIELDS = Object.assign({}, ...Object.values(FORM));
const CHECK_MS = 200;

export function rules() {
  const element = h("div.page.wide", {}, heading("House rules", "#game"));
  const load = async () => {
    const { next, sets } = await get("rules");
    const listed = sets.some((each) => isSame(each.values, next.values)) ? sets : [{ ...next, unlisted: true }, ...sets];
    const show = (chosen) => element.replaceChildren(heading("House rules", "#game"), form(listed, chosen, show));
    show(listed.find((each) => isSame(each.values, next.values)));
  };
  load().catch((error) => element.append(h("p.empty", {}, error.message)));
  return element;
}

function field(key, value) {
  const [label, kind, hint] = FIELDS[key];
  const isNone = value === false || value === "none" || (value === 0 && key !== "lowest_score");
  const control = Array.isArray(kind)
    ? h("select", { name: key }, kind.map(([each, words]) => h("option", { value: each, selected: each === value }, words)))
    : h("input", kind === SWITCH ? { ...kind, name: key, checked: value } : { ...kind, name: key, autocomplete: "off", value: isNone ? "" : value === true ? "yes" : value });
  return h("label.row", {}, h("span", {}, label, hint && h("small", {}, hint)), control);
}

function typed(control) {
  if (control.type === "checkbox") return control.checked;
  try {
    return pointsIn(control.value);
  } catch {
    return control.value.trim() || "none"; // the table says what is wrong with it
  }
}

// The table names a key of the rule file, and the form shows a label.
const labelled = (message) =>
  message.replace(/^[a-z_]+|\b[a-z]+(_[a-z]+)+\b/gi, (key) => (FIELDS[key.toLowerCase()] ? `“${FIELDS[key.toLowerCase()][0]}”` : key));

function form(sets, chosen, show) {
  const values = () => Object.fromEntries(Object.keys(FIELDS).map((key) => [key, typed(element.elements[key])]));
  const title = h("input", { value: chosen.saved ? chosen.values.name : "", placeholder: "Name these rules", "aria-label": "The rules' name", maxLength: 40 });
  const [scoreCard, trouble] = [h("div.score-card"), h("p.trouble", { role: "alert" })];
  let timer, untouched;

  async function check() {
    const asked = values();
    const outcome = await post("rules/card", asked).catch((error) => error);
    if (!isSame(asked, values())) return;
    trouble.textContent = outcome instanceof Error ? labelled(outcome.message) : "";
    scoreCard.classList.toggle("outdated", outcome instanceof Error);
    if (outcome instanceof Error) return;
    const rows = outcome.points.map(([counters, worth]) => h("div", {}, h("dt", {}, counters), h("dd", {}, worth.replace(" x ", " × "))));
    scoreCard.replaceChildren(h("dl", {}, rows), h("ul", {}, outcome.conditions.map((line) => h("li", {}, line))));
  }

  async function save() {
    const name = title.value.trim();
    if (!name && (!isSame(values(), untouched) || chosen.unlisted)) throw (title.focus(), new Error("Give these rules a name first."));
    const what = name ? { do: "save_rules", values: { ...values(), name } } : { do: "rules", name: chosen.values.name };
    const send = async () => {
      await post("do", what).catch((error) => Promise.reject(new Error(labelled(error.message))));
      history.length > 1 ? history.back() : (location.hash = "game");
    };
    const other = sets.find((each) => each !== chosen && each.saved && each.values.name.toLowerCase() === name.toLowerCase());
    return other ? confirm("That name is taken", `The saved ${other.values.name} would be replaced.`, "Replace them", send) : send();
  }

  const remove = () =>
    confirm("Delete these rules?", `The games that were played under ${chosen.values.name} stay.`, "Delete them", async () => {
      await post("do", { do: "delete_rules", name: chosen.values.name });
      toast("The rules are deleted.");
      location.hash = "game";
    });

  const options = sets.map((each, at) => h("option", { value: at, selected: each === chosen }, each.values.name, each.unlisted && ", as set at the box"));
  const element = h(
    "form.rules",
    { onsubmit: doing(save), oninput: () => (clearTimeout(timer), (timer = setTimeout(() => element.isConnected && check(), CHECK_MS))) },
    h(
      "div.stack",
      {},
      card("Start from", h("select", { "aria-label": "Start from", onchange: (event) => show(sets[event.target.value]) }, options), chosen.saved && button("Delete these rules", remove, "danger")),
      Object.entries(FORM).map(([group, keys], at) =>
        h("details.card", { open: !at }, h("summary", {}, group), Object.keys(keys).map((key) => field(key, chosen.values[key]))),
      ),
    ),
    h("aside", {}, card("Score card", scoreCard)),
    h("div.go", {}, trouble, h("div.inline", {}, title, h("button.main", {}, "Use"))),
  );
  untouched = values();
  check();
  return element;
}

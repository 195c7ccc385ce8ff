// Choosing who plays: somebody who has played, a new name, or the computer.

import { h } from "/shared/dom.js";
import { button, doing, name } from "./ui.js";

export const STRENGTHS = { easy: "Easy", good: "Good", best: "Best" };
export const MOST_PLAYERS = 12;

const plain = (text) => text.normalize("NFKC").trim().toLowerCase().replace(/[\s_-]+/g, " ");
export const isSeated = (seated, text) => seated.some((player) => plain(player.name) === plain(text));

export function nameForm(label, verb, value, work) {
  const input = h("input", { value, placeholder: label, "aria-label": label, maxLength: 40, autocapitalize: "words", autocomplete: "off", enterKeyHint: "done" });
  const submit = async () => {
    if (!input.value.trim()) throw new Error("Type a name first.");
    await work(input.value.trim());
    input.value = "";
  };
  return h("form.inline", { onsubmit: doing(submit) }, input, h("button", {}, verb));
}

export function newcomers(roster, seated, add) {
  const spare = ["Computer", ...Array.from({ length: MOST_PLAYERS }, (_, n) => `Computer ${n + 2}`)].find((each) => !isSeated(seated, each));
  return h(
    "div.chips",
    {},
    roster.filter((each) => !isSeated(seated, each.name)).map((each) => button(["+ ", name(each.name)], () => add(each))),
    button("+ The computer", () => add({ name: spare, computer: "good" }), "quiet"),
  );
}

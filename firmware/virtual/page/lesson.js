// How to play, with the score card of the rules in play.

import { $, die, h } from "/shared/dom.js";

export const openLesson = () => $("lesson").open || $("lesson").showModal();

export function showCard({ name, points, conditions }) {
  for (const list of document.querySelectorAll(".points")) {
    list.replaceChildren(...points.flatMap(([counters, worth]) => [h("dt", {}, counters), h("dd", {}, worth)]));
  }
  $("conditions").replaceChildren(...conditions.map((text) => h("li", {}, text)));
  $("rules-name").textContent = name;
}

for (const example of document.querySelectorAll(".example")) {
  const { scoring, idle } = example.dataset;
  example.append(...[...scoring].map((face) => die(face)), ...[...idle].map((face) => die(face, "idle")));
}
$("help").onclick = $("learn").onclick = openLesson;
$("lesson").onclick = (event) => event.target === $("lesson") && $("lesson").close();

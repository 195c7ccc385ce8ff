// A game's race, round by round, drawn for the width of a phone and in the page's colours.

import { h, points } from "/shared/dom.js";
import { name } from "./ui.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [340, 230, 46, 330, 12, 206];

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const each of Object.entries(attributes)) made.setAttribute(...each);
  made.append(...children);
  return made;
}

function roundStep(span, count) {
  const power = 10 ** Math.floor(Math.log10(span / count));
  return power * [1, 2, 2.5, 5, 10].find((each) => each * power * count >= span);
}

export function chart({ names, scores, ranking, race: lines, target }) {
  const rounds = Math.max(1, lines[0].at(-1)[0]);
  const all = lines.flat().map(([, score]) => score);
  const [low, high] = [Math.min(...all), Math.max(target || 1000, ...all)];
  const x = (round) => LEFT + ((RIGHT - LEFT) * round) / rounds;
  const y = (score) => BOTTOM - ((BOTTOM - TOP) * (score - low)) / (high - low);

  const parts = [];
  const [step, every] = [roundStep(high - low, 5), Math.ceil(rounds / 8)];
  for (let score = Math.ceil(low / step) * step + 0; score <= high; score += step) {
    parts.push(svg("path", { class: "grid", d: `M${LEFT} ${y(score)}H${RIGHT}` }));
    parts.push(svg("text", { x: LEFT - 6, y: y(score) + 4, "text-anchor": "end" }, points(score)));
  }
  for (let round = every; round <= rounds; round += every) {
    parts.push(svg("text", { x: x(round), y: HEIGHT - 6, "text-anchor": "middle" }, round));
  }
  parts.push(svg("text", { x: LEFT - 6, y: HEIGHT - 6, "text-anchor": "end" }, "round"));
  if (target) parts.push(svg("path", { class: "target", d: `M${LEFT} ${y(target)}H${RIGHT}` }));
  lines.forEach((line, seat) => {
    const [round, score] = line.at(-1);
    const path = svg("polyline", { points: line.map(([r, s]) => `${x(r)},${y(s)}`).join(" ") });
    parts.push(svg("g", { class: `seat-${seat}` }, path, svg("circle", { cx: x(round), cy: y(score), r: 4 })));
  });

  return h(
    "figure.race",
    {},
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The race, round by round" }, ...parts),
    h("figcaption", {}, ranking.map((seat) => h("div", {}, h(`i.seat-${seat}`), name(names[seat]), h("b", {}, points(scores[seat]))))),
  );
}

// A game's race, round by round: drawn in the page's colours, and as a picture to share.

import { html, svg } from "./lit.js";
import { open } from "./overlay.js";
import { button, note, points, tint, when } from "./parts.js";
import { slowRequest } from "./table.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [340, 200, 46, 330, 10, 178];
const PICTURE_SCALE = 2;

/** @param {number} span @param {number} count */
function roundStep(span, count) {
  const power = 10 ** Math.floor(Math.log10(span / count));
  return power * ([1, 2, 2.5, 5].find((each) => each * power * count >= span) ?? 10);
}

/** @param {number} from @param {number} to @param {number} step */
const steps = (from, to, step) => Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, n) => from + n * step);

/** @param {Sheet} sheet */
export function chart({ race, target, colours, ranking }) {
  const rounds = Math.max(1, ...race.flat().map(([round]) => round));
  const scores = race.flat().map(([, score]) => score);
  const [low, high] = [Math.min(0, ...scores), Math.max(target || 1000, ...scores)];
  const x = (/** @type {number} */ round) => LEFT + ((RIGHT - LEFT) * round) / rounds;
  const y = (/** @type {number} */ score) => BOTTOM - ((BOTTOM - TOP) * (score - low)) / (high - low);
  const [step, every] = [roundStep(high - low, 5), Math.ceil(rounds / 8)];
  const runner = (/** @type {number} */ seat) => {
    const [round, score] = race[seat][race[seat].length - 1];
    return svg`<g class="runner ${tint(colours[seat])}">
      <polyline points=${race[seat].map(([r, s]) => `${x(r)},${y(s)}`).join(" ")}/><circle cx=${x(round)} cy=${y(score)} r="3.5"/>
    </g>`;
  };
  return html`<svg class="race" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="The race, round by round">
    ${steps(Math.ceil(low / step) * step, high, step).map(
      (score) =>
        svg`<path class="grid" d="M${LEFT} ${y(score)}H${RIGHT}"/><text x=${LEFT - 6} y=${y(score) + 4} text-anchor="end">${points(score)}</text>`,
    )}
    <text x=${LEFT - 6} y=${HEIGHT - 5} text-anchor="end">round</text>
    ${steps(every, rounds, every).map((round) => svg`<text x=${x(round)} y=${HEIGHT - 5} text-anchor="middle">${round}</text>`)}
    ${when(target, () => svg`<path class="target" d="M${LEFT} ${y(target)}H${RIGHT}"/>`)}
    ${[...ranking].reverse().map(runner)}
  </svg>`;
}

/** The box's own chart has the standings in it. Messages take a PNG, and not an SVG. @param {string} path @returns {Promise<any>} */
async function asPng(path) {
  const drawn = await (await slowRequest(path)).text();
  const [width, height] = (/viewBox="0 0 (\d+) (\d+)"/.exec(drawn) ?? [])
    .slice(1)
    .map((side) => PICTURE_SCALE * Number(side));
  const image = new Image();
  const sized = drawn.replace("<svg ", `<svg width="${width}" height="${height}" `);
  image.src = URL.createObjectURL(new Blob([sized], { type: "image/svg+xml" }));
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  URL.revokeObjectURL(image.src);
  return new Promise((done) => canvas.toBlob(done));
}

/** Browsers offer their share sheet only over HTTPS, so the picture is also there to hold or save. @param {string} path @param {string} called */
export async function shareChart(path, called) {
  const file = new File([await asPng(path)], `${called}.png`, { type: "image/png" });
  const [url, files] = [URL.createObjectURL(file), [file]];
  const body = () => [
    html`<img class="shared" src=${url} alt="The race and the standings">`,
    note("Press and hold the picture to send it to somebody, or save it."),
    when(navigator.canShare?.({ files }), () => button("Share", () => navigator.share({ files }).catch(() => {}))),
    html`<a class="button main" href=${url} download=${file.name}>Save the picture</a>`,
  ];
  open({ title: "The game as a picture", body, onDismiss: () => setTimeout(URL.revokeObjectURL, 60_000, url) });
}

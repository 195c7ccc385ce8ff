// The page's frame: which view is shown, whether it is live, and the table's news.

import { $, h } from "/shared/dom.js";
import { follow } from "/shared/live.js";
import { request, sendDate, table } from "./api.js";
import { keepAwake } from "./awake.js";
import { board } from "./board.js";
import { box } from "./box.js";
import { game } from "./game.js";
import { history, pastGame } from "./history.js";
import { newGame } from "./new-game.js";
import { rules } from "./rules.js";
import { sheet } from "./sheet.js";
import { stats } from "./stats.js";
import { close, toast } from "./ui.js";
import { say } from "./voice.js";

// Each with the tab that it is under.
const VIEWS = {
  board: [board, "board"],
  sheet: [sheet, "sheet"],
  game: [game, "game"],
  new: [newGame, "game"],
  rules: [rules, "game"],
  history: [history, "history"],
  past: [pastGame, "history"],
  stats: [stats, "history"],
  box: [box, "box"],
};
const GRACE_MS = 400; // a phone that is unlocked has usually caught up by then

let shown, heardAt, staleTimer, datedRun;
let told = null; // the number of the last news, while the feed is unbroken

function route() {
  const [asked, detail] = location.hash.slice(1).split("/");
  const [make, tab] = Object.hasOwn(VIEWS, asked) ? VIEWS[asked] : VIEWS.board;
  for (const each of document.querySelectorAll("nav a")) {
    each.setAttribute("aria-current", each.hash === `#${tab}` ? "page" : "false");
  }
  close();
  shown = table.state ? make(detail) : null;
  $("view").replaceChildren(shown ?? h("p.empty", {}, "Finding the table…"));
  $("view").scrollTo(0, 0);
  if (shown) draw();
}

function draw() {
  const { faults, question, calibrating } = table.state;
  const here = document.querySelector('nav [aria-current="page"]').hash;
  const [href, text] =
    (faults.length && ["#box", faults[0].title]) ||
    (calibrating && ["#box", "The camera is being calibrated"]) ||
    (question && ["#board", `The table asks: ${question.title}`]) ||
    [];
  Object.assign($("alert"), { href, textContent: text, hidden: !text || href === here, className: faults.length ? "fault" : "" });
  shown.update?.(table.state);
}

function setLive(live, why = "Out of touch with the box") {
  table.live = live;
  if (live) {
    clearTimeout(staleTimer);
    staleTimer = null;
    return showStale(null);
  }
  told = null;
  staleTimer ??= setTimeout(() => {
    staleTimer = null;
    const since = heardAt?.toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit" });
    showStale(since ? `${why}. The last change was at ${since}.` : `${why}.`);
    request("state").catch(() => {}); // which finds out whether this phone was forgotten
  }, GRACE_MS);
}

function showStale(text) {
  Object.assign($("stale"), { textContent: text, hidden: !text });
  document.body.classList.toggle("stale", Boolean(text));
}

function take(state) {
  setLive(!state.away, "The table is not running");
  if (state.away) return;
  [table.state, heardAt] = [state, new Date()];
  shown ? draw() : route();

  const fresh = state.news.filter((each) => told !== null && each.number > told);
  told = state.news.at(-1)?.number ?? 0;
  say(fresh.map((each) => each.said).filter(Boolean).join(" "));
  const notice = fresh.findLast((each) => each.notice)?.notice;
  if (notice) toast([notice.title, notice.detail].filter(Boolean).join(/:$|is$/.test(notice.title) ? " " : ". "), fresh.at(-1).refused);

  const [run] = state.revision.split("-");
  if (!state.today && datedRun !== run) {
    datedRun = run;
    sendDate().catch(() => {});
  }
}

onhashchange = route;
route();
keepAwake();
follow("/phone/events", take, (live) => live || setLive(false));

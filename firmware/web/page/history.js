// Past games.

import { h, points } from "/shared/dom.js";
import { chart } from "./chart.js";
import { ruled } from "./sheet.js";
import { button, card, day, heading, loading, name, note } from "./ui.js";

export const historyTabs = (now) =>
  h(
    "div.segments",
    {},
    Object.entries({ history: "Games", stats: "Statistics" }).map(([hash, label]) => h("a.button", { href: `#${hash}`, "aria-current": hash === now }, label)),
  );

export const history = () => h("div.page", {}, heading("History"), historyTabs("history"), games("games"));

const games = (path) =>
  loading(path, (found) => {
    const more = found.before && button("Earlier games", () => more.replaceWith(games(`games?before=${found.before}`)));
    return found.games.length ? [found.games.map(entry), more] : h("p.empty", {}, "No game has been played yet.");
  });

function entry(game) {
  const ranking = game.players.map((_, seat) => seat).sort((a, b) => game.scores[b] - game.scores[a]);
  const line = (seat) =>
    h(`div.${game.winners.includes(game.players[seat]) ? "winner" : ""}`, {}, name(game.players[seat]), h("b", {}, points(game.scores[seat])));
  return h(
    "a.card.past",
    { href: `#past/${game.game}` },
    h("small", {}, h("span", {}, `Game ${game.game} · ${game.dated ? day(game.started) : "no date"}`), game.winners.length ? name(game.rules) : "not finished"),
    ranking.map(line),
  );
}

export const pastGame = (number) =>
  h(
    "div.page",
    {},
    heading(`Game ${Number(number)}`, "#history"),
    loading(`games/${Number(number)}`, (sheet) => [
      card(
        sheet.winners.length ? ["Won by ", sheet.winners.map((seat, at) => [at ? " and " : "", name(sheet.names[seat])])] : "Not finished",
        note(name(sheet.rules), `, ${sheet.started ? day(sheet.started) : "no date"}`),
        chart(sheet),
        h("a.button.quiet", { href: `/phone/games/${Number(number)}.svg`, download: `game-${Number(number)}.svg` }, "Save the chart"),
      ),
      h("div.paper.whole", {}, ruled(sheet)),
    ]),
  );

// Past games.

import { h, points } from "/shared/dom.js";
import { order, table } from "./api.js";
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
  const line = (seat) =>
    h(`div.${game.winners.includes(game.players[seat]) ? "winner" : ""}`, {}, name(game.players[seat]), h("b", {}, points(game.scores[seat])));
  return h(
    "a.card.past",
    { href: `#past/${game.game}` },
    h("small", {}, h("span", {}, `Game ${game.game} · ${game.dated ? day(game.started) : "no date"}`), game.winners.length ? name(game.rules) : "not finished"),
    game.ranking.map(line),
  );
}

async function takeUp(game) {
  await order(table.state, { do: "take_up", game });
  location.hash = "board";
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
        !sheet.winners.length && sheet.game !== table.state.game?.key && button("Take this game up again", () => takeUp(Number(number))),
        h("a.button.quiet", { href: `/phone/games/${Number(number)}.svg`, download: `game-${Number(number)}.svg` }, "Save the chart"),
      ),
      h("div.paper.whole", {}, ruled(sheet)),
    ]),
  );

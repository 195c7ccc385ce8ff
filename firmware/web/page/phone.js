import { $, h, points } from "/shared/dom.js";
import { follow } from "/shared/live.js";

follow("/phone/events", ({ players }) =>
  $("board").replaceChildren(...players.map((player) => h("li", {}, `${player.name} ${points(player.score)}`))),
);

// The parts of lit-html that the page uses. It puts whatever a player typed in as text.

export { live } from "./vendor/lit-html/directives/live.js";
export { repeat } from "./vendor/lit-html/directives/repeat.js";
export { html, nothing, render, svg } from "./vendor/lit-html/lit-html.js";

// What lies over a view: one dialog, one toast, and a shield against double taps.

import { html, nothing, repeat } from "./lit.js";
import { isSame, now, redraw, table } from "./table.js";

const TOAST_MS = 4000;
const DOUBLE_TAP_MS = 350;

/** @type {(Dialog & { subject: unknown, trouble: string, opener: Element | null }) | null} */
let dialog = null;
/** @type {{ text: string, isTrouble: boolean } | null} */
let shown = null;
let toastTimer = 0;

/** @param {string} text */
export function toast(text, isTrouble = false) {
  shown = text ? { text, isTrouble } : null;
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(toast, TOAST_MS + 25 * text.length, "");
  redraw();
}

export const hasDialog = () => dialog !== null;

/** Its body is drawn afresh with each state. It closes if what it is `about` changes. @param {Dialog} opened */
export function open(opened) {
  const opener = dialog?.opener ?? document.activeElement;
  dialog = { ...opened, subject: opened.about?.(now()), trouble: "", opener };
  keepShield();
  redraw();
  queueMicrotask(() => focus(document.querySelector(".dialog [data-first]") ?? document.querySelector(".dialog")));
}

export function close() {
  if (!dialog) return;
  const { opener } = dialog;
  dialog = null;
  keepShield();
  redraw();
  queueMicrotask(() => focus(opener));
}

/** The player has left it without choosing. */
export function dismiss() {
  dialog?.onDismiss?.();
  close();
}

/** @param {Element | null} element */
export function focus(element) {
  if (element instanceof HTMLElement) element.focus({ preventScroll: true });
  if (element instanceof HTMLInputElement) element.select();
}

let working = 0;

/**
 * A handler that shows what went wrong. Its control is busy until the work is done.
 * @param {() => unknown} work
 */
export const act = (work) => async (/** @type {Event} */ event) => {
  event.preventDefault();
  const control = /** @type {HTMLElement} */ (event.currentTarget);
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  await attempt(work);
  control.removeAttribute("aria-busy");
};

/** @param {() => unknown} work */
export async function attempt(work) {
  if (dialog) dialog.trouble = "";
  if (shown?.isTrouble) toast("");
  working++;
  try {
    await work();
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    if (dialog && isCurrent(dialog)) dialog.trouble = message;
    else toast(message, true);
    if (error instanceof TypeError) console.error(error); // a fault of the page's own
  }
  working--;
  redraw();
}

/** Work after which its dialog closes. @param {() => unknown} work */
export const closing = (work) => async () => {
  const own = dialog;
  await work();
  if (dialog === own) close();
};

/** @param {string} title @param {unknown} text @param {string} yes @param {() => unknown} work @param {Partial<Dialog>} more */
export const confirm = (title, text, yes, work, more = {}) =>
  open({
    title,
    body: () => html`<p>${text}</p>
      <div class="pair">
        <button @click=${dismiss}>Cancel</button>
        <button class="main" @click=${act(closing(work))}>${yes}</button>
      </div>`,
    ...more,
  });

/** @param {NonNullable<typeof dialog>} opened */
const isCurrent = (opened) => !opened.about || isSame(opened.about(now()), opened.subject);

/** @type {unknown} The dialog's body as it last was, which stays while the dialog's own work changes the game. */
let body;

/** To be called before the page is drawn. */
export function closeIfOutdated() {
  if (!dialog || !table.state || working || isCurrent(dialog)) return;
  close();
  toast("The game has moved on.");
}

export function overlays() {
  if (dialog && isCurrent(dialog)) body = dialog.body(now());
  const beside = (/** @type {Event} */ event) => event.target === event.currentTarget && dismiss();
  const sheet = (/** @type {NonNullable<typeof dialog>} */ { title, trouble }) =>
    html`<div class="backdrop" @click=${beside}>
      <section class="dialog" role="dialog" aria-modal="true" aria-labelledby="dialog-title" tabindex="-1">
        <header>
          <h2 id="dialog-title">${title}</h2>
          <button class="close" aria-label="Close" @click=${dismiss}>×</button>
        </header>
        <p class="trouble" role="alert">${trouble}</p>
        <div class="stack">${body}</div>
      </section>
    </div>`;
  return html`${repeat(dialog ? [dialog] : [], (each) => each, sheet)}
    <div class="toasts" role="status">
      ${shown ? html`<p id="toast" class=${shown.isTrouble ? "bad" : ""}>${shown.text}</p>` : nothing}
    </div>`;
}

// After a tap, a small shield lies under the finger for a moment and takes the second half of a
// double tap. Controls that are meant to be tapped quickly are marked with the class `repeats`.
const shield = /** @type {HTMLElement} */ (document.getElementById("shield"));
let shieldTimer = 0;
let tappedAt = -Infinity;

/** Something new has come under the finger, so the moment begins again. */
export function keepShield() {
  if (performance.now() > tappedAt + 2 * DOUBLE_TAP_MS) return;
  shield.hidden = false;
  clearTimeout(shieldTimer);
  shieldTimer = setTimeout(() => shield.toggleAttribute("hidden", true), DOUBLE_TAP_MS);
}

addEventListener(
  "click",
  (event) => {
    const control = event.target instanceof Element ? event.target.closest("button, a, .backdrop") : null;
    const isOnDialog = control?.matches(".backdrop") && control !== event.target;
    if (!event.detail || !control || isOnDialog || control.matches(".repeats")) return;
    shield.style.cssText = `left: ${event.clientX}px; top: ${event.clientY}px`;
    tappedAt = performance.now();
    keepShield();
  },
  true,
);
shield.addEventListener("mousedown", (event) => event.preventDefault()); // the focus stays
addEventListener("keydown", (event) => event.key === "Escape" && dismiss());

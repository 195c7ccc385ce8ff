// The parts that several views are made of.

import { $, die, h, points } from "/shared/dom.js";
import { get, isSame } from "./api.js";

const TOAST_MS = 4500;
let toastTimer;

export function toast(text, isTrouble = false) {
  Object.assign($("toast"), { textContent: text, hidden: false, className: isTrouble ? "trouble" : "" });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), TOAST_MS);
}

// A handler that does `work` once however often it is tapped, and shows what went wrong.
export const doing = (work) => async (event) => {
  event.preventDefault();
  const control = event.currentTarget;
  if (control.classList.contains("busy")) return;
  control.classList.add("busy");
  $("toast").hidden = true; // it was about something earlier
  try {
    await work();
  } catch (error) {
    const line = $("dialog").open && $("dialog").querySelector(".trouble");
    if (line && error.refused !== "stale") line.textContent = error.message;
    else (close(), toast(error.message, true));
  } finally {
    control.classList.remove("busy");
  }
};

export const button = (label, work, kind = "", more = {}) =>
  h(`button.${kind}`, { type: "button", onclick: doing(work), ...more }, label);

// For a dialog's button: it closes once the work is done.
export const closing = (work) => async () => {
  await work();
  close();
};

export function open(title, ...content) {
  $("dialog").replaceChildren(
    h("div.top", {}, h("h2", { id: "dialog-title", tabIndex: -1, autofocus: true }, title), button("×", close, "close", { "aria-label": "Close" })),
    h("p.trouble", { role: "alert" }),
    h("div.stack", {}, content),
  );
  $("dialog").onclick = (event) => {
    if (event.target === $("dialog")) close(); // beside it
  };
  if (!$("dialog").open) $("dialog").showModal();
  $("dialog").scrollTop = 0;
}

export const close = () => $("dialog").close();

export const confirm = (title, text, yes, work, cancel = () => {}) =>
  open(title, h("p", {}, text), button(yes, closing(work), "main"), button("Cancel", closing(cancel)));

export const card = (title, ...content) => h("section.card", {}, title && h("h2", {}, title), content);
export const note = (...content) => h("p.note", {}, content);
export const name = (text) => h("bdi.name", {}, text);
export const signed = (number) => (number > 0 ? "+" : "") + points(number);
export const counted = (number, one, many = `${one}s`) => `${points(number)} ${number === 1 ? one : many}`;
export const day = (iso) => new Date(iso.length > 10 ? iso : `${iso}T12:00`).toLocaleDateString("en-GB", { day: "numeric", month: "short", year: "numeric" });

export const heading = (title, back) =>
  h("div.heading", {}, back && h("a.back", { href: back, "aria-label": "Back" }, "‹"), h("h1", {}, title));

export const link = (href, label, detail) => h("a.row.leads", { href }, h("span", {}, label), detail && h("small", {}, detail));

// Counters first and marked, as on the OLED.
export function dice(faces, counters = []) {
  const rest = [...faces];
  for (const face of counters) rest.splice(rest.indexOf(face), 1);
  return h("span.dice", {}, counters.map((face) => die(face, "counter")), rest.map((face) => die(face)));
}

export function toggle(label, on, change, detail) {
  const input = h("input", { type: "checkbox", role: "switch", checked: on });
  input.onchange = doing(async () => {
    try {
      await change(input.checked);
    } catch (error) {
      input.checked = !input.checked;
      throw error;
    }
  });
  return h("label.row", {}, h("span", {}, label, detail && h("small", {}, detail)), input);
}

// One of a few. `labels` maps each value to its words.
export function segments(title, labels, chosen, change) {
  const group = h("div.segments", { role: "group", "aria-label": title });
  const draw = (now) =>
    group.replaceChildren(
      ...Object.entries(labels).map(([value, label]) =>
        button(label, async () => (await change(value), draw(value)), "", { "aria-pressed": value === now }),
      ),
    );
  draw(chosen);
  return group;
}

// Points as people type them: 1,050 or 1 050 or 1.050.
export function pointsIn(text) {
  const typed = text.normalize("NFKC").trim().replace("−", "-");
  if (!/^[-+]?(\d{1,6}|\d{1,3}([ ,.']\d{3})+)$/.test(typed)) throw new Error("Type a whole number of points.");
  return Number(typed.replace(/[ ,.']/g, ""));
}

export function pointsForm(label, value, step, verb, work) {
  const input = h("input.points", { value, inputMode: "numeric", "aria-label": label, onfocus: () => input.select() });
  const nudge = (by) => button(signed(by), () => (input.value = pointsIn(input.value) + by));
  return h(
    "form.stack",
    { onsubmit: doing(() => work(pointsIn(input.value))) },
    h("div.stepper", {}, nudge(-step), input, nudge(step)),
    h("button.main", {}, verb),
  );
}

// The camera's picture of a throw, with a ring on each die that was scored.
export function picture(shot) {
  if (!shot) return null;
  const rings = shot.marks.map(([, x, y, size]) =>
    h("i", { style: { left: `${x * 100}%`, top: `${y * 100}%`, width: `${size * 190}%` } }),
  );
  const image = h("img", { src: `/phone/pictures/${shot.name}.jpg`, alt: "The throw, as the camera saw it" });
  const figure = h("figure.shot", {}, image, rings);
  image.onerror = () => figure.remove();
  return figure;
}

// An element that is drawn again only when `part` of the state changes, so that fields and
// scrolling are left alone. A view is an element with such an `update`.
export function following(selector, part, draw) {
  const element = h(selector);
  let drawn;
  element.update = (state) => {
    if (drawn && isSame(drawn.part, part(state))) return;
    drawn = { part: part(state) };
    element.replaceChildren(...[draw(state)].flat(Infinity).filter(Boolean));
  };
  return element;
}

export function view(selector, ...parts) {
  const element = h(selector, {}, parts);
  element.update = (state) => parts.forEach((part) => part?.update?.(state));
  return element;
}

// Fills itself from a route that may take a Pi a while.
export function loading(path, draw) {
  const element = h("div.stack", {}, h("p.empty", {}, "Going through the games…"));
  async function load() {
    try {
      const found = await get(path);
      const warning = found.damaged && h("p.trouble", {}, "The stored games are damaged, so some may be missing.");
      element.replaceChildren(...[warning, draw(found)].flat(Infinity).filter(Boolean));
    } catch (error) {
      element.replaceChildren(h("p.empty", {}, error.message));
      if (error.status !== 404) setTimeout(() => element.isConnected && load(), 2000);
    }
  }
  load();
  return element;
}

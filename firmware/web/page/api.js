// The routes, and the table's latest state.

const PATIENCE_MS = 25_000;
const UNSURE = "The box did not answer. Look at the board before you try again.";

export const table = { state: null, live: false };

// Resolves to the response, or throws an Error whose message is for the player.
export async function request(path, options = {}) {
  const reply = await fetch(`/phone/${path}`, options).catch(() => {
    throw new Error(options.method ? UNSURE : "The box does not answer.");
  });
  if (reply.status === 401) location.reload(); // the box has forgotten this phone
  if (reply.ok) return reply;
  const { error = `The box says ${reply.status}.`, refused } = await reply.json().catch(() => ({}));
  const sentence = error[0].toUpperCase() + error.slice(1) + (/[.?!]$/.test(error) ? "" : ".");
  throw Object.assign(new Error(sentence), { status: reply.status, refused });
}

export const get = async (path) => (await request(path)).json();

export async function post(path, body) {
  const signal = AbortSignal.timeout?.(PATIENCE_MS);
  return (await request(path, { method: "POST", body: JSON.stringify(body), signal })).json();
}

// An order about the game names the revision that the player saw. While the computer plays on,
// `subject` says what the order is about: if that is still the same, so is the order's meaning.
export function order(seen, what, subject) {
  const now = table.state;
  const same = subject && now.game?.key === seen.game?.key && isSame(subject(now), subject(seen));
  return post("do", { ...what, revision: (same ? now : seen).revision });
}

export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function sendDate() {
  const now = new Date();
  const local = new Date(now - now.getTimezoneOffset() * 60_000);
  return post("do", { do: "date", now: local.toISOString().slice(0, 19) });
}

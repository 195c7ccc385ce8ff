// The code comes from the QR code, after the #, or from the keyboard.

const PATIENCE_MS = 10_000;
const field = /** @type {HTMLInputElement} */ (document.getElementById("code"));
const trouble = /** @type {HTMLElement} */ (document.getElementById("trouble"));

/** @param {string} code */
async function pair(code) {
  history.replaceState(null, "", location.pathname);
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  try {
    const body = JSON.stringify({ code });
    const reply = await fetch("/phone/pair", { method: "POST", body, signal: giveUp.signal });
    if (reply.ok) return location.reload();
    trouble.textContent = (await reply.json()).error;
  } catch {
    trouble.textContent = "The box does not answer. Is this phone on its network?";
  }
  field.select();
}

function pairByLink() {
  if (/^#\d+$/.test(location.hash)) pair(location.hash.slice(1));
}

addEventListener("submit", (event) => {
  event.preventDefault();
  pair(field.value);
});
addEventListener("hashchange", pairByLink);
pairByLink();

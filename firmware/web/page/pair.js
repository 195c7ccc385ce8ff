// The code comes from the QR code, after the #, or from the keyboard.

const field = document.getElementById("code");

async function pair(code) {
  history.replaceState(null, "", location.pathname);
  let trouble = "The box does not answer. Is this phone on its network?";
  try {
    const reply = await fetch("/phone/pair", { method: "POST", body: JSON.stringify({ code }) });
    if (reply.ok) return location.reload();
    trouble = (await reply.json()).error;
  } catch {}
  document.getElementById("trouble").textContent = trouble;
  field.select();
}

onsubmit = (event) => {
  event.preventDefault();
  pair(field.value);
};
onhashchange = () => /^#\d+$/.test(location.hash) && pair(location.hash.slice(1));
onhashchange();

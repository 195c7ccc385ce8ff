// The box itself: its faults, its camera, its backup and its date; and this phone's own switches.

import { h } from "/shared/dom.js";
import { post, request, sendDate } from "./api.js";
import { setAwake, staysAwake } from "./awake.js";
import { button, card, closing, counted, day, dice, doing, following, heading, note, open, segments, toast, toggle, view } from "./ui.js";
import { canSpeak, setSpeaking, speaks } from "./voice.js";

const LARGEST_BACKUP_MB = 12;
const CAMERA_MS = 1500;
const CHECK_SCORES = "Check the scores on the sheet, and put right any that are wrong. The warning goes with the next throw.";
const STUCK = "Work the button loose, or check its wires. Until then, play with ROLL and BANK on this page.";
const REMEDIES = {
  not_saved: "The card is full or failing. Play on, but leave the power on: the table saves as soon as it can. Download a backup of the earlier games.",
  damaged: CHECK_SCORES,
  moves_lost: CHECK_SCORES,
  roll_stuck: STUCK,
  bank_stuck: STUCK,
  no_camera: "Power off, and seat the camera’s cable again at both ends. Until then, enter each throw under Fix, on the board.",
  bad_calibration: "Calibrate again, below. Until then, keep other dice out of the camera’s view.",
  camera_moved: "Empty the tray for a moment, and the table finds it again. If this stays, calibrate below.",
};
// Where the OLED's words are too few.
const PROMPTS = { outline: "Is all of the tray inside the yellow line?", read: "Are these the dice in the tray?" };
const GAMES = {
  added: "added",
  renumbered: "added under new numbers",
  extended: "brought up to date",
  present: "already here",
  differs: "played on differently here, and left so. The backup’s version is kept among the forgotten games",
};
const FILES = {
  restored: "is restored",
  present: "is already the same",
  replaced: "is replaced, and the old one is kept",
  differs: "differs, and the box’s own stays",
  refused: "cannot be written from a phone: use tenk restore",
};

const send = (what) => post("do", what);

export const box = () =>
  view(
    "div.page",
    heading("The box"),
    following("div.stack", (state) => state.faults, (state) =>
      state.faults.map((fault) => h("section.card.fault", {}, h("h2", {}, fault.title), fault.detail && h("b", {}, fault.detail), h("p", {}, REMEDIES[fault.code]))),
    ),
    camera(),
    card(
      "This phone",
      canSpeak && toggle("Speak the scores", speaks(), setSpeaking),
      toggle("Keep the screen on", staysAwake(), setAwake, "As far as this browser allows"),
      segments("Colours", { auto: "Automatic", light: "Day", dark: "Night" }, localStorage.theme ?? "auto", (theme) => {
        localStorage.theme = theme;
        dispatchEvent(new Event("themechange"));
      }),
    ),
    following("div.stack", (state) => [state.today, state.preferences], (state) =>
      card(
        "At the box",
        segments("Sound", { off: "Silent", chimes: "Chimes", voice: "Voice" }, state.preferences.sound, (sound) => send({ do: "sound", sound })),
        toggle("Large type", state.preferences.large_type, (on) => send({ do: "switch", name: "large_type", on })),
        h("div.row", {}, h("span", {}, "Date", h("small", {}, state.today ? day(state.today) : "Not set")), button("Take this phone’s", sendDate)),
        button("Show the code for another phone", () => send({ do: "show_code" }).then(() => toast("The code is on the box’s screen."))),
      ),
    ),
    backup(),
  );

function camera() {
  const [image, trouble] = [h("img.camera", { alt: "What the camera sees", hidden: true }), note()];
  let watching = 0; // the number of the run of pictures that is wanted, or 0

  async function fetchPicture(run) {
    try {
      const picture = await (await request("camera.jpg")).blob();
      if (run !== watching) return;
      URL.revokeObjectURL(image.src);
      Object.assign(image, { src: URL.createObjectURL(picture), hidden: false });
      trouble.textContent = "";
    } catch (error) {
      if (run === watching) [image.hidden, trouble.textContent] = [true, error.message];
    }
  }

  async function watch(on, once = false) {
    const run = (watching = on ? Math.random() + 1 : 0);
    [image.hidden, trouble.textContent] = [true, on && !once ? "Looking…" : ""];
    while (run && run === watching) {
      if (!document.hidden) await fetchPicture(run);
      await new Promise((done) => setTimeout(done, CAMERA_MS));
      if (once || !image.isConnected) return;
    }
  }

  const above = following("div.stack", ({ calibrating }) => calibrating && [calibrating.code, calibrating.title, calibrating.dice], ({ calibrating }) => {
    watch(calibrating?.picture, true);
    if (!calibrating) return [h("h2", {}, "The camera"), toggle("Show what it sees", false, (on) => void watch(on))];
    return [
      h("small", {}, `Calibrating, step ${calibrating.step} of 4`),
      h("h2", {}, PROMPTS[calibrating.code] ?? calibrating.title),
      calibrating.dice.length && dice(calibrating.dice),
      calibrating.text && h("p", {}, calibrating.text),
    ];
  });
  const meter = following("div.stack", (state) => state.calibrating?.sharpness, ({ calibrating }) =>
    typeof calibrating?.sharpness === "number" && h("meter", { max: 0.75, value: calibrating.sharpness, "aria-label": "Sharpness" }),
  );
  const below = following("div.pair", ({ calibrated, calibrating }) => [calibrated, calibrating?.code, calibrating?.answers], ({ calibrated, calibrating }) => {
    const answer = (code) => () => send({ do: "calibrate", answer: code, prompt: calibrating?.code });
    if (!calibrating) return button(calibrated ? "Calibrate again" : "Calibrate", answer("start"), calibrated ? "" : "main");
    return calibrating.answers.map(({ code, label }) => button(label, answer(code), code === calibrating.likeliest ? "main" : ""));
  });
  return view("section.card", above, image, trouble, meter, below);
}

function backup() {
  async function download() {
    const href = URL.createObjectURL(await (await request("backup")).blob());
    h("a", { href, download: `tenk-backup-${new Date().toLocaleDateString("sv")}.zip` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  const chooser = h("input", { type: "file", hidden: true, "aria-label": "A backup" });
  chooser.onchange = doing(() => {
    const [file] = chooser.files;
    chooser.value = "";
    if (file?.size > LARGEST_BACKUP_MB << 20) throw new Error(`A backup may be ${LARGEST_BACKUP_MB} MB at most: use tenk restore.`);
    if (file) askToRestore(file);
  });
  return card("Backup", note("Every game, the house rules and the calibration, in one file."), h("div.pair", {}, button("Download", download), button("Restore…", () => chooser.click())), chooser);
}

function askToRestore(file) {
  let replace = false;
  async function restore() {
    const { games, files } = await (await request(`restore?replace=${replace}`, { method: "POST", body: file })).json();
    const lines = [
      ...Object.entries(games).map(([outcome, count]) => `${counted(count, "game")} ${GAMES[outcome]}.`),
      ...files.map((each) => `${each.file} ${FILES[each.outcome]}.`),
    ];
    open("The backup is restored", h("ul", {}, lines.map((line) => h("li", {}, line))), button("Done", closing(() => {}), "main"));
  }
  open(
    "Restore this backup?",
    h("p", {}, h("b", {}, file.name), " is merged into the box. No game that is here is lost. The table pauses meanwhile."),
    toggle("Prefer the backup’s files", false, (on) => (replace = on), "Where the calibration or house rules differ"),
    button("Restore", restore, "main"),
  );
}

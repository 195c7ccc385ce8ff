// This phone's own doings: it keeps its screen on, and speaks. Both may need a tap first.
//
// The Wake Lock API needs HTTPS. What plain HTTP has is that a playing video keeps the screen on:
// in Chromium if it is large and in view, and in Firefox and Safari if it has a sound track.
// This one is black and silent, and lies behind the page. It was made with:
//
//   ffmpeg -f lavfi -i color=black:s=32x32:r=2 -f lavfi -i anullsrc=r=8000:cl=mono -t 4 \
//     -profile:v baseline -pix_fmt yuv420p -movflags +faststart awake.mp4

import { recall, redraw, remember } from "./table.js";

const video = /** @type {HTMLVideoElement} */ (document.getElementById("awake"));
let wasTapped = false;
let isRefused = false;

export const canSpeak = "speechSynthesis" in window;
export const speaks = () => canSpeak && recall("speak", false);
export const staysAwake = () => recall("awake", true);

/** What a tap would enable, or nothing. */
export function tapNeededTo() {
  const wanted = [isRefused && "keep the screen on", speaks() && !wasTapped && "hear the scores"];
  return wanted.filter(Boolean).join(" and ");
}

/** @param {boolean} on */
export function setSpeaking(on) {
  remember("speak", on);
  if (on) say("I will call the scores.");
  else speechSynthesis.cancel();
}

/** In place of anything older, so that a corrected score is never followed by the wrong one. @param {string} text */
export function say(text) {
  if (!text || !speaks()) return;
  speechSynthesis.cancel();
  speechSynthesis.resume(); // a locked phone leaves it paused
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en-GB" }));
}

/** @param {boolean} on */
export function setAwake(on) {
  remember("awake", on);
  keepAwake();
}

async function keepAwake() {
  try {
    if (staysAwake() && !document.hidden) await video.play();
    else video.pause();
    isRefused = false;
  } catch (error) {
    isRefused = /** @type {Error} */ (error).name === "NotAllowedError";
  }
  redraw();
}

function onTap() {
  if (!wasTapped) say(" "); // Safari speaks by itself only once it has spoken for a tap
  wasTapped = true;
  keepAwake();
}

// Sound would stop the phone's music, except where it can be told to mix. Safari lets the screen
// sleep for a video that is muted, or that loops, so there it has sound and is wound back.
const { audioSession } = /** @type {{ audioSession?: { type: string } }} */ (navigator);
if (audioSession) audioSession.type = "ambient";
video.muted = !(audioSession || navigator.vendor.startsWith("Apple"));
video.ontimeupdate = () => {
  if (video.currentTime > 3) video.currentTime = 0;
};
video.onended = keepAwake;
addEventListener("click", onTap, true);
document.addEventListener("visibilitychange", keepAwake);
keepAwake();

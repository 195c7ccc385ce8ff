// The Wake Lock API needs HTTPS. What plain HTTP has is that a playing video keeps the screen on:
// in Chromium if it is large and in view, and in Firefox and Safari if it has a sound track.
// This one is black and silent, and lies behind the page. It was made with:
//
//   ffmpeg -f lavfi -i color=black:s=32x32:r=2 -f lavfi -i anullsrc=r=8000:cl=mono -t 4 \
//     -profile:v baseline -pix_fmt yuv420p -movflags +faststart awake.mp4

import { $ } from "/shared/dom.js";

const video = $("awake");

export const staysAwake = () => localStorage.awake !== "off";

export function setAwake(on) {
  localStorage.awake = on ? "on" : "off";
  apply();
}

function apply() {
  if (staysAwake() && !document.hidden) video.play().catch(() => {}); // or else at the next touch
  else video.pause();
}

export function keepAwake() {
  // Sound would stop the phone's music, except where it can be told to mix.
  if (navigator.audioSession) navigator.audioSession.type = "ambient";
  video.muted = !navigator.audioSession;
  // Safari lets the screen sleep for a video that loops, so it is wound back instead.
  video.ontimeupdate = () => video.currentTime > 3 && (video.currentTime = 0);
  video.onended = apply;
  addEventListener("click", apply, true);
  document.addEventListener("visibilitychange", apply);
  apply();
}

// Says what the box says, in the phone's own voice.

export const canSpeak = "speechSynthesis" in window;
export const speaks = () => canSpeak && localStorage.speak === "on";

export function setSpeaking(on) {
  localStorage.speak = on ? "on" : "off";
  on ? say("I will call the scores.") : speechSynthesis.cancel();
}

// In place of anything older, so that a corrected score is never followed by the wrong one.
export function say(text) {
  if (!text || !speaks()) return;
  speechSynthesis.cancel();
  speechSynthesis.resume(); // a locked phone leaves it paused
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en-GB" }));
}

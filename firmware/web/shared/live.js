// Follows a feed of states, and finds it again after a locked screen or a lost network.

const SILENCE_MS = 5000; // the server speaks every two seconds
const RETRY_MS = 1000;

// `onLive(false)` says that what is shown may be out of date, and `onLive(true)` that it is not.
export function follow(url, onState, onLive = () => {}) {
  let source, timer;

  function stop() {
    source?.close();
    clearTimeout(timer);
  }

  function expectWithin(delay) {
    clearTimeout(timer);
    timer = setTimeout(start, delay);
  }

  function start() {
    if (source) onLive(false);
    stop();
    source = new EventSource(url);
    source.onmessage = (message) => {
      expectWithin(SILENCE_MS);
      onLive(true);
      onState(JSON.parse(message.data));
    };
    source.addEventListener("beat", () => expectWithin(SILENCE_MS));
    source.onerror = () => {
      stop();
      onLive(false);
      expectWithin(RETRY_MS);
    };
    expectWithin(SILENCE_MS);
  }

  // A browser has six connections to a host, so a hidden tab gives up its own.
  document.addEventListener("visibilitychange", () => (document.hidden ? stop() : start()));
  addEventListener("online", start);
  addEventListener("offline", () => onLive(false));
  start();
}

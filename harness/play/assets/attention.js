// Calling back a player who has gone to another tab: by the tab's title and icon, a chime, and a notification if allowed.

// What has happened between two states that the player must not miss, if anything.
function news(before, state) {
  if (!before || state.seat === null) return "";
  const [was, friend] = [before, state].map(({ players }) => players[1 - state.seat]);
  if (state.waiting && friend?.present && !was?.present) return state.may_cancel ? "Your friend has come" : "Your friend is back";
  if (state.rematches > before.rematches) return "The rematch is on";
  if (friend?.offers_draw && !was?.offers_draw) return "Your friend offers a draw";
  if (friend?.wants_rematch && !was?.wants_rematch) return "Your friend offers a rematch";
  if (state.settled && !before.settled) return "The game is over";
  return state.legal.length && !before.legal.length && !state.waiting ? "Your move" : "";
}

function createCaller() {
  const icon = document.querySelector("link[rel=icon]");
  let [headline, unseen] = ["", ""];
  let notification;

  function draw() {
    document.title = `${unseen ? `● ${unseen}` : headline} · Playtest`;
    const href = `/assets/${unseen ? "news" : "icon"}.svg`;
    if (icon.getAttribute("href") !== href) icon.href = href;
  }

  function chime() {
    const audio = new AudioContext();
    const [tone, volume] = [new OscillatorNode(audio, { frequency: 880 }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.2, 0).exponentialRampToValueAtTime(0.001, 0.6);
    tone.connect(volume).connect(audio.destination);
    tone.start();
    setTimeout(() => audio.close(), 1000);
  }

  function call(text) {
    if (!text || !document.hidden) return;
    unseen = text;
    draw();
    chime();
    if (window.Notification?.permission !== "granted") return;
    try {
      notification = Object.assign(new Notification(text, { tag: location.pathname }), { onclick: () => window.focus() });
    } catch {
      // A phone's browser may grant notifications, and yet refuse those that a page makes.
    }
  }

  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    unseen = "";
    notification?.close();
    draw();
  });
  return { call, setHeadline: (text) => ((headline = text), draw()) };
}

// A browser asks for leave only after a click, and only on loopback or over HTTPS.
const notifyButton = (onAnswer) =>
  window.Notification?.permission === "default" && el("button", { onclick: () => Notification.requestPermission().then(onAnswer) }, "Notify me");

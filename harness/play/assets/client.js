// Talking to the server, and the little that this browser remembers.
const byId = (id) => document.getElementById(id);
const opposite = (side) => (side === "red" ? "black" : "red");
const recordText = ({ wins, losses, draws }) => `${wins} won · ${losses} lost · ${draws} drawn`;
const pieceStyle = () => localStorage.pieces ?? "chinese";
const ownName = () => localStorage.name ?? "";
// Only some boards have two styles of piece.
const offerStyles = (design) => (byId("pieces").hidden = !Boards.hasStyles(design));

const REQUEST_MS = 20000;
const pause = (failures) => Math.min(3000, 250 * 2 ** failures);

// An error that `passes` may be gone at the next try.
async function ask(path, body) {
  const options = { signal: AbortSignal.timeout(REQUEST_MS), ...(body && { method: "POST", body: JSON.stringify(body) }) };
  const response = await fetch(`/api/${path}`, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const passes = !answer?.error || response.status >= 500 || response.status === 429;
  throw Object.assign(new Error(answer?.error ?? "The server cannot be reached."), { passes, status: response?.status });
}

// For a request without which the page cannot go on.
async function insist(path, body, onWait = (error) => showMessage("Reconnecting…", `${error.message} Trying again.`)) {
  for (let failures = 0; ; failures++) {
    try {
      return await ask(path, body);
    } catch (error) {
      if (!error.passes) throw error;
      onWait(error);
      await new Promise((resolve) => setTimeout(resolve, pause(failures)));
    }
  }
}

function showMessage(headline, text, ...buttons) {
  fill(byId("view"), el("header.title", {}, el("h1", {}, headline)), el("p.lede", {}, text), el("div.actions", {}, buttons));
}

// The name is for a friend and for the downloaded game. Nobody has to give one.
function nameField(onChange = () => {}) {
  const input = el("input", { id: "name", value: ownName(), maxlength: DATA.max_name, autocomplete: "nickname", placeholder: "Optional", onchange: onChange });
  input.addEventListener("input", () => (localStorage.name = input.value.trim()));
  return el("label.field.name", {}, "Your name", input);
}

// For a room whose game has not begun, or cannot go on.
function closeButton(room, player, label) {
  const close = () => ask(`rooms/${room}/close`, { player }).then(() => location.assign("/"), (error) => notify(error.message));
  return el("button", { onclick: close }, label);
}

// A click may change what lies under the pointer, so the second of a double click or tap is dropped, as is a held key.
function guardAgainstRepeats() {
  let last = { timeStamp: -Infinity };
  function drop(event) {
    event.preventDefault();
    event.stopPropagation();
  }
  function onClick(event) {
    const near = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < 16;
    const tappedAgain = event.pointerType === "touch" && near && event.timeStamp - last.timeStamp < 350;
    last = event;
    if ((event.detail > 1 || tappedAgain) && !event.target.closest("input, select, label, .steps")) drop(event);
  }
  document.addEventListener("click", onClick, true);
  document.addEventListener("keydown", (event) => event.repeat && ["Enter", " "].includes(event.key) && drop(event), true);
}

let noticeTimer;
function notify(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), 6000);
}

// A socket that comes back by itself, unless the server has closed it for good. A network may also fall silent
// without closing anything, so whatever is sent must be answered in time, and an idle socket sends a ping.
function connect(room, hello, { onMessage, onLost }) {
  const FOR_GOOD = 4000;
  const [PING_MS, ANSWER_MS] = [2000, 4000];
  let socket, overdue, idle;
  let failures = 0;

  function expectAnswer() {
    overdue ??= setTimeout(lose, ANSWER_MS * (1 + Math.min(failures, 3)));
  }

  function stopTimers() {
    [overdue, idle].forEach(clearTimeout);
    overdue = null;
  }

  function lose({ code } = {}) {
    stopTimers();
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    onLost(code === FOR_GOOD);
    if (code !== FOR_GOOD) setTimeout(open, pause(failures++));
  }

  function send(message) {
    if (socket.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(message));
    if (message.type !== "ready") expectAnswer();
  }

  function open() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/rooms/${room}/socket`);
    expectAnswer();
    socket.onopen = () => send({ type: "hello", ...hello() });
    socket.onclose = lose;
    socket.onmessage = (event) => {
      stopTimers();
      failures = 0;
      idle = setTimeout(() => send({ type: "ping" }), PING_MS);
      const message = JSON.parse(event.data);
      if (message.type !== "pong") onMessage(message);
    };
  }
  open();
  return { send, open };
}

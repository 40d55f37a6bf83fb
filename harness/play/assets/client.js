// Talking to the server, and the little that this browser remembers.
const byId = (id) => document.getElementById(id);
const opposite = (side) => (side === "red" ? "black" : "red");
const recordText = ({ wins, losses, draws }) => `${wins} won · ${losses} lost · ${draws} drawn`;
const pieceStyle = () => localStorage.pieces ?? "chinese";
// The first mover is always called Red, whatever its pieces look like.
const colourOf = (design, side) => design.name === "chess" && side === "red" && "white pieces";
// Only some boards have two styles of piece.
const offerStyles = (design) => (byId("pieces").hidden = !Boards.hasStyles(design));

async function ask(path, body) {
  const response = await fetch(`/api/${path}`, body && { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new Error(answer?.error ?? "The server cannot be reached.");
}

let noticeTimer;
function notify(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), 6000);
}

// A socket that comes back by itself, unless the server has closed it for good. Returns its `send`.
function connect(room, seat, { onMessage, onLost }) {
  const FOR_GOOD = 4000;
  let socket;
  let failures = 0;
  function open() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/rooms/${room}/socket`);
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", seat }));
    socket.onmessage = (event) => {
      failures = 0;
      onMessage(JSON.parse(event.data));
    };
    socket.onclose = ({ code }) => {
      onLost(code === FOR_GOOD);
      if (code !== FOR_GOOD) setTimeout(open, Math.min(3000, 250 * 2 ** failures++));
    };
  }
  open();
  return (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
}

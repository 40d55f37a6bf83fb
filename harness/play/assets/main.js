// The lobby at /, a room at /room/TOKEN, and a finished game at /game/NUMBER.
async function start() {
  const me = await insist("player", { player: localStorage.player });
  localStorage.player = me.player;
  const view = await viewAt(location.pathname, me);
  byId("help").onclick = () => view.rules() && showGuide(view.rules());
  byId("pieces").onclick = () => {
    localStorage.pieces = otherStyle();
    labelStyleButton();
    view.draw();
  };
}

async function viewAt(path, me) {
  const [, kind, id] = path.split("/");
  if (kind === "room") return enter(id, me.player);
  if (kind === "game") return gameView(me.player, await insist("games/view", { player: me.player, game: Number(id) }));
  return lobby(me, await insist("variant", { variant: savedWish().variant }));
}

// A browser keeps a player's token for one address only, so under another the host looks like a guest.
async function enter(room, player) {
  const design = await insist(`rooms/${room}/design`);
  let { seat, opened_at: home } = await insist(`rooms/${room}/seat`, { player, careful: true });
  if (home) {
    const words = `This room was opened at ${home}, and you are at ${location.host}. If it is your own room, go back there: the free seat is your friend's.`;
    const back = el("a.button", { href: `${location.protocol}//${home}${location.pathname}` }, "It is my room");
    await new Promise((onclick) => showMessage("Take the free seat?", words, back, el("button.primary", { onclick }, "I am the guest")));
    ({ seat } = await insist(`rooms/${room}/seat`, { player }));
  }
  return roomView(room, player, seat, design);
}

const otherStyle = () => (pieceStyle() === "chinese" ? "western" : "chinese");
const labelStyleButton = () => (byId("pieces").textContent = `${capital(otherStyle())} pieces`);

labelStyleButton();
guardAgainstRepeats();
// A page that the Back button brings out of the browser's cache would list games as they were.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
start().catch((error) => {
  const [, kind, id] = location.pathname.split("/");
  const isDamaged = kind === "room" && error.status === 410;
  showMessage("No game here", error.message, el("a.button.primary", { href: "/" }, "New game"), isDamaged && closeButton(id, localStorage.player, "Close the game"));
});

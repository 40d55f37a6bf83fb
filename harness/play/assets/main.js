// The lobby at /, and a room at /room/TOKEN.
async function start() {
  const me = await ask("player", { player: localStorage.player });
  localStorage.player = me.player;
  const room = location.pathname.match(/^\/room\/([^/]+)/)?.[1];
  const view = room
    ? roomView(room, (await ask(`rooms/${room}/seat`, { player: me.player })).seat, await ask(`rooms/${room}/design`))
    : lobby(me, await ask("variant", { variant: DATA.first }));
  byId("help").onclick = () => view.rules() && showGuide(view.rules());
  byId("pieces").onclick = () => {
    localStorage.pieces = otherStyle();
    labelStyleButton();
    view.draw();
  };
}

const otherStyle = () => (pieceStyle() === "chinese" ? "western" : "chinese");
const labelStyleButton = () => (byId("pieces").textContent = `${capital(otherStyle())} pieces`);

labelStyleButton();
start().catch((error) => {
  fill(byId("view"), el("header.title", {}, el("h1", {}, "No game here")), el("p.lede", {}, error.message), el("a.button.primary", { href: "/" }, "New game"));
});

function roomLayout(rules, design, ...children) {
  const layout = el(`div.room.${rules.board}.${design.pockets ? "pockets" : ""}`, {}, children);
  layout.style.setProperty("--aspect", (design.files + 0.72) / (design.ranks + 0.72));
  return layout;
}

const subjectOf = (rules) => el("p.subject", {}, rules.name, rules.flip_rule && ` · ${rules.flip_rule}`);

// A room: the board between its two players, and what may be done now.
function roomView(room, player, seat, design) {
  const [players, caller] = [createPlayers(design), createCaller()];
  const status = el("div.status", { role: "status", tabindex: -1 });
  const actions = el("div.actions");
  const sheet = el("ol.sheet");
  const sheetNote = el("p.note.sheet-note");
  const legalList = el("div.legal");
  const offer = el("div.offer", { role: "alert" });
  let state, field, deadline;
  // Why the player cannot act, when it is the connection's doing.
  let offline = "";
  // The move that has been sent, until the server has taken or refused it.
  let awaiting = null;
  let resigning = false;
  // Why the server has closed the connection, and whether it would take it again.
  let dismissal = {};

  // A game between friends begins, or goes on after a pause, only when both are looking at it.
  const needsGuide = () => design.name === "flip" && !!seat && !localStorage.guided;
  const isReady = () => !!seat && state.waiting && !document.hidden && !byId("guide").open && !needsGuide();
  const { send, open } = connect(room, () => ({ seat, ready: false }), { onMessage, onLost });
  const callRoll = () => isReady() && send({ type: "roll-call" });
  const giveName = () => ownName() !== state.players[state.seat].name && send({ type: "name", name: ownName() });
  const mySide = () => state.players[state.seat]?.side;
  const withFriend = () => state.opponent === "friend";

  function onMessage(message) {
    if (message.type === "emote") return players.showEmote(message);
    if (message.type === "error") {
      [awaiting, dismissal] = [null, message];
      notify(message.error);
      return draw();
    }
    const isUnplayed = awaiting && message.ply === awaiting.ply && message.legal.includes(awaiting.move);
    if (!isUnplayed) awaiting = null;
    else if (offline) send(awaiting);
    const before = state;
    [state, offline] = [message, ""];
    deadline = state.seconds === null ? null : performance.now() + 1000 * state.seconds;
    if (!field) build();
    if (isReady()) send({ type: "ready" });
    draw();
    announce(before);
  }

  function onLost(forGood) {
    offline = forGood ? "Disconnected" : "Reconnecting…";
    deadline = null;
    if (!state) showMessage(offline, forGood ? dismissal.error : "The server keeps the game.");
    draw();
  }

  function play(move) {
    [awaiting, resigning] = [{ type: "move", move, ply: state.ply }, false];
    send(awaiting);
    draw();
  }

  // On a phone the status may lie below the screen.
  function announce(before) {
    const [was, me] = [before, state].map((each) => each?.players[state.seat]);
    const isOutOfSight = status.getBoundingClientRect().bottom > innerHeight;
    caller.call(news(before, state));
    if (was?.offers_draw && !me.offers_draw && !state.ending) notify("Your friend has declined the draw.");
    if (before && state.settled && !before.settled && isOutOfSight) notify(situation(state, mySide(), design).join(". "));
  }

  function build() {
    const { rules } = state;
    field = createField(design, play);
    const emote = ([name, text]) => el("button", { onclick: () => send({ type: "emote", emote: name }) }, text);
    const side = el(
      "aside.side",
      {},
      el("div.card", {}, subjectOf(rules), status, refereeNote(rules), offer, actions),
      withFriend() && !!seat && el("div.emotes", {}, DATA.emotes.map(emote)),
      el("div.card", {}, el("h3", {}, "Moves"), sheet, sheetNote, el("details", {}, el("summary", {}, "Legal moves"), legalList)),
      !!seat && el("div.card", {}, nameField(giveName)),
    );
    fill(byId("view"), roomLayout(rules, design, field.between(players.top, players.bottom), side));
    offerStyles(design);
    if (needsGuide() && state.seconds === null) showGuide({ ...rules, design });
    byId("guide").addEventListener("close", callRoll);
    document.addEventListener("visibilitychange", callRoll);
    if (seat && ownName() && !state.ending) giveName();
  }

  function invitation() {
    const link = el("input", { id: "link", readonly: true, value: location.href, "aria-label": "Room link" });
    async function copy() {
      link.select();
      // The clipboard is there only on loopback and over HTTPS.
      const copied = await navigator.clipboard?.writeText(link.value).then(() => true, () => false);
      notify(copied ? "The link is copied." : "The link is selected, ready to copy.");
    }
    const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    return [link, el("button.primary", { onclick: copy }, "Copy"), notifyButton(draw), local && el("p.note", {}, "This link works on this machine only. For another, start the server with --host and open its address on the network.")];
  }

  function resignation() {
    const confirm = (on) => () => {
      resigning = on;
      draw();
    };
    if (!resigning) return el("button", { onclick: confirm(true) }, "Resign");
    // The harmless answer takes the place of the button that asked.
    return [el("button", { onclick: confirm(false) }, "Play on"), el("button.primary", { onclick: () => send({ type: "resign" }) }, "Yes, resign")];
  }

  function buttons(legal) {
    const acting = !!seat && !offline;
    const offered = state.players[state.seat]?.wants_rematch;
    if (offline === "Disconnected") return dismissal.may_return ? el("button.primary", { onclick: open }, "Come back") : el("a.button.primary", { href: "/" }, "New game");
    const absent = acting && state.waiting && !state.ending && state.players.some(({ present }) => !present);
    if (state.may_cancel) return [(!state.started || absent) && invitation(), acting && closeButton(room, player, "Cancel the room")];
    return [
      absent && invitation(),
      legal.includes("pass") && el("button.primary", { onclick: () => play("pass") }, "Leave it there"),
      acting && !!state.trouble && el("button.primary", { onclick: () => send({ type: "retry" }) }, "Try again"),
      acting && !!state.trouble && closeButton(room, player, "Close with no result"),
      acting && state.may_take_back && el("button", { onclick: () => send({ type: "take-back" }) }, "Go back a turn, for 70% of the score"),
      acting && !state.ending && resignation(),
      acting && withFriend() && !state.ending && !resigning && el("button", { disabled: !state.may_offer_draw, onclick: () => send({ type: "offer-draw" }) }, "Offer a draw"),
      !!state.ending && el("a.button.primary", { href: "/" }, "New game"),
      acting && state.settled && el("button", { disabled: offered, onclick: () => send({ type: "rematch" }) }, offered ? "Rematch offered" : "Rematch"),
      !!state.game && el("a.button", { href: `/game/${state.game}` }, "Review"),
      state.settled && el("a.button", { href: `/api/rooms/${room}/game`, download: "" }, "Download"),
    ];
  }

  function drawOffer() {
    const answer = (accept) => () => send({ type: "answer-draw", accept });
    const isOffered = !offline && !!seat && state.players[1 - state.seat]?.offers_draw;
    const answers = [el("button", { onclick: answer(false) }, "Decline"), el("button.primary", { onclick: answer(true) }, "Accept")];
    refill(offer, isOffered ? [el("b", {}, "Your friend offers a draw."), answers] : [], status);
  }

  function drawSheet() {
    fillSheet(sheet, state);
    sheetNote.textContent = stoodInNote(state);
    sheet.scrollTop = sheet.scrollHeight;
  }

  // Controls that have not changed are left alone, and the focus stays near those that have.
  function refill(holder, children, fallback) {
    const fresh = el("div", {}, children);
    if (fresh.innerHTML === holder.innerHTML) return;
    const hadFocus = holder.contains(document.activeElement);
    holder.replaceChildren(...fresh.childNodes);
    if (hadFocus) (holder.querySelector("button:enabled, a") ?? fallback).focus({ preventScroll: true });
  }

  function draw() {
    if (!state) return;
    const legal = offline || awaiting || state.waiting ? [] : state.legal;
    const lost = [offline, offline === "Disconnected" ? dismissal.error : "The server keeps the game."];
    const [headline, sentence] = offline ? lost : situation(state, mySide(), design);
    if (state.ending) resigning = false;
    field.show(state, legal, mySide() ?? "red", !!awaiting);
    byId("view").classList.toggle("inviting", !state.started);
    players.show(state, deadline);
    drawSheet();
    drawOffer();
    const notes = [state.settled && !offline && ruleNote(state), el("p.warning", {}, timeOutWarning(state)), el("p.note", {}, footnote(state, mySide(), design))];
    fill(status, el("h2", {}, headline), el("p", {}, sentence), notes);
    refill(actions, buttons(legal), status);
    refill(legalList, legal.map((move) => el("button", { onclick: () => play(move) }, move)), legalList.previousSibling);
    caller.setHeadline(headline);
    Object.assign(document.body.dataset, { ply: state.ply, phase: offline ? "offline" : state.ending ? "over" : legal.length ? "move" : "wait" });
  }

  return { draw, rules: () => state && { ...state.rules, design } };
}

// The last choices, unless the server has been started for another game since.
function savedWish() {
  const saved = JSON.parse(localStorage.wish ?? "{}");
  const holds = saved.first === DATA.first && DATA.variants.some(({ name }) => name === saved.variant);
  return { variant: DATA.first, opponent: "computer", side: "red", nodes: 1e4, start: "start", fen: "", ...(holds && saved), first: DATA.first };
}

// Choosing a game. `chosen` is what the server has said of the variant.
function lobby(me, chosen) {
  const budgets = [["100", 100], ["1k", 1e3], ["10k", 1e4], ["100k", 1e5], ["1M", 1e6]].filter(([, nodes]) => nodes <= DATA.max_nodes);
  const wish = savedWish();
  if (!me.levels.includes(wish.level)) wish.level = me.levels.at(-1);
  const endpoints = new Map();
  const fields = el("div.setup");
  const form = el("form.card.setup", { onsubmit: begin }, variantChooser(wish.variant, (variant) => (describing = chooseVariant(variant))), fields);
  const preview = el("aside.preview");
  const problem = el("p.problem", { role: "alert" });
  let describing, fenPosition, fenTimer;
  let opening = false;

  const rules = () => ({ ...chosen, flip_rule: wish.flip_rule ?? chosen.flip_rule });

  function choose(name, value) {
    wish[name] = value;
    localStorage.wish = JSON.stringify(wish);
    problem.textContent = "";
    draw();
    previewFen();
  }

  async function previewFen() {
    const { variant, fen, start } = wish;
    const asked = start === "fen" && fen.trim() && chosen.board !== "flip";
    const answer = asked ? await ask("variant", { variant, fen }).catch((error) => error) : null;
    if (fen !== wish.fen || variant !== wish.variant || start !== wish.start) return;
    fenPosition = answer?.grid ? answer : null;
    if (start === "fen") problem.textContent = answer?.message ? capital(answer.message) : "";
    drawPreview();
  }

  function typeFen(event) {
    wish.fen = event.target.value;
    localStorage.wish = JSON.stringify(wish);
    clearTimeout(fenTimer);
    fenTimer = setTimeout(previewFen, 250);
  }

  // The rest of the form stays as it is until the server has described the variant.
  async function chooseVariant(variant) {
    Object.assign(wish, { variant, start: "start" });
    const described = await ask("variant", { variant }).catch((error) => notify(error.message));
    if (!described || variant !== wish.variant) return;
    chosen = described;
    choose("variant", variant);
  }

  // Each option is [value, label, hint, disabled].
  function segments(name, legend, options, current = wish[name]) {
    const option = ([value, label, hint, disabled = false]) =>
      el(
        "label",
        {},
        el("input", { type: "radio", id: `${name}-${value}`, name, disabled, checked: value === current, onchange: () => choose(name, value) }),
        el("span", {}, label, hint && el("small", {}, hint)),
      );
    return el("fieldset", {}, el("legend", {}, legend), el("div.segments", {}, options.map(option)));
  }

  function menu(name, legend, options) {
    const choices = options.map(([value, label]) => el("option", { value, selected: value === wish[name] }, label));
    return el("label.field", {}, legend, el("select", { id: name, onchange: (event) => choose(name, event.target.value) }, choices));
  }

  function flipFields(computer) {
    const level = ([name, points]) => {
      const open = me.levels.includes(name);
      return [name, capital(name), open ? `${points.toLocaleString("en")} points` : "locked", !open];
    };
    const followUps = [["place", "Stays"], ["step", "May step"], ["strike", "May strike"]];
    return [
      computer && segments("level", "Level: a win unlocks the next", DATA.levels.map(level)),
      segments("flip_rule", "A piece of your own, once placed", followUps, rules().flip_rule),
    ];
  }

  function engineFields(computer) {
    const listed = (endpoints.get(wish.variant) ?? []).map(({ id, moves }) => [String(id), `Endpoint ${id}: ${moves}`]);
    const fen = { id: "fen", value: wish.fen, required: true, maxlength: 600, spellcheck: "false", oninput: typeFen };
    return [
      computer && segments("side", "You play", [["red", "Red", colourOf(chosen.design, "red")], ["black", "Black"]]),
      computer && segments("nodes", "Its budget, in nodes a move", budgets.map(([label, nodes]) => [nodes, label])),
      menu("start", "Start from", [["start", "The usual position"], ["fen", "A FEN…"], ...listed]),
      wish.start === "fen" && el("label.field", {}, "FEN", el("input", fen)),
    ];
  }

  async function fetchEndpoints(variant) {
    endpoints.set(variant, []);
    try {
      endpoints.set(variant, (await ask("endpoints", { variant })).endpoints);
      if (variant === wish.variant && endpoints.get(variant).length) draw();
    } catch (error) {
      endpoints.delete(variant);
      notify(error.message);
    }
  }

  const chosenEndpoint = () => endpoints.get(wish.variant)?.find(({ id }) => String(id) === wish.start);

  function draw() {
    const learned = chosen.opponents.includes("learned") ? [["learned", "The learned player"]] : [];
    if (wish.opponent === "learned" && !learned.length) wish.opponent = "computer";
    const [flip, computer, focused] = [rules().board === "flip", wish.opponent !== "friend", document.activeElement?.id];
    if (!flip && !endpoints.has(chosen.name)) fetchEndpoints(chosen.name);
    fill(
      fields,
      segments("opponent", "Opponent", [["computer", flip ? "A bot" : "The engine"], ...learned, ["friend", "A friend"]]),
      flip ? flipFields(computer) : engineFields(computer),
      !computer && el("p.note", {}, `You get a link to send. Dice decide who plays Red, and a turn lasts ${DATA.turn_seconds} seconds.`),
      problem,
      el("button.primary", { id: "begin" }, computer ? "Play" : "Open a room"),
    );
    if (focused) byId(focused)?.focus();
    drawPreview();
  }

  function drawPreview() {
    const flip = chosen.board === "flip";
    const board = Boards.create(chosen.design, { pieces: pieceStyle(), flipped: !flip && wish.opponent !== "friend" && wish.side === "black" });
    const { grid, pockets, checks } = (wish.start === "fen" && fenPosition) || chosenEndpoint() || chosen;
    board.show(grid, { pool: pockets, checks });
    fill(preview, el("h2", {}, chosen.name), refereeNote(chosen), board.element, flip && faceDown(chosen.face_down), rulesList(rules()));
    offerStyles(chosen.design);
  }

  async function begin(event) {
    event.preventDefault();
    if (opening) return;
    opening = true;
    await describing;
    const { variant, side, nodes } = wish;
    const details =
      rules().board === "flip"
        ? { opponent: wish.level, flip_rule: wish.flip_rule }
        : { opponent: "engine", side, nodes, fen: wish.start === "fen" ? wish.fen : null, endpoint: chosenEndpoint()?.id };
    if (wish.opponent !== "computer") details.opponent = wish.opponent;
    try {
      location.assign(`/room/${(await ask("rooms", { player: me.player, variant, ...details })).room}`);
    } catch (error) {
      problem.textContent = capital(error.message);
      opening = false;
    }
  }

  const bestRow = ({ level, score, turns, rules }) =>
    el("tr", {}, [capital(level), score.toLocaleString("en"), String(turns), rules.replace(/.*\((.*)\)/, "$1")].map((text) => el("td", {}, text)));
  const results = el(
    "div.card.results",
    {},
    el("h3", {}, "Against friends"),
    el("p", { id: "record" }, recordText(me.record)),
    el("h3", {}, "Best results in flip xiangqi"),
    me.best.length ? table(["Level", "Score", "Turns", "Rule"], me.best.map(bestRow)) : el("p", {}, "Beat the easy bot to begin."),
  );
  const resume = ({ room, variant, opponent, started, ply }) =>
    el("li", {}, el("a", { href: `/room/${room}` }, variant), ` · ${opponentName(opponent)} · ${started ? plies(ply) : "waiting for them"}`);
  const unfinished = me.unfinished.length > 0 && el("div.card.unfinished", {}, el("h3", {}, "Your unfinished games"), el("ul", {}, me.unfinished.map(resume)));
  fill(byId("view"), el("header.title", {}, el("h1", {}, "Play a game")), unfinished, el("div.lobby", {}, form, preview, results), finishedGames(me));
  draw();
  previewFen();
  if (location.hash === "#finished") byId("finished")?.scrollIntoView();
  return { draw, rules };
}

// The form that sets up a game. Its controls are made once and never replaced, so no answer from the server can take
// away a choice, a click or the caret.

// The last choices, unless the server has been started for another game since.
function savedWish() {
  const saved = JSON.parse(localStorage.wish ?? "{}");
  const holds = saved.first === DATA.first && DATA.variants.some(({ name }) => name === saved.variant);
  return { variant: DATA.first, opponent: "computer", side: "red", nodes: 1e4, start: null, fen: "", ...(holds && saved), first: DATA.first };
}

// `chosen` is what the server has said of the variant. `onChange` is given what there is to preview.
function createSetup(me, chosen, onChange) {
  const wish = savedWish();
  if (!me.levels.includes(wish.level)) wish.level = me.levels.at(-1);
  const endpoints = new Map();
  let describing, fenPosition, fenTimer;
  let opening = false;

  const isFlip = () => chosen.board === "flip";
  const isEndpoint = (start) => /^\d+$/.test(start);
  const rules = () => ({ ...chosen, flip_rule: wish.flip_rule ?? chosen.flip_rule });
  // A wish that this variant cannot meet is kept, for one that can.
  const opponent = () => (wish.opponent === "learned" && !chosen.opponents.includes("learned") ? "computer" : wish.opponent);
  const start = () => (!wish.start || (wish.start === "shuffled" && !chosen.shuffled) ? (chosen.shuffles ? "shuffled" : "start") : wish.start);

  function choose(changes) {
    localStorage.wish = JSON.stringify(Object.assign(wish, changes));
    problem.textContent = "";
    draw();
    clearTimeout(fenTimer);
    fenTimer = setTimeout(previewFen, "fen" in changes ? 250 : 0);
  }

  async function previewFen() {
    const { variant, fen } = wish;
    if (start() !== "fen" || isFlip()) return;
    const answer = fen.trim() ? await ask("variant", { variant, fen }).catch((error) => error) : null;
    if (fen !== wish.fen || variant !== wish.variant || start() !== "fen") return;
    fenPosition = answer?.grid ? answer : null;
    problem.textContent = answer?.message ? capital(answer.message) : "";
    draw();
  }

  async function chooseVariant(variant, shuffled) {
    choose({ variant, start: shuffled ? "shuffled" : null });
    const described = await insist("variant", { variant }, (error) => notify(error.message)).catch((error) => notify(error.message));
    if (!described || variant !== wish.variant) return;
    [chosen, fenPosition] = [described, null];
    choose({});
  }

  async function fetchEndpoints(variant) {
    endpoints.set(variant, null);
    const answer = await insist("endpoints", { variant }, () => {}).catch((error) => notify(error.message));
    endpoints.set(variant, answer?.endpoints ?? []);
    if (variant !== wish.variant) return;
    if (isEndpoint(wish.start) && !chosenEndpoint()) wish.start = null;
    draw();
  }

  const chosenEndpoint = () => endpoints.get(wish.variant)?.find(({ id }) => String(id) === wish.start);

  // Each option is [value, label, hint, disabled].
  function segments(name, legend, options) {
    const option = ([value, label, hint, disabled = false]) =>
      el("label", {}, el("input", { type: "radio", id: `${name}-${value}`, name, disabled, onchange: () => choose({ [name]: value }) }), el("span", {}, label, hint && el("small", {}, hint)));
    return el("fieldset", {}, el("legend", {}, legend), el("div.segments", {}, options.map(option)));
  }

  function level([name, points]) {
    const open = me.levels.includes(name);
    return [name, capital(name), open ? `${points.toLocaleString("en")} points` : "locked", !open];
  }

  const budgets = [[100, "100"], [1e3, "1k"], [1e4, "10k"], [1e5, "100k"], [1e6, "1M"]].filter(([nodes]) => nodes <= DATA.max_nodes);
  const [shuffle, listed] = [el("option", { value: "shuffled" }, "Shuffled, as in Chess960"), el("optgroup", { label: "Endpoints" })];
  const starts = [el("option", { value: "start" }, "The usual position"), shuffle, el("option", { value: "fen" }, "A FEN…"), listed];
  const menu = el("select", { id: "start", onchange: () => choose({ start: menu.value }) }, starts);
  const fen = el("input", { id: "fen", value: wish.fen, maxlength: 600, spellcheck: "false", oninput: () => choose({ fen: fen.value }) });
  const fields = {
    opponent: segments("opponent", "Opponent", [["computer", ""], ["learned", "The learned player"], ["friend", "A friend"]]),
    level: segments("level", "Level: a win unlocks the next", DATA.levels.map(level)),
    flip_rule: segments("flip_rule", "A piece of your own, once placed", [["place", "Stays"], ["step", "May step"], ["strike", "May strike"]]),
    side: segments("side", "You play", [["red", ""], ["black", ""]]),
    nodes: segments("nodes", "Its budget, in nodes a move", budgets),
    start: el("label.field", {}, "Start from", menu),
    fen: el("label.field", {}, "FEN", fen),
    name: nameField(),
    dice: el("p.note"),
  };
  const [problem, button] = [el("p.problem", { role: "alert" }), el("button.primary", { id: "begin" })];
  const chooser = variantChooser(wish.variant, (...choice) => (describing = chooseVariant(...choice)));
  const element = el("form.card.setup", { onsubmit: begin }, chooser, Object.values(fields), problem, button);
  const radio = (id) => element.querySelector(`#${id}`);
  const write = (holder, text) => holder.textContent !== text && (holder.textContent = text);

  // A saved endpoint stands in the menu before the list has come.
  function drawEndpoints() {
    const found = endpoints.get(wish.variant) ?? (isEndpoint(wish.start) ? [{ id: wish.start, moves: "…" }] : []);
    const options = found.map(({ id, moves }) => el("option", { value: id }, `Endpoint ${id}: ${moves}`));
    if (options.map((option) => option.outerHTML).join("") !== listed.innerHTML) fill(listed, options);
    listed.hidden = !options.length;
  }

  function draw() {
    const [flip, computer, { sides }] = [isFlip(), opponent() !== "friend", chosen.design];
    if (!flip && !endpoints.has(chosen.name)) fetchEndpoints(chosen.name);
    const engine = computer && !flip;
    const shown = { level: computer && flip, flip_rule: flip, side: engine, nodes: engine, start: !flip, fen: !flip && start() === "fen", dice: !computer };
    for (const [name, isShown] of Object.entries(shown)) fields[name].hidden = !isShown;
    const checked = { opponent: opponent(), level: wish.level, flip_rule: rules().flip_rule, side: wish.side, nodes: wish.nodes };
    for (const [name, value] of Object.entries(checked)) Object.assign(radio(`${name}-${value}`) ?? {}, { checked: true });
    const labels = { "opponent-computer": flip ? "A bot" : "The engine", "side-red": sides.red, "side-black": sides.black };
    for (const [id, text] of Object.entries(labels)) write(radio(id).nextSibling, text);
    radio("opponent-learned").parentNode.hidden = !chosen.opponents.includes("learned");
    shuffle.hidden = shuffle.disabled = !chosen.shuffled;
    fen.required = shown.fen;
    drawEndpoints();
    if (menu.value !== start()) menu.value = start();
    write(fields.dice, `You get a link to send. Dice decide who plays ${sides.red}, and a turn lasts ${DATA.turn_seconds} seconds.`);
    write(button, computer ? "Play" : "Open a room");
    const position = { fen: fenPosition, shuffled: chosen.shuffled }[start()] ?? chosenEndpoint() ?? chosen;
    onChange({ rules: rules(), position, flipped: engine && wish.side === "black", isExample: start() === "shuffled" });
  }

  async function begin(event) {
    event.preventDefault();
    if (opening) return;
    opening = true;
    await describing;
    const { variant, side, nodes } = wish;
    const from = { fen: start() === "fen" ? wish.fen : null, endpoint: isEndpoint(start()) ? Number(start()) : null, shuffle: start() === "shuffled" };
    const details = isFlip() ? { opponent: wish.level, flip_rule: wish.flip_rule } : { opponent: "engine", side, nodes, ...from };
    if (opponent() !== "computer") details.opponent = opponent();
    try {
      location.assign(`/room/${(await ask("rooms", { player: me.player, variant, ...details })).room}`);
    } catch (error) {
      problem.textContent = capital(error.message);
      opening = false;
    }
  }

  choose({});
  return { element, draw, rules };
}

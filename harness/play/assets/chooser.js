// The list of variants, with a box that narrows it.
function variantChooser(chosen, onChoose) {
  const GROUPS = { own: "Your stanzas", shipped: "The harness's own", "built-in": "Built into the engine" };
  const list = el("select", { id: "variant", size: 6, "aria-label": "Game", onchange: () => choose(list.value) });
  const search = el("input", { id: "search", type: "search", autocomplete: "off", spellcheck: "false", oninput: narrow, onkeydown: onKey });
  const none = el("small", { role: "status" });

  function choose(name) {
    if (name && name !== chosen) onChoose((chosen = name));
  }

  // What is typed chooses its best match, so that the list and the preview never differ.
  function narrow() {
    const typed = search.value.trim().toLowerCase();
    const found = DATA.variants.filter(({ name }) => name.toLowerCase().includes(typed));
    const names = found.map(({ name }) => name);
    if (typed) choose(names.find((name) => name.toLowerCase() === typed) ?? names.find((name) => name.toLowerCase().startsWith(typed)) ?? names[0]);
    const group = ([source, label]) => {
      const options = found.filter((each) => each.source === source).map(({ name }) => el("option", { value: name, selected: name === chosen }, name));
      return options.length > 0 && el("optgroup", { label }, options);
    };
    fill(list, Object.entries(GROUPS).map(group));
    none.textContent = found.length ? "" : `No game has that in its name, so it is still ${chosen}.`;
  }

  function onKey(event) {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    list.focus();
  }

  search.placeholder = `Search ${plural(DATA.variants.length, "game")}`;
  narrow();
  return el("div.field.chooser", {}, el("label", { for: "search" }, "Game"), search, list, none);
}

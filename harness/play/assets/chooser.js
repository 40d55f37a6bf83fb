// The list of variants, with a box that narrows it. `onChoose` is given a name, and whether its Chess960 form was asked for.

// As on the command line, case, spaces and punctuation do not count, and a variant's other names are known.
const bare = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

// Those with all the words in a name, in any order, and the one that fits best.
function findVariants(typed) {
  const [whole, words] = [bare(typed), typed.split(/\s+/).map(bare)];
  const having = (fits) => DATA.variants.filter(({ name, also }) => [name, ...also].map(bare).some(fits));
  const found = having((name) => words.every((word) => name.includes(word)));
  const best = DATA.variants.find(({ name }) => name === typed) ?? having((name) => name === whole)[0] ?? having((name) => name.startsWith(whole))[0] ?? found[0];
  if (!best && /.960$/.test(whole)) return { ...findVariants(whole.slice(0, -3)), shuffled: true };
  return { found, best: whole && best?.name, shuffled: false };
}

function variantChooser(chosen, onChoose) {
  const GROUPS = { own: "Your stanzas", shipped: "The harness's own", "built-in": "Built into the engine" };
  const list = el("select", { id: "variant", size: 6, "aria-label": "Game", onchange: () => choose(list.value) });
  const search = el("input", { id: "search", type: "search", autocomplete: "off", spellcheck: "false", oninput: narrow, onkeydown: onKey });
  const none = el("small", { role: "status" });
  let isShuffled = false;

  function choose(name, shuffled = isShuffled) {
    if (name && (name !== chosen || shuffled !== isShuffled)) onChoose((chosen = name), (isShuffled = shuffled));
  }

  // What is typed chooses its best match, so that the list and the preview never differ.
  function narrow() {
    const { found, best, shuffled } = findVariants(search.value.trim());
    choose(best, shuffled);
    isShuffled = shuffled;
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

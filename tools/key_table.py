"""Write the manual's table of keys from their declarations: python -m tools.key_table > docs/keys.md"""

from collections.abc import Iterator, Mapping
from typing import Any

from harness.rules.stanza.keys import Key, Sides
from harness.rules.stanza.pieces import CUSTOM, NAMED
from harness.rules.stanza.ruleset import KEYS
from harness.rules.stanza.shorthands import SHORTHANDS
from harness.rules.stanza.values import EVERYWHERE, MAX_FILES, MAX_RANKS, REGION, Scope

_INTRODUCTION = f"""# Stanza keys

Written by `python -m tools.key_table` from the declarations in `harness/rules/stanza/ruleset.py`. The
defaults are those of a stanza with no parent. `harness variants NAME` says what a whole stanza comes to.

A **region** is squares (`d1 e1`), ranks (`*5`), files (`e*`) or `-`. **Pieces** are letters, `*` for all or
`-` for none. A key marked † has a value for each side: add `White` or `Black` to its name. One
marked ‡ may also be written bare, for both.

## Pieces

`rook = r` gives a kind of piece its letter, and `rook = -` removes it. `{CUSTOM[0]} = m:RcpR`, up to
`{CUSTOM[-1]}`, adds one with moves in Betza notation, and `king = k:KN` does the same for the royal king.
`mobilityRegionWhiteRook = *1 *2`, and its like for each side and kind, keeps a piece to a region.

| Betza | Means |
|---|---|
| `W F D N A H C Z G` | A leap of (1,0), (1,1), (2,0), (2,1), (2,2), (3,0), (3,1), (3,2) or (3,3) |
| `L J` | The same as `C` and `Z` |
| `K R B Q` | `WF`, and the riders `WW`, `FF` and both |
| `NN`, `R3` | A rider, and one of limited range |
| `f b l r s v h` | Forward, back, left, right, sideways, vertical, and a half |
| `m c e i` | Move only, capture only, captures en passant, first move only |
| `n p g` | Lame, over a screen like a cannon, or to just behind it like a grasshopper |
"""


def _default(key: Key) -> str:
    def spelled(value: Any) -> str:
        if key.type is REGION:
            ranks = sorted({rank + 1 for _, rank in value})
            return "all" if value == EVERYWHERE else " ".join(f"`*{rank}`" for rank in ranks)
        if isinstance(value, frozenset | tuple | Mapping):
            return " ".join(value)
        plain = key.type.name in ("piece", "pieces")
        return (
            str(value or "") if plain else f"`{key.type.write(value, Scope({}, {}, MAX_FILES, MAX_RANKS))}`"
        )

    values = key.default.values() if key.sides else [key.default]
    return " and ".join(dict.fromkeys(map(spelled, values))).replace("``", "")


def _rows(keys: list[Key]) -> Iterator[str]:
    yield "| Key | Values | Default | Meaning |\n|---|---|---|---|"
    for key in keys:
        mark = {None: "", Sides.APART: " †"}.get(key.sides, " ‡")
        older = f" Also read: {', '.join(f'`{name}`' for name in key.older)}." if key.older else ""
        yield f"| `{key.name}`{mark} | {key.type.name} | {_default(key)} | {key.meaning}{older} |"


def page() -> str:
    keys = [key for key in KEYS.values() if not key.built_in]
    lines = [
        _INTRODUCTION,
        "The named kinds: "
        + ", ".join(f"`{kind}` ({moves or 'no moves'})" for kind, moves in NAMED.items())
        + ".",
        "\n## Rules\n",
        *_rows([key for key in keys if not key.cosmetic]),
        "\n## Shorthands and older keys\n\n| Key | Values | Meaning |\n|---|---|---|",
        *(f"| `{name}` | {each.type.name} | {each.meaning} |" for name, each in SHORTHANDS.items()),
        "\n## Keys that change no rule\n",
        *_rows([key for key in keys if key.cosmetic]),
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page())

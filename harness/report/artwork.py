"""The shapes of the boards and pieces, shared by the SVG files and the pages' script.

A square has a side of 100. Glyphs are centred on the origin, so they need no installed font.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

ASSETS = Path(__file__).parent / "assets"
CREDIT = "Chinese characters traced from LXGW WenKai, copyright 2021-2022 lxgw, SIL Open Font License 1.1."

_CHINESE = dict(zip("KABNRCPkabnrcp", "帥仕相傌俥炮兵將士象馬車砲卒", strict=True))
_WESTERN = {"k": "king", "n": "knight", "r": "rook", "p": "pawn"}
_XIANGQI = {**_WESTERN, "a": "shield", "b": "elephant", "c": "cannon"}
_CHESS = {**_WESTERN, "q": "queen", "b": "bishop"}


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


@cache
def artwork() -> dict[str, Any]:
    """`pieces` has a path for each FEN letter in each set. `lines` is the xiangqi board's ruling."""
    chinese, western = (json.loads(asset(f"glyphs/{name}.json")) for name in ("chinese", "western"))

    def both_sides(names: dict[str, str]) -> dict[str, str]:
        return {case: western[name] for letter, name in names.items() for case in (letter, letter.upper())}

    return {
        "pieces": {
            "chinese": {letter: chinese[character] for letter, character in _CHINESE.items()},
            "western": both_sides(_XIANGQI),
            "chess": both_sides(_CHESS),
        },
        "river": [[x, chinese[each]] for x, each in zip((200, 300, 600, 700), "楚河漢界", strict=True)],
        "lines": _ruling(),
    }


def boards_script() -> str:
    """The script that defines `Boards`, with its artwork. It goes with the asset boards.css."""
    return f"// {CREDIT}\nconst BOARD_ARTWORK = {json.dumps(artwork())};\n{asset('boards.js')}"


def _ruling() -> str:
    """Ranks, files that stop at the river, the palaces, and the ticks where cannons and soldiers start."""
    ranks = [f"M50 {y}H850" for y in range(50, 1000, 100)]
    files = [f"M{x} 50V950" if x in (50, 850) else f"M{x} 50V450m0 100V950" for x in range(50, 900, 100)]
    palaces = [f"M350 {y}l200 200m0-200l-200 200" for y in (50, 750)]
    posts = [(x, y) for y in (250, 750) for x in (150, 750)]
    posts += [(x, y) for y in (350, 650) for x in range(50, 900, 200)]
    ticks = [
        f"M{x + 7 * across} {y + 20 * down}v{-13 * down}h{13 * across}"
        for x, y in posts
        for across in (-1, 1)
        for down in (-1, 1)
        if 50 < x + across < 850
    ]
    return "".join(ranks + files + palaces + ticks)

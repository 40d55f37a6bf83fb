"""The glyphs of the pieces, shared by the SVG files and the pages' script.

A square has a side of 100. Glyphs are centred on the origin, so they need no installed font.
"""

import json
from functools import cache
from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
CREDIT = "Chinese characters traced from LXGW WenKai, copyright 2021-2022 lxgw, SIL Open Font License 1.1."


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


@cache
def glyphs() -> dict[str, str]:
    """The path of each Chinese character, and of each picture by its name."""
    files = (json.loads(asset(f"glyphs/{name}.json")) for name in ("chinese", "western", "walls"))
    return {name: path for file in files for name, path in file.items()}


def boards_script() -> str:
    """The script that defines `Boards`, with its glyphs. It goes with the asset boards.css."""
    return f"// {CREDIT}\nconst GLYPHS = {json.dumps(glyphs())};\n{asset('boards.js')}"

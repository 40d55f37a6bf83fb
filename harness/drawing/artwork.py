"""The glyphs of the pieces, shared by the SVG files and the pages' script.

A square has a side of 100. Glyphs are centred on the origin, so they need no installed font.
"""

import json
from functools import cache
from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
BOARDS_STYLE = ASSETS / "boards.css"
CREDIT = "Chinese characters traced from LXGW WenKai, copyright 2021-2022 lxgw, SIL Open Font License 1.1."


@cache
def glyphs() -> dict[str, str]:
    """The path of each Chinese character, and of each picture by its name."""
    files = (json.loads(path.read_bytes()) for path in sorted(ASSETS.glob("glyphs/*.json")))
    return {name: path for file in files for name, path in file.items()}


def boards_script() -> str:
    """The script that defines `Boards`, with its glyphs. It goes with BOARDS_STYLE."""
    script = (ASSETS / "boards.js").read_text(encoding="utf-8")
    return f"// {CREDIT}\nconst GLYPHS = {json.dumps(glyphs())};\n{script}"

"""The page's files, put together from the viewer's assets and our own."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from harness.drawing.artwork import BOARDS_STYLE, CREDIT, boards_script
from harness.drawing.boards import FlipBoard
from harness.play.limits import ServerLimits
from harness.play.menu import Menu
from harness.play.messages import EMOTES, MAX_NAME_LENGTH
from harness.play.scoring import WIN_SCORES
from harness.report.templating import asset
from harness.rules.flip.board import BOARD, NAMES, SQUARES, targets
from harness.rules.general.geometry import EMPTY, put

ASSETS = Path(__file__).parent / "assets"
SCRIPTS = (
    *("client", "guide", "chooser", "setup", "history", "lobby"),
    *("cursor", "drag", "field", "situation", "players", "sheet", "attention", "room"),
    *("mistakes", "review", "game", "main"),
)
STYLES = ("play.css", "lobby.css", "room.css")

_FIELD = FlipBoard()
#: For the guide: each piece on d2, with its name, its move in words, and what else stands in the picture.
_LESSONS: dict[str, tuple[str, str, dict[str, str]]] = {
    "K": ("General", "One step straight. Lose it and you lose the game.", {}),
    "A": ("Advisor", "One step diagonally.", {}),
    "B": ("Elephant", "Two steps diagonally. Nothing blocks it.", {"e3": "p"}),
    "N": ("Horse", "A knight's leap. Nothing blocks it.", {"e2": "p"}),
    "R": ("Chariot", "Any distance in a straight line.", {"g2": "n"}),
    "C": ("Cannon", "Moves like a chariot, and captures over exactly one piece.", {"f2": "P", "h2": "n"}),
    "P": ("Soldier", "One step sideways, or away from its own colour's edge.", {}),
}


def page_files(menu: Menu, limits: ServerLimits) -> dict[str, tuple[str, str]]:
    """The text and media type of each."""
    data = {
        "first": menu.first,
        "variants": menu.offered(),
        "emotes": list(EMOTES.items()),
        "levels": list(WIN_SCORES.items()),
        "guide": [_lesson(piece) for piece in _LESSONS],
        "max_nodes": limits.nodes,
        "max_name": MAX_NAME_LENGTH,
        "turn_seconds": limits.turn_seconds,
    }
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(_own("page.html.jinja"))
    scripts = ['"use strict";', boards_script(), asset("dom.js"), *(_own(f"{name}.js") for name in SCRIPTS)]
    return {
        "index.html": (template.render(data=data, credit=CREDIT), "text/html"),
        "play.js": ("\n".join(scripts), "text/javascript"),
        "play.css": ("\n".join([asset("page.css"), asset(BOARDS_STYLE), *map(_own, STYLES)]), "text/css"),
        **{name: (_own(name), "image/svg+xml") for name in ("icon.svg", "news.svg")},
    }


def _own(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _lesson(piece: str) -> dict[str, Any]:
    """The referee supplies the moves in the picture."""
    name, words, others = _LESSONS[piece]
    board = EMPTY * len(NAMES)
    for square, letter in {"d2": piece, **others}.items():
        board = put(board, SQUARES[square], letter)
    moves = [f"d2{NAMES[target]}" for target in targets(board, SQUARES["d2"])]
    return {
        "piece": piece,
        "name": name,
        "words": words,
        "grid": "".join(BOARD.rows(board)),
        "moves": list(map(_FIELD.squares, moves)),
    }

"""index.html: one file with its styles, scripts and data, which asks the network for nothing."""

import base64
import hashlib
from collections import Counter
from pathlib import Path

from markupsafe import Markup

from harness.drawing.artwork import BOARDS_STYLE, CREDIT, boards_script
from harness.report.contents import ReportContents
from harness.report.games import game_value
from harness.report.payload import Shelf, payload
from harness.report.runs import ShownRun
from harness.report.templating import asset, environment
from harness.store.specs import Spec

PAGE_FILE = "index.html"
STYLES: tuple[str | Path, ...] = (
    "page.css",
    "charts.css",
    "survey.css",
    BOARDS_STYLE,
    "explorers.css",
    "puzzle.css",
)
SCRIPTS = (
    *("dom", "address", "frames", "stage", "moves", "plot", "walk"),
    *("chain", "tree", "game", "proof", "puzzle", "list", "viewer", "main"),
)
#: The most bars in a histogram of game lengths.
LENGTH_BARS = 30


def page(report: ReportContents, opens_at: str = "") -> str:
    """`opens_at` is the address, such as `Run.link` gives, to show when the page's own has none."""
    templates = environment(autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters.update(lengths=_lengths, game_value=game_value)
    script = "\n".join(['"use strict";', boards_script(), *(asset(f"{name}.js") for name in SCRIPTS)])
    shelf = Shelf()
    return templates.get_template("page.html.jinja").render(
        report=report,
        data=payload(report, opens_at, shelf),
        shelf=shelf,
        style=Markup("\n".join(map(asset, STYLES))),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        credit=CREDIT,
    )


def _lengths(run: ShownRun[Spec]) -> list[tuple[int, int, Counter[str | None]]]:
    """The first and last length of each bar, and the results of its games."""
    longest = max(run.index.lengths)
    # An even width, since in many variants the parity of the length gives the winner.
    width = 2 * (longest // (2 * LENGTH_BARS) + 1)
    bars = [(low, low + width - 1, Counter[str | None]()) for low in range(0, longest + 1, width)]
    for game, length in zip(run.games, run.index.lengths, strict=True):
        bars[length // width][2][game_value(game)] += 1
    return bars

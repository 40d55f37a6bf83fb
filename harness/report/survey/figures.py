"""What each figure of a survey is called, and how it is written with its interval."""

from collections.abc import Callable
from typing import NamedTuple

from harness.analysis.statistics import Estimate

Spelling = Callable[[float], str]
PERCENT, WHOLE, TENTHS, SIGNED = "{:z.0%}".format, "{:.0f}".format, "{:z.1f}".format, "{:+z.0f}".format

THIN_NOTE = (
    "In brackets are 95% intervals. "
    "A figure with ? has too few games behind it, and ... is an end that they do not bound."
)


class FigureStyle(NamedTuple):
    label: str
    spell: Spelling
    #: The run that it comes from.
    part: str = "equal"


#: By key.
FIGURES = {
    "weaker_side_wins": FigureStyle("Weaker side wins", PERCENT),
    "red_score": FigureStyle("{red} score", PERCENT),
    "draw_rate": FigureStyle("Draws", PERCENT),
    "plies": FigureStyle("Plies", WHOLE),
    "skill": FigureStyle("Elo for 10x nodes", SIGNED, "skill"),
    "red_score_low": FigureStyle("{red} score at {low}", PERCENT, "equal-low"),
    "draw_rate_low": FigureStyle("Draws at {low}", PERCENT, "equal-low"),
    "branching": FigureStyle("Legal moves", TENTHS),
    "forced_share": FigureStyle("Forced moves", PERCENT),
    "decided_at": FigureStyle("Winner known at", PERCENT),
    "comebacks": FigureStyle("Lead changes", TENTHS),
}


def _points(share: float) -> str:
    return f"{100 * share:+z.0f}"


#: By measure.
EFFECTS = {
    "red_score": FigureStyle("{red} score", _points),
    "draw_rate": FigureStyle("Draws", _points),
    "plies": FigureStyle("Plies", SIGNED),
    "skill_score": FigureStyle("Score of 10x nodes", _points),
}
EFFECT_WORDS = {
    "red_score": "{red} score",
    "draw_rate": "the share of draws",
    "plies": "the length",
    "skill_score": "the reward for skill",
}


def interval_text(estimate: Estimate, spell: Spelling) -> str:
    low, high = ("..." if each is None else spell(each).rstrip("%") for each in (estimate.low, estimate.high))
    return f"({low} to {high})"


def estimate_text(estimate: Estimate, spell: Spelling) -> str:
    return f"{spell(estimate.value)} {interval_text(estimate, spell)}"

"""Crosstables, and the verdict on a game of chance."""

from pathlib import Path
from random import Random

import pytest

from harness import load_variant
from harness.analysis.pairs import DRAW, LOSS, WIN
from harness.report.games import GameIndex
from harness.report.runs import Run
from harness.report.skill import skill_headline
from harness.report.tournaments import tournaments
from tests.analysis.games import game_of
from tests.cli import run, run_json, write

PLAN = """
variant: flipxiangqi
steps:
  - tournament: {players: [random, easy], games: 2, flip_rule: strike, turn_limit: 6}
  - tournament: {players: [random, easy], games: 2, flip_rule: strike, turn_limit: 6, flip_bonus: 0}
  - report
"""


def match(a, b, wins=1, losses=0, **settings):
    points = [WIN] * wins + [LOSS] * losses + [DRAW] * 7
    Random(1).shuffle(points)
    games = [game_of(number, each) for number, each in enumerate(points)]
    variant = load_variant("flipxiangqi")
    return Run(f"{a}-{b}", variant, "match", games, GameIndex(), match={"a": a, "b": b}, settings=settings)


def test_a_crosstable_is_square_and_goes_by_level():
    [table] = tournaments([match("easy", "hard", 2, 9), match("normal", "easy"), match("hard", "normal")])
    assert table.players == ["easy", "normal", "hard"]
    assert [table.score("hard", name) for name in table.players] == [(9, 2, 7), (1, 0, 7), None]


def test_a_ladder_or_a_repeated_pairing_has_no_crosstable():
    assert tournaments([match("b", "a"), match("c", "b"), match("d", "c")]) == []
    assert tournaments([match("b", "a"), match("a", "b"), match("a", "a")]) == []


@pytest.mark.parametrize(
    ("wins", "losses", "headline"),
    [
        (36, 2, "Skill decides"),
        (30, 10, "Skill counts"),
        (103, 96, "Skill counts for little"),
        (2, 0, "Too few decided games to tell whether skill counts"),
        (0, 0, "Too few decided games to tell whether skill counts"),
    ],
)
def test_the_verdict_follows_the_interval(wins, losses, headline):
    [table] = tournaments([match("hard", "easy", wins, losses), match("easy", "easy"), match("hard", "hard")])
    assert skill_headline(table) == headline


def test_a_study_has_a_crosstable_for_each_bonus_in_turns_and_under_its_own_rules():
    run("study", write("plan.yaml", PLAN), "--jobs", 1, "--out", "out")
    assert run_json("report", "out")["verdicts"][0]["headline"].startswith("Too few decided games")
    text, page = Path("out/report.md").read_text(), Path("out/index.html").read_text()
    assert text.index("### Crosstable, flip bonus 5") < text.index("### Crosstable, flip bonus 0")
    assert text.count("| | random | easy |") == page.count('class="crosstable"') == 2
    assert "| Turns | Flips | First mover's share |" in text
    assert "captures included. Capturing the general wins, and it is a draw after turn 6." in text
    assert "plies:" not in page.partition("<script")[0]

"""Crosstables, and the verdict on a game of chance."""

from pathlib import Path
from random import Random

import pytest

from harness import load_variant
from harness.analysis.pairs import DRAW, LOSS, WIN
from harness.analysis.run import Run
from harness.analysis.tournament import round_robins
from harness.report.skill import luck, skill_headline
from harness.report.text.crosstable import counts
from harness.store.specs import MatchSpec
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
    spec = MatchSpec(a, b, 0, 0, None, variant=load_variant("chess"), **settings)
    return Run(Path(), spec, games)


def test_a_crosstable_is_square_and_goes_by_level():
    [table] = round_robins([match("easy", "hard", 2, 9), match("normal", "easy"), match("hard", "normal")])
    assert table.players == ["easy", "normal", "hard"]
    assert [counts(table.result("hard", name)) for name in table.players] == ["9-2-7", "1-0-7", ""]


def test_pairings_that_luck_decides_alike_are_not_passed_off_as_separate_samples():
    [table] = round_robins(
        [match(a, b, 10, 10) for a, b in (("easy", "hard"), ("easy", "easy"), ("hard", "hard"))]
    )
    assert table.same_winner == (20, 27)
    assert "no separate samples" in luck(table)
    [table] = round_robins([match("easy", "hard", 10, 10), match("easy", "easy", 0), match("hard", "hard")])
    assert table.same_winner == (0, 7)
    assert "no separate samples" not in luck(table)


def test_a_ladder_or_a_repeated_pairing_has_no_crosstable():
    assert round_robins([match("b", "a"), match("c", "b"), match("d", "c")]) == []
    assert round_robins([match("b", "a"), match("a", "b"), match("a", "a")]) == []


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
    [table] = round_robins(
        [match("hard", "easy", wins, losses), match("easy", "easy"), match("hard", "hard")]
    )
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

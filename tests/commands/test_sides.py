"""Text calls the sides what the game calls them, and JSON calls them red and black."""

import re

import pytest

from harness import Game, load_variant
from harness.rules.catalog import Catalog
from harness.rules.descriptions import in_words
from tests.cli import refused, run, run_json

pytestmark = pytest.mark.usefixtures("shared_engines")

MATE_IN_ONE = "k7/8/1K6/8/8/8/8/7R w"


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("chess", "White", "Black"),
        ("shako", "White", "Black"),
        ("dobutsu", "Sente", "Gote"),
        ("antixiangqi", "Red", "Black"),
        ("flipxiangqi", "Red", "Black"),
        ("janggi", "Cho", "Han"),
    ],
)
def test_the_pieces_tell_the_names(name, first, second):
    assert list(map(load_variant(name).sides.__getitem__, ("red", "black"))) == [first, second]


def test_rules_in_words_use_no_other_games_names():
    for variant in map(load_variant, Catalog({}).names()):
        found = re.findall(r"\b(?:Red|White|Black|Sente|Gote|Cho|Han)\b", str(in_words(variant)))
        assert set(found) <= {variant.sides.red, variant.sides.black}, variant


def test_no_command_says_red_of_chess():
    match = run(
        "match", "random", "engine:50", "--variant", "gardner", "--games", 2, "--jobs", 1, "--out", "m"
    )
    analysis = run("analyse", MATE_IN_ONE, "--variant", "chess", "--nodes", 10, "--budget", 0)
    for result in (match, analysis, run("replay", "m")):
        assert "White" in result.stdout and not re.search(r"\bRed\b", result.stdout)
    game = Game("chess", MATE_IN_ONE)
    game.push("h1h8")
    assert (str(game.outcome()), game.outcome().winner) == ("White wins (checkmate)", "red")


def test_options_take_the_games_names():
    command = ("prove", "--variant", "chess", "--fen", MATE_IN_ONE, "--memory", "1M", "--jobs", 1)
    by_name = run_json(*command, "--attacker", "White")
    assert by_name == run_json(*command, "--attacker", "red") and by_name["outcomes"][0]["attacker"] == "red"
    assert "Write White or Black" in refused(*command, "--attacker", "sente")

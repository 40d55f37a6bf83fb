"""`info` lines, with their fields in any order."""

from itertools import permutations

import pytest

from harness.engine.info import Info, parse_info
from harness.engine.replies import Search, read_candidates, read_search


def test_every_order_gives_the_same():
    fields = ["depth 7", "seldepth 9", "score mate -3 upperbound", "wdl 1 2 3", "multipv 2", "pv e7e8q P@e4"]
    found = {
        parse_info(f"info {' '.join(order)} string depth 1 score cp 0") for order in permutations(fields)
    }
    assert found == {Info("mate -3", 7, True, 2, ("e7e8q", "P@e4"))}


@pytest.mark.parametrize(
    "line",
    [
        "info depth 3 string score cp 5",
        "info string score cp 5",
        "info score cp",
        "info score cp x",
        "score cp 5",
    ],
)
def test_a_line_without_a_score(line):
    assert parse_info(line) is None


def test_a_search_keeps_the_best_lines_last_exact_score():
    lines = [
        "info score cp +12 pv a1a2 b1b2 depth 4 multipv 1 string no lowerbound",
        "info score cp -80 depth 4 pv a1a3 multipv 2",
        "info score lowerbound cp 40 depth 5",
        "bestmove a1a2",
    ]
    search = read_search(iter(lines))
    assert (search, search.line, search.last_score) == (Search("a1a2", "cp 12", 4), ("a1a2", "b1b2"), "cp 40")
    assert read_candidates(iter(lines)) == {"a1a2": "cp 12", "a1a3": "cp -80"}


def test_a_score_needs_no_depth():
    assert read_search(iter(["info score cp 3", "bestmove a1a2"])) == Search("a1a2", "cp 3", None)

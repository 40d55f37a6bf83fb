"""Questions to the real engine."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from harness.engine.replies import read_search
from harness.engine.uci import Search
from harness.errors import InputError
from harness.rules.lines import Line

CHARIOTS = "3k5/r8/9/9/9/9/9/9/8R/5K3 w - - 0 1"


def test_view_gives_the_board_and_the_moves(engine, start):
    view = engine.view(start)
    assert engine.name.startswith("Fairy-Stockfish")
    assert (view.fen, view.moves, view.doubled) == (start.fen, {"b3b10", "h3h10"}, set())


def test_perft_is_divided_by_first_move(engine, start):
    assert engine.perft(start, 6) == {"b3b10": 1939, "h3h10": 1939}


def test_a_search_does_not_depend_on_earlier_ones_or_on_the_thread(engine, start):
    first = engine.search(start, 5000)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(engine.search, start, 5000).result() == first


def test_the_hash_is_kept_on_request_until_a_new_game(engine, start):
    first = engine.search(start, 5000)
    assert engine.search(start, 5000, keep_hash=True) != first
    engine.new_game()
    assert engine.search(start, 5000, keep_hash=True) == first


def test_a_search_can_be_held_to_one_move(engine, start):
    assert [engine.search(start, 100, only=move).move for move in ("b3b10", "h3h10")] == ["b3b10", "h3h10"]


def test_a_forced_win_is_scored_as_mate(engine):
    assert engine.search(Line(CHARIOTS), 100_000).score.startswith("mate ")


def test_a_finished_game_has_no_move_and_no_score(engine):
    finished = Line("3k5/9/9/9/9/9/9/9/9/9 w - - 0 1")
    assert engine.search(finished, 100) == Search(None, None, None)
    assert engine.perft(finished, 2) == {}


@pytest.mark.parametrize("count", [0, -1, 10**30, 1.5])
def test_a_count_that_would_mean_no_limit_is_refused(engine, start, count):
    with pytest.raises(InputError, match="node budget"):
        engine.search(start, count)
    with pytest.raises(InputError, match="perft depth"):
        engine.perft(start, count)


def test_text_that_is_not_one_command_is_refused(engine, start):
    for line in (Line(f"{start.fen}\nquit"), replace(start, moves=("b3b10\nquit",))):
        with pytest.raises(InputError, match="Cannot send"):
            engine.view(line)
    with pytest.raises(InputError, match="not a move"):
        engine.search(start, 1, only="b3b10 infinite")
    assert engine.view(start).fen == start.fen


def test_the_last_exact_score_counts():
    lines = [
        "info depth 3 seldepth 3 multipv 1 score cp 5 nodes 9 pv a1a2",
        "info depth 4 seldepth 5 multipv 1 score mate -3 upperbound nodes 20 pv a1a3",
        "info depth 5 currmove a1a2 currmovenumber 1",
        "info string depth 9 score cp 1",
        "bestmove a1a3 ponder a10a9",
    ]
    search = read_search(iter(lines))
    assert (search, search.last_score, search.last_depth) == (Search("a1a3", "cp 5", 3), "mate -3", 4)

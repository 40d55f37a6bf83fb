"""`harness book`, and the positions of a run as EPD."""

import json
from itertools import permutations
from pathlib import Path

import chess
import chess.pgn
import pytest

from harness import Game, load_variant
from harness.engine.replies import centipawns
from harness.engine.spec import EngineSpec
from harness.players.processes import running_engine
from harness.rules import Line
from tests.cli import ROOT, journal, refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

RELEASED = ROOT / "tests/released/49c4b11/runs"
QUICK = ("--nodes", 300, "--jobs", 1)
CHESS = ("--variant", "chess", "--plies", 4, *QUICK)
#: Stones on four squares, where three in a row cannot be.
ROW = "[row:tictactoe]\nmaxRank = 2\nmaxFile = 2\nstartFen = 2/2[PPpp] w - - 0 1\n"


def boards(path):
    return [chess.Board(line) for line in Path(path).read_text().splitlines()]


def test_both_formats_hold_the_same_level_openings_and_a_match_reads_them():
    result = run_json("book", *CHESS, "--count", 5, "--out", "book.epd")
    run("book", *CHESS, "--count", 5, "--out", "book.PGN")
    with Path("book.PGN").open() as file:
        ends = [game.end().board() for game in iter(lambda: chess.pgn.read_game(file), None)]
    assert [end.epd() for end in ends] == [board.epd() for board in boards("book.epd")]
    assert len({end.epd() for end in ends}) == 5 and {end.ply() for end in ends} == {4}
    assert all(abs(each["score"]) <= 50 for each in result["openings"])
    for book in ("book.epd", "book.PGN"):
        match = run_json("match", "random", "random", "--variant", "chess", "--openings", book, "--games", 2)
        first = journal(match["folder"])[0]
        assert [first["start"], first["opening"]] in (
            [result["openings"][0]["fen"], []],
            [chess.STARTING_FEN, result["openings"][0]["moves"]],
        )


@pytest.mark.parametrize(("tilt", "plies", "leader"), [(200, 5, "White"), (-200, 4, "Black")])
def test_a_tilted_book_favours_the_side_that_it_names(tilt, plies, leader):
    options = (
        "--variant",
        "chess",
        "--plies",
        plies,
        "--count",
        3,
        "--tilt",
        tilt,
        "--nodes",
        "3k",
        "--jobs",
        1,
    )
    assert f"a lead of 200 for {leader}" in run("book", *options, "--out", "book.epd").stdout
    engine = running_engine(EngineSpec(), load_variant("chess"))
    for board in boards("book.epd"):
        score = centipawns(engine.search(Line(board.fen()), 10_000).score)
        assert 0.25 < (score if board.turn == chess.WHITE else -score) / tilt < 2.5


def test_transpositions_count_once_and_a_short_book_is_kept_but_fails():
    write("row.ini", (ROOT / "examples/tictactoe.ini").read_text() + ROW)
    options = "--variant", "row", "--ini", "row.ini", "--plies", 3, "--margin", 10_000, *QUICK
    assert "found 12 of 50 openings" in refused("book", *options, "--count", 50, "--out", "book.epd")
    # Of the 24 lines, each two differ only in the order of the first player's stones.
    assert len(Path("book.epd").read_text().splitlines()) == len(list(permutations(range(4), 3))) // 2


@pytest.mark.slow
def test_a_book_grows_and_is_the_same_on_any_number_of_workers():
    first = run_json("book", *CHESS, "--count", 2)
    journal_file = Path(first["folder"], "openings.jsonl")
    journal_file.write_text(journal_file.read_text() + '{"walk":7,"mov')
    grown = run_json("book", *CHESS, "--count", 5)
    assert grown["folder"] == first["folder"] and grown["openings"][:2] == first["openings"]
    assert run_json("book", *CHESS, "--count", 5, "--fresh", "--jobs", 2)["openings"] == grown["openings"]
    assert run("export", grown["folder"], "--format", "epd").stdout == Path(grown["file"]).read_text()
    journal_file.write_text(
        json.dumps({"walk": 0, "start": chess.STARTING_FEN, "moves": ["e2e5"], "score": 0})
    )
    assert "openings.jsonl: the opening of walk 0: e2e5 is illegal" in refused("book", *CHESS)


def test_a_book_for_chess960_has_shuffled_starts():
    options = "--variant", "fischerandom", "--plies", 2, "--count", 3, *QUICK
    openings = run_json("book", *options, "--out", "book.pgn")["openings"]
    assert len({each["start"] for each in openings}) == 3
    assert [game["fen"] for game in run_json("replay", "book.pgn")["games"]] == [
        each["fen"] for each in openings
    ]


def test_bad_options_are_refused_before_any_work():
    assert "must end in .epd or .pgn" in refused("book", *CHESS, "--out", "book.txt")
    assert "whole number of centipawns" in refused("book", *CHESS, "--tilt", "1.5")
    assert "game of chance" in refused("book", "--variant", "flipxiangqi")
    assert not list(Path().iterdir())


def test_the_positions_of_games_are_written_once_each():
    write("games.pgn", "1. e3 e6 2. d3 d6 *\n\n1. d3 d6 2. e3 e6 3. a3 *\n")
    run("export", "games.pgn", "--out", "all.epd")
    assert len(boards("all.epd")) == 1 + 2 * 3 + 1 + 1
    run("export", "games.pgn", "--ply", 4, "--out", "fourth.epd")
    assert [board.ply() for board in boards("fourth.epd")] == [4]
    assert "no position" in refused("export", "games.pgn", "--ply", 9, "--format", "epd")
    write("two.pgn", '1. e4 *\n\n[Variant "atomic"]\n\n1. e4 *\n')
    assert "here are atomic, chess" in refused("export", "two.pgn", "--format", "epd")


def test_the_positions_of_a_search_for_proofs():
    (folder,) = RELEASED.glob("prove-*")
    fens = run("export", folder, "--format", "epd").stdout.splitlines()
    assert len(fens) == len(journal(folder, "outcomes.jsonl")) == 2
    assert all(Game("antixiangqi", fen).fen() != Game("antixiangqi").fen() for fen in fens)


@pytest.mark.slow
def test_a_match_in_a_plan_plays_from_the_book_before_it():
    steps = "- book: {count: 2, plies: 2, nodes: 300}\n- match: {a: 'engine:50', b: 'engine:60', games: 4}"
    write("plan.yaml", f"variant: gardner\nsteps:\n{steps}")
    book, match = run_json("study", "plan.yaml", "--jobs", 1)["steps"][1:]
    assert [game["start"] for game in journal(match["folder"])[::2]] == [
        each["fen"] for each in book["openings"]
    ]

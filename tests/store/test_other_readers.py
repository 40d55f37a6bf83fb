"""Other software reads what we export."""

import io
import json
import shutil
import subprocess
from pathlib import Path

import chess.pgn
import pytest

from harness import load_variant
from harness.rules.general.orthodox import ORTHODOX_GAMES
from tests.cli import journal, run, write
from tests.sweeps import sampled

TERMINATIONS = {"normal", "unterminated", "time forfeit", "adjudication"}
OTHERS = (
    "xiangqi antixiangqi losersxiangqi janggi shogi minishogi makruk sittuyin "
    "capablanca seirawan grand fischerandom"
)


def exported(name):
    """The moves of some random games, each with its PGN."""
    run("match", "random", "random", "--variant", name, "--games", 4, "--jobs", 1, "--out", name)
    return [(game["moves"], run("export", name, "--game", game["id"]).stdout) for game in journal(name)]


@pytest.mark.parametrize("name", sampled([*ORTHODOX_GAMES, "fischerandom"], 5))
def test_python_chess(name):
    for moves, text in exported(name):
        game = chess.pgn.read_game(io.StringIO(text))
        assert (game.errors, [move.uci() for move in game.mainline_moves()]) == ([], moves)
        assert game.headers["Termination"] in TERMINATIONS
        assert game.headers.get("Variant") == (None if name == "chess" else name)


def test_ffish():
    if (
        not shutil.which("node")
        or subprocess.run(["node", "-e", "require.resolve('ffish')"], capture_output=True).returncode
    ):
        pytest.skip("needs node, and the npm package ffish on NODE_PATH")
    names = [*ORTHODOX_GAMES, *OTHERS.split()]
    games = [(name, *game) for name in names for game in exported(name)]
    files = [write(f"{number}.pgn", text) for number, (*_, text) in enumerate(games)]
    ini = write("all.ini", "".join(load_variant(name).stanza for name in names))
    script = Path(__file__).with_name("read_with_ffish.js")
    read = json.loads(subprocess.run(["node", script, ini, *files], capture_output=True, check=True).stdout)
    assert [
        name for (name, moves, _), theirs in zip(games, read, strict=True) if theirs.split() != moves
    ] == []

"""What a release wrote, and the commands that made it.

To pin a release, run this file with that release's code on the path, in a new folder named for its commit.
"""

import hashlib
import json
import subprocess
import sys
from pathlib import Path
from random import Random

from harness import Game, load_variant
from harness.players.player import RandomPlayer

INPUTS = Path(__file__).parent / "inputs"
MINE = ("--ini", INPUTS / "mine.ini")
KIN = ("--ini", INPUTS / "kin.ini")
STALLS = INPUTS / "stalls.txt"
SHIPPED = [
    "plain",
    "anti",
    "codrus",
    "losers",
    "free",
    "horde",
    "river",
    "suicide",
    "norepeat",
    "perpetual",
    "atomic",
]
STANZAS = [f"{name}xiangqi" for name in SHIPPED] + ["chariots", "untidy"]
RUNS = [
    ("sweep", "--nodes", "1k", "--only", "2,3,82"),
    ("sweep", "--nodes", "1k", "--only", "0,74", "--variant", "chariots", *MINE),
    ("sweep", "--nodes", "1k", "--variant", "xiangqi", "--openings", STALLS),
    ("selfplay", "--nodes", "300,400", "--variant", "losersxiangqi"),
    ("match", "engine:600", "engine:300", "--games", "4"),
    ("match", "engine:500", "random", "--games", "2", "--opening-plies", "4", "--variant", "crazyhouse"),
    ("match", "random", "random", "--games", "4", "--stall", "fewer-pieces", "--seed", "7"),
    ("match", "random", "random", "--games", "2", "--variant", "flipxiangqi", "--flip-rule", "strike"),
    ("prove", "--only", "81,82", "--budget", "200k"),
]
#: What 49c4b11 could do besides. Its children of chess played on without the material to win.
LATER_RUNS = [
    *(
        ("match", "random", "random", "--games", "4", "--variant", name, *KIN)
        for name in ("mychess", "my3check", "myatomic", "myrace", "fischerandom", "chess", "shogi")
    ),
    ("match", "engine:400", "engine:200", "--games", "4", "--variant", "atomic"),
    ("match", "engine:300", "engine:200", "--games", "2", "--draw", "movenumber=5,movecount=3,score=30"),
    ("match", "engine:depth=2,name=a", "engine:depth=1,name=b", "--games", "2", "--variant", "chess"),
    ("match", "engine:300", "engine:200", "--games", "2", "--variant", "xiangqi", "--openings", STALLS),
    ("sweep", "--nodes", "1k", "--only", "2,3"),
    ("prove", "--only", "2,3", "--budget", "200k"),
]


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def seeded_games(variant):
    """A random player draws from a list of moves, so the order of that list is pinned too."""
    rng, games = Random(variant.name), []
    for _ in range(10):
        game = Game(variant)
        while not game.outcome():
            game.push(RandomPlayer().choose(game, rng)[0])
        # The releases called the first player Red in every game.
        games.append(
            [game.moves, game.fen(), game.legal_moves(), str(game.outcome()).replace("White", "Red")]
        )
    return digest(games)


def pins(run_json):
    variants = [load_variant(name, INPUTS / "mine.ini") for name in (*STANZAS, "chess", "atomic", "horde")]
    chains = ("antixiangqi", "codrusxiangqi", "losersxiangqi", "freexiangqi", "chariots", "untidy")
    return {
        "stanzas": {variant.name: variant.stanza for variant in variants},
        "games": {variant.name: seeded_games(variant) for variant in variants},
        "endpoints": {
            name: digest(run_json("endpoints", "--variant", name, *MINE)["endpoints"]) for name in chains
        },
    }


def _run_json(*arguments):
    command = [sys.executable, "-m", "harness", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


#: By release: its runs, and the numbers of those that it also exported.
RELEASES = {"5f2670b": (RUNS, (1, 2, 5)), "49c4b11": (LATER_RUNS, (0, 1, 7))}

if __name__ == "__main__":
    runs, exported = RELEASES[Path.cwd().name]
    folders = [_run_json(*arguments, "--jobs", "1")["folder"] for arguments in runs]
    for number in exported:
        _run_json("export", folders[number], "--out", f"{Path(folders[number]).name}.pgn")
    Path("pins.json").write_text(json.dumps({**pins(_run_json), "folders": folders}, indent=1) + "\n")

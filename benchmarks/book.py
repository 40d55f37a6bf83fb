"""The start of a match from a book of 20,000 lines, beside one from none: python -m benchmarks.book"""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.common import best_time, harness, report
from harness import Game
from harness.notation.moves import movetext
from harness.rules.sampling import play_randomly

LINES, DIFFERENT, PLIES = 20_000, 1000, 16
MATCH = ("match", "engine:1k", "engine:1k", "--variant", "chess", "--games", 2, "--jobs", 1, "--fresh")


def seconds(folder: Path, *options: object) -> float:
    return best_time(lambda: harness(*MATCH, "--out", folder / "run", *options))


if __name__ == "__main__":
    played = (play_randomly(Game("chess"), Random(seed), PLIES) for seed in range(DIFFERENT))
    games = [game for game in played if not game.outcome()]
    books = {
        "book.epd": [f"{game.fen()}\n" for game in games],
        "book.pgn": [f'[Event "?"]\n\n{movetext(game)} *\n\n' for game in games],
    }
    with TemporaryDirectory() as name:
        folder, met = Path(name), []
        # One entry, so that every match plays the same two games.
        (folder / "one.epd").write_text(books["book.epd"][0])
        alone = seconds(folder, "--openings", folder / "one.epd")
        for file, entries in books.items():
            (folder / file).write_text("".join(entries[n % len(entries)] for n in range(LINES)))
            more = seconds(folder, "--openings", folder / file) - alone
            print(f"{file}: run.json has {(folder / 'run/run.json').stat().st_size:,} bytes")
            met.append(report(f"seconds more than {alone:.2f}, with {file}", more, at_most=1))
    sys.exit(not all(met))

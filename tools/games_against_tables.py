"""How the sweeps' games from open endpoints ended, against the first stored table that each reached.

python -m tools.games_against_tables RUN...
"""

import sys
from pathlib import Path

from harness.report.text.layout import table
from harness.report.text.solutions import exact_text
from harness.rules import DRAW
from harness.search.exact.history import by_stored_tables
from harness.search.exact.materials import materials_of
from harness.store.replay import replay
from harness.store.tables import find_tables
from tools.reached_endings import open_games


def main(paths: list[Path]) -> None:
    rows, games = [], open_games(paths)
    for run, game in games:
        stored, materials = find_tables(run.variant), materials_of(run.variant)
        for state in replay(game, run.variant).states[:-1]:
            if (exact := by_stored_tables(run.variant, stored, state)).value:
                ending, result = materials.name(materials.on_the_board(state)), game.winner or DRAW
                mark = "" if result == exact.value else "differs"
                value = exact_text(exact.value, exact.plies)
                rows.append(
                    [game.id, run.folder.name, state.ply, ending, value, exact_text(result, None), mark]
                )
                break
    print(table(["Endpoint", "Run", "Ply", "Ending", "Table", "Game", ""], sorted(rows)))
    differing = sum(bool(row[-1]) for row in rows)
    print(f"\n{len(rows)} of {len(games)} games reach a table, and {differing} of those end otherwise.")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))

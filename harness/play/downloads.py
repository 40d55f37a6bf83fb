"""A finished game as a file that carries its own rules, so that `harness replay FILE` needs no option.

Each function gives the file's suffix and its text.
"""

import json

from harness.game import Game
from harness.store.exported import as_pgn
from harness.store.header import FORMAT, variant_to_json
from harness.store.records import GameRecord


def pgn_file(record: GameRecord, game: Game) -> tuple[str, str]:
    return "pgn", as_pgn([(record, game)])


def json_file(record: GameRecord, game: Game) -> tuple[str, str]:
    """PGN has no way to write flip xiangqi."""
    stored = {"format": FORMAT, "variant": variant_to_json(game.variant), **record.to_json()}
    return "json", json.dumps(stored) + "\n"

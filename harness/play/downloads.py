"""A finished game as a file that carries its own rules, so that `harness replay FILE` needs no option."""

import json

from harness.play.room import Room
from harness.store.exported import as_pgn
from harness.store.header import FORMAT, variant_to_json


def game_file(room: Room) -> tuple[str, str]:
    """Its suffix and its text. PGN has no way to write flip xiangqi."""
    record, variant = room.record(), room.game.variant
    if variant.is_flip:
        stored = {"format": FORMAT, "variant": variant_to_json(variant), **record.to_json()}
        return "json", json.dumps(stored) + "\n"
    return "pgn", as_pgn([(record, room.game)])

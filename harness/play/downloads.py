"""A finished game as a file that carries its own rules, so that `replay` needs no option."""

import re
import time

from msgspec import structs

from harness.play.room import Room
from harness.play.room_fields import FRIEND


def game_file(room: Room, ended: float) -> tuple[str, str]:
    """Its name and its text. A person who has given no name is called by their part in the room."""
    date, record = time.localtime(ended), room.record()
    parts = ("Host", "Guest") if room.opponent == FRIEND else ("Player",)
    people = {str(seat.side): seat.name or part for seat, part in zip(room.seats, parts, strict=True)}
    tags = ("Event", "Playtest"), ("Date", time.strftime("%Y.%m.%d", date))
    suffix, text = room.mode.download(structs.replace(record, tags=tags), room.game, record.players | people)
    stem = re.sub(r"[^A-Za-z0-9-]", "_", room.game.variant.slug)
    return f"{stem}-{time.strftime('%Y%m%d-%H%M%S', date)}.{suffix}", text

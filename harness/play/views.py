"""Everything that a browser is told of a variant or a room. Of a face-down pool, that is its size."""

from functools import lru_cache
from typing import Any

from harness.play.modes import mode_of
from harness.play.room import Room, Seat
from harness.report.boards import board_kind
from harness.rules.game import Game
from harness.rules.variant import Variant
from harness.rules.words.results import why_it_ended
from harness.store.records import caveat


@lru_cache(maxsize=64)
def rules_json(variant: Variant) -> dict[str, Any]:
    return {"name": variant.name, "board": board_kind(variant).name, **mode_of(variant).details(variant)}


def position_json(game: Game) -> dict[str, Any]:
    picture = board_kind(game.variant).picture(game.referee, game.state)
    hidden, shown = (picture.pool, "") if mode_of(game.variant).face_down else ("", picture.pool)
    return {
        "grid": picture.grid,
        "face_down": len(hidden),
        "hand": picture.hand,
        "pockets": shown,
        "checks": picture.checks,
    }


def preview_json(variant: Variant, fen: str | None) -> dict[str, Any]:
    """What the lobby shows of a variant: its rules, its board, and its start or the position asked for."""
    design = board_kind(variant).design.to_json()
    return {**rules_json(variant), "design": design, **position_json(Game(variant, fen))}


class Scoresheet:
    """The turns of one game in writing."""

    def __init__(self) -> None:
        self._turns: list[str] = []

    def turns(self, game: Game) -> list[str]:
        self._turns = mode_of(game.variant).turns(game, self._turns)
        return self._turns


def public_view(room: Room, scoresheet: Scoresheet) -> dict[str, Any]:
    game, kind, ending = room.game, board_kind(room.game.variant), room.ending
    moves = game.moves
    return {
        "type": "state",
        "rules": rules_json(game.variant),
        "opponent": room.opponent,
        "started": room.started,
        "dice": room.dice,
        "ply": len(moves),
        "turn": None if ending else game.turn,
        "first": game.referee.turn(game.states[0]),
        "turns": scoresheet.turns(game),
        **position_json(game),
        "last": next(filter(None, map(kind.squares, reversed(moves))), ()),
        "standing_in": room.standing_in,
        "stood_in": sorted({turn for _, turn in room.stood_in}),
        "waiting": room.waiting,
        "may_cancel": room.may_be_cancelled,
        "rematches": room.rematches,
        "check": room.mode.check(game),
        "trouble": room.trouble,
        "ending": ending and {"winner": ending[0], "reason": ending[1]},
        "ending_words": ending and why_it_ended(game.variant, *ending, game.turn),
        "caveat": caveat(room.record(), game) if room.settled else "",
        "settled": room.settled,
        "score": room.score,
        "took_back": room.took_back,
    }


def private_view(room: Room, seat: Seat | None) -> dict[str, Any]:
    """What one connection may do. Someone who watches has no seat."""
    game = room.game
    legal = game.legal_moves() if seat and seat is room.mover else []
    return {
        "seat": room.seats.index(seat) if seat else None,
        "legal": legal,
        "steps": mode_of(game.variant).steps(game, legal) if legal else [],
        "must_capture": bool(legal) and all(game.referee.is_capture(game.state, move) for move in legal),
        "may_take_back": bool(seat) and room.take_back_ply() is not None,
    }

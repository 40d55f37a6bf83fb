"""Everything that a browser is told of a room. Of the pool, that is its size and no more."""

from typing import Any

from harness.notation.flip import turns_text
from harness.play.menu import rules_json
from harness.play.room import Room, Seat
from harness.report.boards import board_kind
from harness.rules.game import Game


class Scoresheet:
    """The turns in writing. SAN is slow, and a game on the xiangqi board only grows, so it is kept."""

    def __init__(self) -> None:
        self._san: list[str] = []

    def turns(self, game: Game) -> list[str]:
        moves = game.moves
        if game.variant.is_flip:
            return [word for word in turns_text(game.states, moves).split() if not word.endswith(".")]
        label = board_kind(game.variant).label
        self._san += [
            label(game.referee, game.states[n], moves[n]) for n in range(len(self._san), len(moves))
        ]
        return self._san


def public_view(room: Room, scoresheet: Scoresheet) -> dict[str, Any]:
    game, kind, ending = room.game, board_kind(room.game.variant), room.ending
    fen, moves = game.fen(), game.moves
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
        "grid": kind.grid(fen),
        "face_down": len(kind.pool(fen)),
        "hand": kind.hand(fen),
        "last": next(filter(None, map(kind.squares, reversed(moves))), ()),
        "standing_in": room.standing_in,
        "trouble": room.trouble,
        "ending": ending and {"winner": ending[0], "reason": ending[1]},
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
        "must_capture": bool(legal) and all(game.referee.is_capture(game.state, move) for move in legal),
        "may_take_back": bool(seat) and room.take_back_ply() is not None,
    }

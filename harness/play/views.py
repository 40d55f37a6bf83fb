"""Everything that a browser is told of a variant, a room or a game. Of a face-down pool, that is its size."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any

import msgspec
from msgspec.structs import asdict

from harness.arena.chess960 import can_shuffle, shuffled_game, shuffles_by_default
from harness.drawing.boards import board_kind
from harness.game import Game
from harness.play.database import GameSummary
from harness.play.modes import mode_of
from harness.play.room import Room
from harness.play.room_fields import Seat
from harness.play.steps import Ways
from harness.report.games import first_move_number
from harness.rules import Variant
from harness.rules.words.results import rule_behind, why_it_ended
from harness.store.records import TIME_OUT
from harness.store.replay import caveat


@lru_cache(maxsize=64)
def rules_json(variant: Variant) -> dict[str, Any]:
    return {"name": variant.name, "board": board_kind(variant).name, **mode_of(variant).details(variant)}


def position_json(game: Game, ply: int = -1) -> dict[str, Any]:
    picture = board_kind(game.variant).picture(game.states[ply])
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
    design = msgspec.to_builtins(board_kind(variant).design)
    example = can_shuffle(variant) and position_json(shuffled_game(variant, Random()))
    shuffling = {"shuffled": example, "shuffles": shuffles_by_default(variant)}
    return {**rules_json(variant), "design": design, **position_json(Game(variant, fen)), **shuffling}


def _last_squares(game: Game, moves: Sequence[str]) -> Sequence[int]:
    return next(filter(None, map(board_kind(game.variant).squares, reversed(moves))), ())


def _story(room: Room) -> dict[str, Any]:
    """What is told alike of a game in its room and of one that is kept."""
    game = room.game
    room.scoresheet = room.mode.turns(game, room.scoresheet)
    return {
        "rules": rules_json(game.variant),
        "first": game.referee.turn(game.states[0]),
        "first_number": first_move_number(game.states[0]),
        "turns": room.scoresheet,
        "stood_in": sorted({turn for _, turn in room.stood_in}),
        "ending_words": room.ending and why_it_ended(game.variant, *room.ending, game.turn, game.state),
        "ending_rule": room.ending and rule_behind(game.variant, *room.ending),
        "caveat": caveat(room.record(), game) if room.settled else "",
    }


def finished_view(summary: GameSummary, room: Room) -> dict[str, Any]:
    """With the position before each turn, and the last one."""
    game, moves = room.game, room.game.moves
    plies = [ply for ply, state in enumerate(game.states[:-1]) if room.mode.begins_turn(state)]
    positions = [
        position_json(game, ply) | {"last": _last_squares(game, moves[:ply])} for ply in [*plies, len(moves)]
    ]
    names = {seat.side: seat.name for seat in room.seats}
    outcome = game.outcome()
    view = asdict(summary) | _story(room) | {"names": names, "opening": room.opening}
    view["winner"] = room.ending[0] if room.ending and summary.result else None
    view["lost_on_time"] = bool(room.forfeit and room.forfeit[1] == TIME_OUT)
    view["final_value"] = outcome.value if outcome else None
    if not summary.result:
        view |= {"ending_words": None, "ending_rule": None}
    return view | {"design": msgspec.to_builtins(board_kind(game.variant).design), "positions": positions}


def public_view(room: Room) -> dict[str, Any]:
    game, ending = room.game, room.ending
    moves = game.moves
    return {
        "type": "state",
        **_story(room),
        "opponent": room.opponent,
        "started": room.started,
        "dice": room.dice,
        "ply": len(moves),
        "turn": None if ending else game.turn,
        **position_json(game),
        "last": _last_squares(game, moves),
        "standing_in": room.standing_in,
        "waiting": room.waiting,
        "may_cancel": room.may_be_cancelled,
        "rematches": room.rematches,
        "check": room.mode.check(game),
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
        **(room.mode.ways(game, legal) if legal else Ways([], []))._asdict(),
        "may_offer_draw": bool(seat and room.may_offer_draw(seat)),
        "must_capture": bool(legal) and all(game.referee.is_capture(game.state, move) for move in legal),
        "may_take_back": bool(seat) and room.take_back_ply() is not None,
    }

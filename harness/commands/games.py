"""What the commands that list games share."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from harness.analysis.run import Run
from harness.analysis.tally import Tally
from harness.commands.base import Result, VariantResult, variant_fields
from harness.game import Game
from harness.report.text.games import caveat_notes, engine_caveat
from harness.store.faults import Fault, worst
from harness.store.records import GameRecord
from harness.store.replay import caveat, replay
from harness.store.specs import Spec


def game_json(record: GameRecord, game: Game) -> dict[str, Any]:
    return {
        "id": record.id,
        "name": record.name,
        **variant_fields(game.variant),
        "players": record.players,
        "start": game.start_fen,
        "opening": list(game.moves[: len(record.opening)]),
        "moves": list(game.moves),
        "fen": game.fen(),
        "plies": len(game.moves),
        "winner": record.winner,
        "reason": record.reason,
        "caveat": caveat(record, game) or None,
    }


def source_json(record: GameRecord, path: Path) -> dict[str, Any]:
    """Where a game stands, if `path` is a folder of files."""
    file, line = record.source or (path, 0)
    return {} if file == path else {"file": str(file), "line": line}


class GamesResult(VariantResult):
    stall: str
    #: The hash of the net that the engine was given.
    eval_file: str | None
    red: int
    black: int
    draws: int
    notes: list[str]
    games: list[dict[str, Any]]


def run_fields(run: Run[Spec]) -> dict[str, Any]:
    variant = run.variant
    games = [game_json(game, replay(game, variant)) for game in run.games]
    doubt = "" if run.evaluator.learned else engine_caveat(variant)
    notes = [*filter(None, [doubt]), *caveat_notes(game["caveat"] for game in games)]
    tally = asdict(Tally.of(run.games))
    settings = {"stall": variant.stall, "eval_file": run.spec.eval_file}
    return {**variant_fields(variant), **settings, **tally, "notes": notes, "games": games}


class PartialResult(Result):
    """What the sound games gave, and the fault of each of the others."""

    games: Sequence[dict[str, Any]] = ()
    errors: Sequence[dict[str, Any]] = ()

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | ({"error": str(self.error), "disagreements": []} if self.error else {})


def fault_fields(faults: Sequence[Fault]) -> dict[str, Any]:
    errors = [{"file": str(f.file), "line": f.line, "game": f.game, "cause": str(f.error)} for f in faults]
    return {"errors": errors, "error": worst(faults)}

"""Writing games, or one position, for other software."""

from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import InputError, located
from harness.plans.steps import Result
from harness.plans.steps.replay import source_json, with_faults
from harness.rules.game import Game
from harness.store.exported import Played, as_csv, as_iccs, as_pgn
from harness.store.refereed import StoredGames
from harness.store.sources import RuleChoice

_WRITERS = {"pgn": as_pgn, "iccs": as_iccs, "csv": as_csv}
FORMATS = (*_WRITERS, "svg")


def format_for(target: Path | None, fen: str | None) -> str:
    """The format when none is named: that of the file's suffix, or else the one that suits the input."""
    if target is None:
        return "pgn" if fen is None else "svg"
    if (suffix := target.suffix.lower().removeprefix(".")) not in FORMATS:
        raise InputError(f"the name {target} does not tell the format. Add --format {'|'.join(FORMATS)}.")
    return suffix


@dataclass(frozen=True)
class Export:
    path: Path | None
    format: str
    game: int | None = None
    ply: int | None = None
    fen: str | None = None
    pieces: str | None = None
    flipped: bool = False
    rules: RuleChoice = field(default_factory=RuleChoice)

    def run(self) -> Result:
        """Every game is refereed first, so nothing illegal is passed on."""
        if self.format == "svg":
            return Result({}, self._picture())
        if self.ply is not None or self.fen is not None or self.pieces or self.flipped:
            raise InputError("--ply, --fen, --pieces and --flip draw a position, so they need --format svg")
        stored, games = self._read(), []
        if self.game is not None:
            stored.choose(self.game)

        def played() -> Played:
            for _, record, game in stored.sound():
                games.append({"id": record.id, **source_json(record)})
                yield record, game

        text = _WRITERS[self.format](played())
        return with_faults(Result({"games": games}, text), stored.faults)

    def _read(self) -> StoredGames:
        if self.path is None:
            raise InputError("there is nothing to export: give a path, or --fen for a picture")
        return StoredGames(self.path, self.rules)

    def _picture(self) -> str:
        from harness.report.svg import position_svg

        if self.fen is None:
            record, game = self._read().only(self.game)
            if self.ply is not None and self.ply > len(game.moves):
                raise InputError(f"there is no ply {self.ply}: game {record.id} has {len(game.moves)}")
        elif self.path or self.game is not None or self.ply is not None:
            raise InputError("--fen is the position to draw, so leave out PATH, --game and --ply")
        else:
            variant = self.rules.variant()
            with located("--fen"):
                game = Game(variant, self.fen)
        fen = game.referee.fen(game.states[-1 if self.ply is None else self.ply])
        return position_svg(game.variant, fen, self.pieces or "chinese", self.flipped)

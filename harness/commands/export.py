"""Write games as PGN, USI or CSV, or a position as SVG.

PATH is anything that replay reads.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.commands.base import aside, omissible
from harness.commands.games import PartialResult, fault_fields, source_json
from harness.commands.openings import given_position
from harness.commands.options import POSITION, argument, choice, count, flag, option, source, target
from harness.commands.shared import WithRules
from harness.drawing.svg import PIECE_STYLES, position_svg
from harness.errors import InputError, OptionError
from harness.game import Game
from harness.report.text.games import caveat_notes
from harness.store.disk import write_whole
from harness.store.exported import Played, as_csv, as_iccs, as_pgn, as_usi
from harness.store.folders import runs_below
from harness.store.imported import game_files
from harness.store.protection import require_expendable
from harness.store.refereed import StoredGames, checked_ply

_WRITERS = {"pgn": as_pgn, "iccs": as_iccs, "usi": as_usi, "csv": as_csv}
FORMATS = (*_WRITERS, "svg")


class ExportResult(PartialResult):
    is_document = True

    format: str
    #: Without it, `text` is what the file would hold.
    file: Path | None = omissible()
    text: str = aside("")

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | ({} if self.file else {"text": self.text})


class Export(WithRules[ExportResult]):
    has_rules = False

    path: Path | None = argument(source("PATH"), required=False)
    format: str | None = option(
        choice("format", *FORMATS),
        "PGN in SAN, PGN in ICCS, shogi's USI, a table or a picture.  [default: the suffix of --out, or pgn]",
    )
    game: int | None = option(count(0), "Just the game with this id.")
    ply: int | None = option(count(0), "Draw the board after this many plies.  [default: all]")
    fen: str | None = option(POSITION, "Draw this position, with no PATH.")
    pieces: str | None = option(
        choice("style of pieces", *PIECE_STYLES), "The pieces drawn.  [default: chinese]"
    )
    flip: bool = flag("Draw the board from the second player's side.")
    out: Path | None = option(target("FILE"), "Where to write.  [default: stdout]")

    def run(self) -> ExportResult:
        out, path = None if self.out == Path("-") else self.out, self.path
        if out:
            read = game_files(path) if path and path.is_dir() and not runs_below(path) else [path]
            require_expendable(out, "--out", [*read, self.ini])
        format_ = self.format or (out.suffix.lower()[1:] if out else "pgn" if self.fen is None else "svg")
        if format_ not in FORMATS:
            raise OptionError(
                "the name {0} does not tell the format. Add {format} {1}.", out, "|".join(FORMATS)
            )
        is_picture = format_ == "svg"
        result = ExportResult(format=format_, text=self._picture()) if is_picture else self._games(format_)
        if not (out and result.text):
            return result
        write_whole(out, result.text)
        self.console.remark(f"Wrote {out}")
        return replace(result, file=out, text="")

    def _games(self, format_: str) -> ExportResult:
        """Every game is refereed first, so nothing illegal is passed on."""
        if self.ply is not None or self.fen is not None or self.pieces or self.flip:
            raise OptionError("{ply}, {fen}, {pieces} and {flip} draw a position, so they need {format} svg")
        stored = self._stored()
        if self.game is not None:
            stored.choose(self.game)
        played: Played = stored.sound()
        text = _WRITERS[format_](played)
        for note in caveat_notes(each for _, record in stored.listed for each in record.caveats):
            self.console.remark(note)
        games = [{"id": record.id, **source_json(record, stored.path)} for _, record in stored.listed]
        return ExportResult(format=format_, games=games, text=text, **fault_fields(stored.faults))

    def _stored(self) -> StoredGames:
        if self.path is None:
            raise InputError("there is nothing to export: give a path, or --fen for a picture")
        return StoredGames(self.path, self.choice)

    def _picture(self) -> str:
        if self.fen is None:
            record, game = self._stored().only(self.game)
            state = game.states[checked_ply(record, self.ply)]
        elif self.path or self.game is not None or self.ply is not None:
            raise OptionError("{fen} is the position to draw, so leave out PATH, {game} and {ply}")
        else:
            game = Game.from_line(self.rules, given_position(self.fen, self.rules, play_on=True))
            state = game.state
        return position_svg(game.variant, game.referee.fen(state), self.pieces or "chinese", self.flip)

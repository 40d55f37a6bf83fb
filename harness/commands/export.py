"""Write games as PGN, USI or CSV, their positions as EPD, or a picture as SVG, PNG or GIF.

PATH is anything that replay reads.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.analysis.run import openings_of
from harness.commands.base import aside, omissible
from harness.commands.games import PartialResult, fault_fields, source_json
from harness.commands.openings import given_position
from harness.commands.options import POSITION, argument, choice, count, flag, option, source, target
from harness.commands.shared import WithRules
from harness.drawing.svg import PIECE_STYLES
from harness.errors import InputError, OptionError
from harness.game import Game
from harness.report.text.games import caveat_notes
from harness.rules import refuse_chance
from harness.store.disk import write_whole
from harness.store.exported import Played, as_csv, as_epd, as_iccs, as_pgn, as_usi
from harness.store.folders import runs_below
from harness.store.imported import game_files
from harness.store.protection import require_expendable
from harness.store.refereed import StoredGames, checked_ply

_WRITERS = {"pgn": as_pgn, "iccs": as_iccs, "usi": as_usi, "csv": as_csv}
_PICTURES: dict[str, Callable[..., str | bytes]] = {"svg": Game.svg, "png": Game.png, "gif": Game.gif}
FORMATS = (*_WRITERS, "epd", *_PICTURES)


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
        "PGN in SAN, PGN in ICCS, shogi's USI, a table, positions or a picture.  "
        "[default: the suffix of --out, or pgn]",
    )
    game: int | None = option(count(0), "Just the game with this id.")
    ply: int | None = option(count(0), "For a picture or EPD, stop after this many plies.  [default: all]")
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
        if format_ in ("png", "gif") and not out:
            raise OptionError("a {0} needs a file to go to. Add {out} FILE.", format_.upper())
        content: str | bytes
        if format_ in _PICTURES:
            content = _PICTURES[format_](self._drawn_game(), pieces=self.pieces or "chinese", flip=self.flip)
            result = ExportResult(format=format_, text=content if isinstance(content, str) else "")
        else:
            result = self._games(format_)
            content = result.text
        if not (out and content):
            return result
        write_whole(out, content)
        self.console.remark(f"Wrote {out}")
        return replace(result, file=out, text="")

    def _games(self, format_: str) -> ExportResult:
        """Every game is refereed first, so nothing illegal is passed on."""
        if self.fen is not None or self.pieces or self.flip or (self.ply is not None and format_ != "epd"):
            raise OptionError(
                "{ply}, {fen}, {pieces} and {flip} draw a position, so they need {format} svg, png or gif"
            )
        if format_ == "epd" and self.path and (openings := openings_of(self.path)):
            chosen = (game for id_, game in openings.items() if self.game in (None, id_))
            return ExportResult(format=format_, text=self._epd(chosen, last_only=True))
        stored = self._stored()
        if self.game is not None:
            stored.choose(self.game)
        played: Played = stored.sound()
        text = self._epd(game for _, game in played) if format_ == "epd" else _WRITERS[format_](played)
        for note in caveat_notes(each for _, record in stored.listed for each in record.caveats):
            self.console.remark(note)
        games = [{"id": record.id, **source_json(record, stored.path)} for _, record in stored.listed]
        return ExportResult(format=format_, games=games, text=text, **fault_fields(stored.faults))

    def _epd(self, games: Iterable[Game], *, last_only: bool = False) -> str:
        """Of each game, the position at `ply`, or else all of them or the last."""
        plies = slice(self.ply, self.ply + 1) if self.ply is not None else slice(-1 if last_only else 0, None)
        fens, variants = list[str](), set()
        for game in games:
            refuse_chance(game.variant, "EPD")
            variants.add(game.variant.name)
            fens += map(game.referee.fen, game.states[plies])
        if len(variants) > 1:
            names = ", ".join(sorted(variants))
            raise OptionError("EPD holds one variant, and here are {0}. Name one run, or one {game}.", names)
        if not fens and (variants or last_only):
            raise OptionError("{0} has no position for that {game} and {ply}", self.path)
        return as_epd(fens)

    def _stored(self) -> StoredGames:
        if self.path is None:
            raise InputError("there is nothing to export: give a path, or --fen for a picture")
        return StoredGames(self.path, self.choice)

    def _drawn_game(self) -> Game:
        """As far as it is drawn."""
        if self.fen is None:
            record, game = self._stored().only(self.game)
            for _ in game.moves[checked_ply(record, self.ply) :]:
                game.pop()
            return game
        if self.path or self.game is not None or self.ply is not None:
            raise OptionError("{fen} is the position to draw, so leave out PATH, {game} and {ply}")
        line = given_position(self.fen, self.rules, play_on=True)
        return Game.from_line(self.rules, line, play_on=True)

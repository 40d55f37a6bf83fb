"""Referee stored games again, with no engine, and show them.

PATH is a run folder, a folder of runs, a games.jsonl file, a published sweep, or a file or folder of games in
PGN, USI, KIF, WXF, DhtmlXQ or Chinese text. The rules come from there, unless options name others.
"""

import tempfile
import webbrowser
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

from harness.analysis.tally import Tally
from harness.commands.base import StudyContext, omissible
from harness.commands.games import PartialResult, fault_fields, game_json, source_json
from harness.commands.options import argument, choice, count, flag, option, source
from harness.commands.shared import WithRules
from harness.counts import plural
from harness.errors import OptionError
from harness.game import Game
from harness.notation.moves import NAMES, written
from harness.report.text.games import caveat_notes, game_list, game_score, one_game, totals
from harness.report.text.layout import paragraphs, table, wrapped
from harness.rules import Variant
from harness.store.disk import write_whole
from harness.store.records import GameRecord
from harness.store.refereed import StoredGames, checked_ply
from harness.store.sources import Collection

MAX_LISTED = 200


class ReplayResult(PartialResult):
    # Of a list of games
    red: int | None = omissible()
    black: int | None = omissible()
    draws: int | None = omissible()
    rescored: int | None = omissible()
    notes: list[str] | None = omissible()
    # Of one game
    ply: int | None = omissible()
    fen: str | None = omissible()


class Replay(WithRules[ReplayResult]):
    has_rules = False

    path: Path = argument(source("PATH"), from_study=True)
    game: int | None = option(count(0), "Print the game with this id, and draw its board.")
    ply: int | None = option(count(0), "Draw the board after this many plies.  [default: all]")
    notation: str | None = option(
        choice("notation", *NAMES), "Print the moves in this notation.  [default: san]"
    )
    open: bool = flag("Also show the games in the browser.")

    def run(self) -> ReplayResult:
        stored = StoredGames(self.path, self.choice)
        alone = self.game is not None or self.ply is not None or stored.is_one_game
        if alone:
            stored.choose(self.game)
        result = self._one(stored) if alone else self._all(stored)
        if self.open and stored.listed:
            self._open(stored)
        return replace(result, **fault_fields(stored.faults))

    def _json(self, record: GameRecord, game: Game) -> dict[str, Any]:
        moves = {"notation": self.notation, "written": written(game, self.notation)} if self.notation else {}
        return game_json(record, game) | source_json(record, self.path) | moves

    def _one(self, stored: StoredGames) -> ReplayResult:
        for record, game in list(stored.sound()):
            ply = checked_ply(record, self.ply)
            text, fen = one_game(record, game, ply, self.notation), game.referee.fen(game.states[ply])
            return ReplayResult(games=[self._json(record, game)], ply=ply, fen=fen, text=text)
        return ReplayResult()

    def _all(self, stored: StoredGames) -> ReplayResult:
        games, scores = [], []
        for record, game in stored.sound():
            games.append(self._json(record, game))
            scores.append(game_score(record, game, self.notation) if self.notation else "")
        collections = stored.by_collection()
        verdict = f"{plural(len(games), 'game')} replayed"
        verdict += f", and {len(stored.faults):,} could not be." if stored.faults else _ALL_RIGHT
        changed = [id_ for each in collections for id_ in each.rescored]
        notes = caveat_notes(game["caveat"] for game in games)
        refereeing = list(dict.fromkeys(filter(None, (each.variant.refereeing_note for each in collections))))
        all_listed = len(collections) == 1 and len(games) <= MAX_LISTED
        noted_in_lists = len({each.path for each in collections}) == 1 and len(games) <= MAX_LISTED
        if changed:
            which = f": {', '.join(map(str, changed))}" if all_listed else ""
            verdict += f" Scored again under --stall {self.stall}, {len(changed):,} changed{which}."
        return ReplayResult(
            **asdict(Tally.of(record for _, record in stored.listed)),
            rescored=len(changed),
            games=games,
            notes=notes + refereeing,
            text=paragraphs(
                *scores,
                _listing(collections),
                wrapped(verdict),
                *([] if noted_in_lists else notes),
                *refereeing,
            ),
        )

    def _open(self, stored: StoredGames) -> None:
        from harness.report.contents import games_report
        from harness.report.page import PAGE_FILE, page

        report = games_report(stored.by_collection())
        wanted = stored.listed[0][1]
        first = next(run for run in report.runs if wanted in run.games)
        # The page holds the address itself, since some systems drop the fragment of a file's URL.
        address = first.link("game", wanted.id) + ("" if self.ply is None else f"&ply={self.ply}")
        file = Path(tempfile.mkdtemp(prefix="harness-")) / PAGE_FILE
        write_whole(file, page(report, address))
        opened = webbrowser.open(file.as_uri())
        self.console.remark(f"Opened {file}" if opened else f"No browser answered. Open {file} in one.")

    def check(self) -> None:
        """Games that are there already are quick to replay, which finds a wrong `game` or `ply`."""
        if self.path and (self.game is not None or self.ply is not None):
            checked_ply(StoredGames(self.path, self.choice).only(self.game)[0], self.ply)

    def after(self, study: StudyContext, variant: Variant) -> Self:
        if self.path:
            return self
        step, _, folder = study.last_games(self)
        if self.game is not None and self.game not in step.game_ids():
            problem = f"the {step.command_name()} before this step has no game {self.game}"
            raise OptionError.about("game", f"{problem}. Choose another, or give a `path`.")
        return replace(self, path=folder)


_ALL_RIGHT = ": every move is legal, and every result is right."


def _listing(collections: list[Collection]) -> str:
    if len({each.path for each in collections}) > 1:
        return table(
            ["Run", "Variant", "Games"], ([each.path, each.variant, len(each.games)] for each in collections)
        )
    if len(collections) != 1:
        return paragraphs(*(f"Under {each.variant}:\n{_listing([each])}" for each in collections))
    variant, games = collections[0].variant, collections[0].games
    more = f"... and {len(games) - MAX_LISTED:,} more, which --json lists" if len(games) > MAX_LISTED else ""
    return paragraphs(game_list(variant, games[:MAX_LISTED]), more, totals(games, variant.sides))

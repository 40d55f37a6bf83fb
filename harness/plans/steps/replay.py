"""Re-refereeing stored games, with no engine."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.analysis.tally import Tally
from harness.arena.setup import Setup
from harness.counts import plural
from harness.errors import HarnessError, InputError, UnsupportedError
from harness.plans.steps import Earlier, Result, Step
from harness.report.text.games import caveat_notes, game_list, one_game, totals
from harness.report.text.table import paragraphs, table
from harness.rules.game import Game
from harness.rules.variant import Variant
from harness.store.records import GameRecord, replay
from harness.store.sources import Collection, RuleChoice, read_collections

MAX_LISTED = 200


def game_json(record: GameRecord, game: Game) -> dict[str, Any]:
    outcome = game.outcome()
    return {
        "id": record.id,
        "name": record.name,
        "variant": game.variant.name,
        "players": record.players,
        "start": game.start_fen,
        "opening": game.moves[: len(record.opening)],
        "moves": game.moves,
        "fen": game.fen(),
        "plies": len(game.moves),
        "winner": record.winner,
        "reason": record.reason,
        "caveat": outcome.caveat or None if outcome else None,
    }


@dataclass(frozen=True)
class ReplayStep(Step):
    name = "replay"

    #: In a plan, the default is the folder of the last step that played games.
    path: Path | None = None
    game: int | None = None
    ply: int | None = None
    rules: RuleChoice = field(default_factory=RuleChoice)

    def after(self, earlier: Earlier, variant: Variant) -> Step:
        played = [folder for step, _, folder in earlier.runs if step.plays_games]
        if not (self.path or played):
            raise UnsupportedError("no earlier step has played games")
        return replace(self, path=self.path or played[-1])

    def run(self, setup: Setup) -> Result:
        if self.path is None:
            raise InputError("there is nothing to replay: give a path")
        collections = read_collections(self.path, self.rules)
        count = sum(len(collection.games) for collection in collections)
        if not count:
            raise InputError(f"{self.path} holds no games")
        if self.game is not None or self.ply is not None or count == 1:
            return self._show(*self._chosen(collections))
        games = [game_json(record, _replay(each, record)) for each in collections for record in each.games]
        verdict = f"{plural(count, 'game')} replayed: every move is legal, and every result is right."
        if changed := sum(each.rescored for each in collections):
            verdict += f" Scored again under --stall {self.rules.stall}, {changed:,} changed."
        notes = caveat_notes(game["caveat"] for game in games)
        records = [record for each in collections for record in each.games]
        all_listed = len(collections) == 1 and count <= MAX_LISTED
        text = paragraphs(_listing(collections), verdict, *([] if all_listed else notes))
        return Result(
            {**asdict(Tally.of(records)), "rescored": changed, "games": games, "notes": notes}, text
        )

    def _chosen(self, collections: list[Collection]) -> tuple[Collection, GameRecord]:
        holders = [collection for collection in collections if collection.games]
        if len(holders) > 1:
            raise InputError(f"{self.path} holds several runs. Name one, such as {holders[0].path}.")
        everything = holders[0].games
        games = [game for game in everything if self.game in (None, game.id)]
        if len(games) != 1:
            ids = ", ".join(str(game.id) for game in everything[:20]) + ", ..." * (len(everything) > 20)
            problem = "choose a game with --game" if games else f"there is no game {self.game}"
            raise InputError(f"{self.path}: {problem}. It holds {ids}.")
        return holders[0], games[0]

    def _show(self, collection: Collection, record: GameRecord) -> Result:
        game = _replay(collection, record)
        ply = len(game.moves) if self.ply is None else self.ply
        if ply > len(game.moves):
            raise InputError(f"there is no ply {ply}: game {record.id} has {len(game.moves)}")
        data = {"games": [game_json(record, game)], "ply": ply, "fen": game.referee.fen(game.states[ply])}
        return Result(data, one_game(record, game, ply))


def _replay(collection: Collection, record: GameRecord) -> Game:
    try:
        return replay(record, collection.variant)
    except HarnessError as error:
        raise type(error)(f"{collection.path}, under {collection.variant}: {error}") from None


def _listing(collections: list[Collection]) -> str:
    if len(collections) > 1:
        return table(
            ["Run", "Variant", "Games"], ([each.path, each.variant, len(each.games)] for each in collections)
        )
    variant, games = collections[0].variant, collections[0].games
    more = f"... and {len(games) - MAX_LISTED:,} more, which --json lists" if len(games) > MAX_LISTED else ""
    return paragraphs(game_list(variant, games[:MAX_LISTED]), more, totals(games))

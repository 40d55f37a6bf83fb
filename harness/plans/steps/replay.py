"""Re-refereeing stored games, with no engine."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.analysis.tally import Tally
from harness.arena.setup import Setup
from harness.counts import plural
from harness.errors import InputError, UnsupportedError
from harness.notation.moves import written
from harness.plans.steps import Earlier, Result, Step
from harness.report.text.games import caveat_notes, game_list, game_score, one_game, totals, wrapped
from harness.report.text.table import paragraphs, table
from harness.rules.game import Game
from harness.rules.variant import Variant
from harness.store.faults import Fault, worst
from harness.store.records import GameRecord, caveat
from harness.store.refereed import StoredGames
from harness.store.sources import Collection, RuleChoice

MAX_LISTED = 200


def game_json(record: GameRecord, game: Game) -> dict[str, Any]:
    return {
        "id": record.id,
        "name": record.name,
        "variant": game.variant.name,
        **game.variant.standing_json(),
        "players": record.players,
        "start": game.start_fen,
        "opening": game.moves[: len(record.opening)],
        "moves": game.moves,
        "fen": game.fen(),
        "plies": len(game.moves),
        "winner": record.winner,
        "reason": record.reason,
        "caveat": caveat(record, game) or None,
    } | source_json(record)


def source_json(record: GameRecord) -> dict[str, Any]:
    return {"file": str(record.source[0]), "line": record.source[1]} if record.source else {}


def with_faults(result: Result, faults: list[Fault]) -> Result:
    data = {**result.data, "errors": [fault.to_json() for fault in faults]}
    return replace(result, data=data, error=worst(faults), failed=bool(faults))


@dataclass(frozen=True)
class ReplayStep(Step):
    name = "replay"
    has_rules = False

    #: In a plan, the default is the folder of the last step that played games.
    path: Path | None = None
    game: int | None = None
    ply: int | None = None
    rules: RuleChoice = field(default_factory=RuleChoice)
    #: With a notation, the moves of every game are printed in it.
    notation: str | None = None

    def check(self, setup: Setup) -> None:
        """Games that are there already are quick to replay, which finds a wrong `game` or `ply`."""
        if self.path and (self.game is not None or self.ply is not None):
            self.run(setup)

    def after(self, earlier: Earlier, variant: Variant) -> Step:
        if self.path:
            return self
        played = [run for run in earlier.runs if run[0].plays_games]
        if not played and any(step.plays_games for step, _ in earlier.skipped):
            raise UnsupportedError("no earlier step has played games")
        if not played:
            raise InputError("replay needs a `path`, or an earlier step that plays games")
        step, rules, folder = played[-1]
        if self.game is not None and self.game not in step.game_ids(rules):
            raise InputError(
                f"--game: the {step.name} before this step has no game {self.game}. "
                "Choose another, or give a `path`."
            )
        return replace(self, path=folder)

    def run(self, setup: Setup) -> Result:
        if self.path is None:
            raise InputError("there is nothing to replay: give a path")
        stored = StoredGames(self.path, self.rules)
        if self.game is not None or self.ply is not None or stored.is_one_game:
            stored.choose(self.game)
            sound = list(stored.sound())
            return (
                self._show(*sound[0][1:]) if sound else with_faults(Result({"games": []}, ""), stored.faults)
            )
        games, scores, kept = [], [], set()
        for _, record, game in stored.sound():
            games.append(self._json(record, game))
            kept.add(id(record))
            if self.notation:
                scores.append(game_score(record, game, self.notation))
        collections = [
            replace(each, games=[record for record in each.games if id(record) in kept])
            for each in stored.collections
        ]
        count = len(games)
        verdict = f"{plural(count, 'game')} replayed: every move is legal, and every result is right."
        if stored.faults:
            verdict = f"{plural(count, 'game')} replayed, and {len(stored.faults):,} could not be."
        changed = [id_ for each in collections for id_ in each.rescored]
        notes = caveat_notes(game["caveat"] for game in games)
        refereeing = list(dict.fromkeys(filter(None, (each.variant.refereeing_note for each in collections))))
        records = [record for each in collections for record in each.games]
        all_listed = len(collections) == 1 and count <= MAX_LISTED
        if changed:
            which = f": {', '.join(map(str, changed))}" if all_listed else ""
            verdict += f" Scored again under --stall {self.rules.stall}, {len(changed):,} changed{which}."
        text = paragraphs(
            *scores, _listing(collections), wrapped(verdict), *([] if all_listed else notes), *refereeing
        )
        result = Result(
            {
                **asdict(Tally.of(records)),
                "rescored": len(changed),
                "games": games,
                "notes": notes + refereeing,
            },
            text,
        )
        return with_faults(result, stored.faults)

    def _json(self, record: GameRecord, game: Game) -> dict[str, Any]:
        moves = {"notation": self.notation, "written": written(game, self.notation)} if self.notation else {}
        return game_json(record, game) | moves

    def _show(self, record: GameRecord, game: Game) -> Result:
        ply = len(game.moves) if self.ply is None else self.ply
        if ply > len(game.moves):
            raise InputError(f"there is no ply {ply}: game {record.id} has {len(game.moves)}")
        data = {"games": [self._json(record, game)], "ply": ply, "fen": game.referee.fen(game.states[ply])}
        return with_faults(Result(data, one_game(record, game, ply, self.notation)), [])


def _listing(collections: list[Collection]) -> str:
    if not collections:
        return ""
    if len(collections) > 1 and len({each.path for each in collections}) == 1:
        return paragraphs(*(f"Under {each.variant}:\n{_listing([each])}" for each in collections))
    if len(collections) > 1:
        return table(
            ["Run", "Variant", "Games"], ([each.path, each.variant, len(each.games)] for each in collections)
        )
    variant, games = collections[0].variant, collections[0].games
    more = f"... and {len(games) - MAX_LISTED:,} more, which --json lists" if len(games) > MAX_LISTED else ""
    return paragraphs(game_list(variant, games[:MAX_LISTED]), more, totals(games))

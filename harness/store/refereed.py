"""The games at a path, played through by the referee. One that is at fault does not stop the rest."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.errors import HarnessError, InputError
from harness.game import Game
from harness.store.faults import Fault, worst
from harness.store.folders import GAMES_FILE
from harness.store.records import GameRecord
from harness.store.replay import replay
from harness.store.sources import Collection, RuleChoice, read_collections


class StoredGames:
    def __init__(self, path: Path, choice: RuleChoice) -> None:
        self.path = path
        #: It grows as the games are refereed.
        self.faults: list[Fault] = []
        collections = read_collections(path, choice, self.faults)
        #: Run by run, and as they stand in a file that mixes variants.
        self.listed = [(collection, game) for collection in collections for game in collection.games]
        if all(game.imported for _, game in self.listed):
            self.listed.sort(key=lambda pair: pair[1].id)
        if not (self.listed or self.faults):
            raise InputError(f"{path} holds no games")

    @property
    def is_one_game(self) -> bool:
        return len(self.listed) == 1 and not self.faults

    def sound(self) -> Iterator[tuple[GameRecord, Game]]:
        """Afterwards only these games are listed."""
        listed, self.listed = self.listed, []
        for collection, record in listed:
            try:
                game = replay(record, collection.variant)
            except HarnessError as error:
                self.faults.append(_fault(collection, record, error))
            else:
                self.listed.append((collection, record))
                yield record, game
        if all(fault.line for fault in self.faults):
            self.faults.sort(key=lambda fault: fault.game or 0)

    def by_collection(self) -> list[Collection]:
        """The games that are listed."""
        games: dict[int, tuple[Collection, list[GameRecord]]] = {}
        for collection, record in self.listed:
            games.setdefault(id(collection), (collection, []))[1].append(record)
        return [replace(collection, games=records) for collection, records in games.values()]

    def require_sound(self) -> None:
        if error := worst(self.faults):
            raise error

    def choose(self, id_: int | None) -> None:
        """Keep only the game with this id, or with no id, the only game."""
        if len({collection.path for collection, _ in self.listed}) > 1:
            raise InputError(f"{self.path} holds several runs. Name one, such as {self.listed[0][0].path}.")
        games = [pair for pair in self.listed if id_ in (None, pair[1].id)]
        faults = [fault for fault in self.faults if id_ in (None, fault.game)]
        if len(games) + len(faults) != 1:
            ids = ", ".join(str(game.id) for _, game in self.listed[:20])
            if len(self.listed) > 20:
                ids += ", ..."
            problem = "choose a game with --game" if id_ is None else f"there is no game {id_}"
            raise InputError(f"{self.path}: {problem}. It holds {ids or 'no sound game'}.")
        self.listed, self.faults = games, faults

    def only(self, id_: int | None) -> tuple[GameRecord, Game]:
        """The game that `choose` picks, which must be sound."""
        self.choose(id_)
        games = list(self.sound())
        self.require_sound()
        return games[0]


def checked_ply(record: GameRecord, ply: int | None) -> int:
    """By default the last."""
    if ply is not None and ply > len(record.moves):
        raise InputError(f"there is no ply {ply}: game {record.id} has {len(record.moves)}")
    return len(record.moves) if ply is None else ply


def _fault(collection: Collection, record: GameRecord, error: HarnessError) -> Fault:
    if record.source:
        cause = error.saying(str(error).removeprefix(f"game {record.id}: "))
        return Fault(cause, *record.source, record.id)
    file = collection.path / GAMES_FILE if collection.path.is_dir() else collection.path
    return Fault(error.within(f"{collection.path}, under {collection.variant}"), file, game=record.id)

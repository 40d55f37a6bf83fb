"""Games wherever they are: run folders, games.jsonl, a file of one game, a published sweep, PGN."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.errors import HarnessError, InputError, located
from harness.game import Game
from harness.notation.gamefile import GAME_SUFFIXES
from harness.rules import Variant, load_variant
from harness.rules.catalog import with_flip_settings
from harness.rules.stanza.ini import read_ini
from harness.store.faults import Fault, worst
from harness.store.folders import find_runs, read_games, runs_below, stored_games
from harness.store.header import FORMAT, HEADER_FILE, StoredVariant, read_spec
from harness.store.imported import game_files, is_game_file, read_imported
from harness.store.published import published_games, published_variant
from harness.store.records import GameRecord, stored_record
from harness.store.replay import replay
from harness.store.rescore import rescored
from harness.store.schema import check_format, conform, read_object
from harness.store.tags import with_stall
from harness.textfile import plain_suffix

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Collection:
    """Games played under one rule set."""

    path: Path
    variant: Variant
    games: list[GameRecord]
    #: The ids of those that were stored with another result, under the other stall rule.
    rescored: tuple[int, ...] = ()

    def replay(self, record: GameRecord) -> Game:
        """One of the games, played through by the referee."""
        try:
            return replay(record, self.variant)
        except HarnessError as error:
            raise error.within(f"{self.path}, under {self.variant}") from None


@dataclass(frozen=True)
class RuleChoice:
    """What the user has said about the rules. Whatever is left unsaid comes from the stored games."""

    name: str | None = None
    ini: Path | None = None
    stall: str | None = None
    flip_rule: str | None = None
    turn_limit: int | None = None
    #: The variant of that name, if the caller has it already.
    loaded: Variant | None = None

    def variant(self, stored: Callable[[], Variant] = load_variant) -> Variant:
        return with_flip_settings(self._chosen(stored), self.flip_rule, self.turn_limit)

    def _chosen(self, stored: Callable[[], Variant]) -> Variant:
        if self.loaded:
            return replace(self.loaded, stall=self.stall or self.loaded.stall)
        if self.name:
            return load_variant(self.name, self.ini, self.stall or "draw")
        variant = stored()
        if self.ini:
            note_unused_ini(self.ini, [variant])
            variant = load_variant(variant.name, self.ini, variant.stall)
        return replace(variant, stall=self.stall or variant.stall)


def note_unused_ini(ini: Path, variants: Sequence[Variant]) -> None:
    """Someone who brings stanzas, and gets none of them, has most likely forgotten --variant."""
    if (own := read_ini(ini)) and not any(variant.name in own for variant in variants):
        note = "Note: the variant is %s, which %s does not define. For its own, add --variant %s."
        log.warning(note, variants[0].name, ini, list(own)[-1])


def read_collections(path: Path, choice: RuleChoice, faults: list[Fault] | None = None) -> list[Collection]:
    """With a stall rule chosen, games played under the other one are scored again.

    Other software's games give one collection for each rule set among them, all with this path. Those that
    cannot be read go to `faults`, or without that list are an error.
    """
    if not (_holds_game_files(path) if path.is_dir() else path.is_file() and is_game_file(path)):
        collections = _as_stored(path, choice)
        return list(map(_rescored, collections)) if choice.stall else collections
    imported = read_imported(path, choice.name, choice.ini)
    if faults is not None:
        faults += imported.faults
    elif error := worst(imported.faults):
        raise error
    groups: defaultdict[Variant, list[GameRecord]] = defaultdict(list)
    changed: defaultdict[Variant, list[int]] = defaultdict(list)
    for tagged, game in imported.games:
        variant = with_stall(tagged, choice.stall or tagged.stall)
        groups[variant].append(game if variant == tagged else rescored(game, variant))
        if _result(groups[variant][-1]) != _result(game):
            changed[variant].append(game.id)
    return [Collection(path, variant, games, tuple(changed[variant])) for variant, games in groups.items()]


def _holds_game_files(folder: Path) -> bool:
    """A folder that holds runs stands for them, whatever has been exported beside them."""
    files = game_files(folder)
    if not (runs := runs_below(folder)):
        return bool(files)
    if others := [file for file in files if plain_suffix(file) in GAME_SUFFIXES and runs != [folder]]:
        log.warning("Note: %s holds runs, so game files such as %s are passed over.", folder, others[0].name)
    return False


def _result(game: GameRecord) -> tuple[object, ...]:
    return game.winner, game.reason, game.moves


def _rescored(collection: Collection) -> Collection:
    games = [rescored(game, collection.variant) for game in collection.games]
    pairs = zip(games, collection.games, strict=True)
    changed = (new.id for new, old in pairs if _result(new) != _result(old))
    return replace(collection, games=games, rescored=tuple(changed))


def _as_stored(path: Path, choice: RuleChoice) -> list[Collection]:
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    if path.is_dir() or path.name == HEADER_FILE:
        folder = path if path.is_dir() else path.parent
        runs = [folder] if (folder / HEADER_FILE).exists() else find_runs(folder)
        return [Collection(run, run_variant(run, choice), stored_games(run)) for run in runs]
    if plain_suffix(path) == ".jsonl":
        in_run = (path.parent / HEADER_FILE).exists()
        variant = run_variant(path.parent, choice) if in_run else choice.variant()
        return [Collection(path, variant, read_games(path))]
    data = read_object(path)
    with located(path):
        if "rows" not in data and "moves" in data:
            return [Collection(path, _one_games_variant(data, choice), [stored_record(data)])]
        return [Collection(path, choice.variant(lambda: published_variant(data)), published_games(data))]


def _one_games_variant(data: dict[str, Any], choice: RuleChoice) -> Variant:
    """A file of one game may carry its rules, in the form that run.json has."""
    if not isinstance(data.get("variant"), dict):
        return choice.variant()
    check_format(data, FORMAT)
    return _over_stored(conform(data["variant"], StoredVariant).load(), choice)


def run_variant(folder: Path, choice: RuleChoice) -> Variant:
    return _over_stored(read_spec(folder).variant, choice)


def _over_stored(stored: Variant, choice: RuleChoice) -> Variant:
    """A stored stanza answers to its name, so `--variant mine` needs no --ini."""
    if choice.name == stored.name:
        choice = replace(choice, name=None)
    return choice.variant(lambda: stored)

"""Stored games wherever they are: run folders, games.jsonl, a file of one game, or a published sweep."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import ne
from pathlib import Path

from harness.errors import InputError, located
from harness.rules.catalog import load_variant
from harness.rules.ini import read_ini
from harness.rules.variant import Variant
from harness.store.folders import find_runs, read_games, stored_games
from harness.store.header import HEADER_FILE, read_header
from harness.store.published import published_games, published_variant
from harness.store.records import GameRecord
from harness.store.rescore import rescored
from harness.store.shapes import read_object

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Collection:
    """Games played under one rule set."""

    path: Path
    variant: Variant
    games: list[GameRecord]
    #: How many of them were stored with another result, under the other stall rule.
    rescored: int = 0


@dataclass(frozen=True)
class RuleChoice:
    """What the user has said about the rules. Whatever is left unsaid comes from the stored games."""

    name: str | None = None
    ini: Path | None = None
    stall: str | None = None

    def variant(self, stored: Callable[[], Variant] = load_variant) -> Variant:
        if self.name:
            return load_variant(self.name, self.ini, self.stall or "draw")
        variant = stored()
        if self.ini:
            if (own := read_ini(self.ini)) and variant.name not in own:
                note = "Note: the variant is %s, which %s does not define. For its own, add --variant %s."
                log.warning(note, variant.name, self.ini, list(own)[-1])
            variant = load_variant(variant.name, self.ini, variant.stall)
        return replace(variant, stall=self.stall or variant.stall)


def read_collections(path: Path, choice: RuleChoice) -> list[Collection]:
    """With a stall rule chosen, games played under the other one are scored again."""
    collections = _as_stored(path, choice)
    return list(map(_rescored, collections)) if choice.stall else collections


def _rescored(collection: Collection) -> Collection:
    games = [rescored(game, collection.variant) for game in collection.games]
    return replace(collection, games=games, rescored=sum(map(ne, games, collection.games)))


def _as_stored(path: Path, choice: RuleChoice) -> list[Collection]:
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    if path.is_dir() or path.name == HEADER_FILE:
        runs = find_runs(path if path.is_dir() else path.parent)
        return [Collection(run, run_variant(run, choice), stored_games(run)) for run in runs]
    if path.suffix.lower() == ".jsonl":
        in_run = (path.parent / HEADER_FILE).exists()
        variant = run_variant(path.parent, choice) if in_run else choice.variant()
        return [Collection(path, variant, read_games(path))]
    data = read_object(path)
    with located(path):
        if "rows" not in data and "moves" in data:
            return [Collection(path, choice.variant(), [GameRecord.from_json(data)])]
        return [Collection(path, choice.variant(lambda: published_variant(data)), published_games(data))]


def run_variant(folder: Path, choice: RuleChoice) -> Variant:
    """A run's own stanza answers to its name, so `--variant mine` needs no --ini."""
    stored = read_header(folder).variant
    if choice.name == stored.name:
        choice = replace(choice, name=None)
    return choice.variant(lambda: stored)

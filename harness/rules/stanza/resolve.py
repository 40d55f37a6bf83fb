"""Applying a stanza to its parent's rule set, with the effect that it has in the engine.

>>> from harness.rules.stanza.ini import parse_ini
>>> rules, cleaned = apply(RuleSet(), parse_ini("[a]\\nrook = R\\nflagPiece = R", "my.ini")["a"].entries)
>>> rules.letters, cleaned
({'rook': 'r'}, {'rook': 'r', 'flagPiece': 'r'})
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from harness.errors import InputError, located, quoted, suggestion
from harness.rules.protocol import Side
from harness.rules.stanza import betza
from harness.rules.stanza.ini import Entry, Stanza, read_packaged_ini
from harness.rules.stanza.keys import COLOURS
from harness.rules.stanza.pieces import CUSTOM, KINDS, KING
from harness.rules.stanza.ruleset import KEYS, RuleSet
from harness.rules.stanza.shorthands import SHORTHANDS
from harness.rules.stanza.values import NOTHING, NOWHERE, REGION, Scope, ValueType


def region_key(side: Side, kind: str) -> str:
    return f"mobilityRegion{COLOURS[side]}{kind[0].upper()}{kind[1:]}"


_REGION_KEYS = {region_key(side, kind): (side, kind) for kind in KINDS for side in Side}
_SPELLINGS = [(name, field, sides) for field, key in KEYS.items() for name, sides in key.spellings()]
#: Every key that a user's stanza may have.
KEY_NAMES = frozenset(
    [*KINDS, *_REGION_KEYS, *SHORTHANDS, *(name for name, field, _ in _SPELLINGS if not KEYS[field].built_in)]
)


@cache
def built_in_stanzas() -> dict[str, Stanza]:
    return read_packaged_ini(Path(__file__).with_name("built_in.ini"))


@cache
def built_in_rules(name: str | None) -> RuleSet:
    """The rules of one of the engine's own variants, or with no name, of a stanza that has no keys."""
    if name is None:
        return RuleSet()
    stanza = built_in_stanzas()[name]
    return _Draft(built_in_rules(stanza.parent), stanza.entries, None).finished()


def apply(
    parent: RuleSet, entries: Iterable[Entry], board: tuple[int, int] | None = None
) -> tuple[RuleSet, dict[str, str]]:
    """The child's rules, and each of its values in the engine's spelling, for a board of (files, ranks)."""
    entries = list(entries)
    for entry in entries:
        if entry.key not in KEY_NAMES:
            listed = "docs/keys.md lists those that it has. For a newer build's key, add `referee = engine`."
            hint = suggestion(entry.key, sorted(KEY_NAMES), otherwise=listed, most=3)
            raise InputError(f"{entry.where}: {quoted(entry.key)} is not a key of Fairy-Stockfish. {hint}")
    draft = _Draft(parent, entries, board)
    return draft.finished(), draft.cleaned


class _Draft:
    """The order of a stanza's lines does not matter: the board and the pieces come first, then the rest."""

    def __init__(self, parent: RuleSet, entries: Iterable[Entry], board: tuple[int, int] | None) -> None:
        self._rules, self._board = parent, board
        self._entries = {entry.key: entry for entry in entries}
        self.cleaned: dict[str, str] = {}

    def finished(self) -> RuleSet:
        first = ("files", "ranks")
        self._set_keys(spelling for spelling in _SPELLINGS if spelling[1] in first)
        for kind in filter(self._entries.__contains__, KINDS):
            self._set_piece(kind)
        for name in filter(self._entries.__contains__, _REGION_KEYS):
            regions = {**self._rules.regions, _REGION_KEYS[name]: self._read(name, REGION)}
            self._change(regions={piece: region for piece, region in regions.items() if region})
        for name in filter(self._entries.__contains__, SHORTHANDS):
            shorthand = SHORTHANDS[name]
            self._change(**shorthand.fields(self._read(name, shorthand.type), self._rules.ranks))
        self._set_keys(spelling for spelling in _SPELLINGS if spelling[1] not in first)
        # A child that switches the double step on again has to give its regions again.
        if not (self._rules.double_step and any(self._rules.double_step_region.values())):
            self._change(double_step=False, double_step_region=dict.fromkeys(Side, NOWHERE))
        if self._rules.n_fold_rule == 1:  # It takes two occurrences to repeat.
            self._change(n_fold_rule=2)
        return self._rules

    def _change(self, **fields: Any) -> None:
        self._rules = replace(self._rules, **fields)

    @contextmanager
    def _value_of(self, name: str) -> Iterator[str]:
        with located(f"{self._entries[name].where}: {name}"):
            yield self._entries[name].value

    def _read(self, name: str, type_: ValueType) -> Any:
        rules = self._rules
        scope = Scope(rules.letters, rules.synonyms, *(self._board or (rules.files, rules.ranks)))
        with self._value_of(name) as text:
            self.cleaned[name] = type_.write(type_.read(text, scope), scope)
        return type_.read(self.cleaned[name] if self._board else text, scope)

    def _set_keys(self, spellings: Iterable[tuple[str, str, tuple[Side, ...]]]) -> None:
        changes: dict[str, Any] = {}
        for name, field, sides in spellings:
            if name in self._entries:
                value = self._read(name, KEYS[field].type)
                old = changes.get(field, getattr(self._rules, field))
                if KEYS[field].sides:
                    value = dict.fromkeys(sides, value)
                # A list of pairs adds to the parent's.
                changes[field] = {**old, **value} if isinstance(old, Mapping) else value
        self._change(**changes)

    def _set_piece(self, kind: str) -> None:
        with self._value_of(kind) as text:
            letter, moves = _parse_piece(kind, text)
        self.cleaned[kind] = letter if moves is None else f"{letter}:{moves}"
        for other in [other for other, its in self._rules.letters.items() if its == letter]:
            self._remove_piece(other)
        if letter == NOTHING:
            self._remove_piece(kind)
        else:
            self._change(letters={**self._rules.letters, kind: letter})
        rules = self._rules
        self._change(
            synonyms=_without(rules.synonyms, kind),
            betza=_without(rules.betza, kind) if moves is None else {**rules.betza, kind: moves},
            king_type=KING if kind == KING else rules.king_type,
        )
        if kind != KING and "e" in (moves or ""):
            self._change(en_passant_types={side: rules.en_passant_types[side] | {kind} for side in Side})

    def _remove_piece(self, kind: str) -> None:
        rules = self._rules
        self._change(
            letters=_without(rules.letters, kind),
            synonyms=_without(rules.synonyms, kind),
            betza=_without(rules.betza, kind),
            promotion_piece_types={side: rules.promotion_piece_types[side] - {kind} for side in Side},
        )


def _without(by_kind: Mapping[str, str], kind: str) -> dict[str, str]:
    return {other: value for other, value in by_kind.items() if other != kind}


def _parse_piece(kind: str, text: str) -> tuple[str, str | None]:
    """The letter, or `-`, and the Betza string if there is one."""
    match = re.fullmatch(r"-|([A-Za-z])(?:\s*:\s*(.*))?", text)
    if not match or (match[1] and match[2] is None and kind in CUSTOM):
        example = "a letter and its moves in Betza notation, like m:RcpR" if kind in CUSTOM else "one letter"
        raise InputError(f"{quoted(text)} is no piece. Write {example}, or - for none.")
    if match[2] is not None:
        if kind not in (*CUSTOM, KING):
            raise InputError(f"a {kind} has fixed moves. Give these to a customPiece key.")
        betza.parse(match[2])
    return text[0].lower(), match[2]

"""Finding a variant by name, among the shipped stanzas, a user's own and the built-in variants."""

import logging
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from os import PathLike, fspath
from pathlib import Path

from harness import shipped
from harness.errors import InputError, located, quoted, suggestion
from harness.rules.general.castling_field import NO_ROOK
from harness.rules.general.placing import can_capture_while_placing
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.cleaning import Lineage, clean_text
from harness.rules.stanza.foreign import split_foreign, split_if_engine_referees
from harness.rules.stanza.ini import MAX_NAME_LENGTH, Stanza, parse_ini, read_ini, read_packaged_ini
from harness.rules.stanza.resolve import built_in_stanzas
from harness.rules.stanza.support import TWO_DUTIES, crashes, has_two_duties
from harness.rules.variant import FLIP_XIANGQI, Variant, check_settings
from harness.rules.warnings import foreign_keys, repeated_keys, warnings_for

log = logging.getLogger(__name__)

DEFAULT_VARIANT = "antixiangqi"
MAX_PARENTS = 50
#: After a variant's name, it asks for castling as in Chess960.
SHUFFLED = "960"
OTHER_NAMES = {
    "standard": "chess",
    "fromposition": "chess",
    "chess960": "fischerandom",
    "fischerrandom": "fischerandom",
    "threecheck": "3check",
    "fivecheck": "5check",
    "koth": "kingofthehill",
    "zh": "crazyhouse",
    "chinesechess": "xiangqi",
    "象棋": "xiangqi",
    **dict.fromkeys(("frc", "dfrc", "freestyle", "fischerrandomchess"), "fischerandom"),
}


def load_variant(
    name: str = DEFAULT_VARIANT,
    ini: str | PathLike[str] | None = None,
    stall: str = "draw",
    *,
    flip_rule: str | None = None,
    turn_limit: int | None = None,
) -> Variant:
    """The variant called `name`. Stanzas in the file `ini` add to the shipped ones, or replace them.

    With `stall="fewer-pieces"`, a game that stalls goes to the side with fewer pieces. The last two
    arguments are for flip xiangqi.
    """
    catalog = Catalog({} if ini is None else read_ini(Path(ini)))
    if ini is None:
        return with_flip_settings(catalog.load(name, stall), flip_rule, turn_limit)
    variant = with_flip_settings(catalog.load_and_warn(name, stall), flip_rule, turn_limit)
    return replace(variant, ini=fspath(ini))


def with_flip_settings(variant: Variant, flip_rule: str | None, turn_limit: int | None) -> Variant:
    """The variant with those of the two settings that are given."""
    limit = variant.turn_limit if turn_limit is None else turn_limit
    variant = replace(variant, flip_rule=flip_rule or variant.flip_rule, turn_limit=limit)
    check_settings(variant)
    return variant


class Catalog:
    def __init__(self, own: Mapping[str, Stanza]) -> None:
        self._own = own
        self._shipped = _shipped_stanzas()
        self.stanzas = {**self._shipped, **own}

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.stanzas, *built_in_stanzas(), FLIP_XIANGQI]))

    def is_own(self, name: str) -> bool:
        return name in self._own

    def load(self, name: str, stall: str = "draw") -> Variant:
        if name in self.stanzas:
            variant = Variant(name, _cleaned(name, *split_if_engine_referees(self.lineage(name))), stall)
        elif (found := _same_name(name, self.names())) and found != name:
            return self.load(found, stall)
        elif found:
            variant = Variant(name, "", stall)
        elif name.endswith(SHUFFLED) and (parent := _same_name(name.removesuffix(SHUFFLED), self.names())):
            return with_chess960(self.load(parent, stall))
        else:
            raise InputError(f"there is no variant {quoted(name)}. {_nearest(name, self.names())}")
        check_settings(variant)
        return variant

    def load_and_warn(self, name: str, stall: str = "draw") -> Variant:
        variant = self.load(name, stall)
        for warning in self.warnings(variant.name):
            log.warning("Warning: %s", warning)
        return variant

    def load_for_engine(self, name: str) -> Variant:
        """The user's stanza called `name`, or else their only one. It may hold keys unknown here."""
        if name not in self._own and len(self._own) != 1:
            found = f"It has {quoted(', '.join(self._own))}." if self._own else "It has none."
            raise InputError(f"the engine's file needs a stanza called {quoted(name)}, or just one. {found}")
        name = name if name in self._own else next(iter(self._own))
        known, foreign = split_foreign(self.lineage(name))
        return Variant(name, _cleaned(name, known, foreign))

    def warnings(self, name: str) -> list[str]:
        """Where a variant that loads does not do what its stanza seems to say."""
        if name not in self.stanzas:
            return []
        lineage = self.lineage(name)
        stanza, (known, foreign) = lineage.stanzas[-1], split_if_engine_referees(lineage)
        authored = [each for each in lineage.stanzas if each is stanza or self._own.get(each.name) is each]
        written = Lineage(lineage.root, authored).entries()
        warnings = warnings_for(GeneralReferee(known.rules()), written)
        found = [*repeated_keys(authored), *foreign_keys(foreign), *warnings]
        return [f"{written.get(key, stanza).where}: [{name}]: {text}" for key, text in found]

    def lineage(self, name: str) -> Lineage:
        stanzas = [self.stanzas[name]]
        while parent := self._parent(stanzas[-1]):
            if parent in stanzas:
                raise InputError(f"{parent.where}: {parent.name} inherits from itself")
            if len(stanzas) > MAX_PARENTS:
                raise InputError(f"{stanzas[0].where}: {name} has more than {MAX_PARENTS} ancestors")
            stanzas.append(parent)
        return Lineage(stanzas[-1].parent, stanzas[::-1])

    def _parent(self, stanza: Stanza) -> Stanza | None:
        """A shipped stanza keeps its shipped parent, and `[name:name]` builds on the one it replaces."""
        if stanza.faults:
            raise InputError(stanza.faults[0])
        among_own = self._own.get(stanza.name) is stanza and stanza.parent != stanza.name
        candidates = self.stanzas if among_own else self._shipped
        if stanza.parent in candidates:
            return candidates[stanza.parent]
        if stanza.parent is None or stanza.parent in built_in_stanzas():
            return None
        others = [name for name in (*candidates, *built_in_stanzas()) if name != stanza.name]
        raise InputError(
            f"{stanza.where}: there is no parent {stanza.parent}. {_nearest(stanza.parent, others)}"
        )


def with_chess960(variant: Variant) -> Variant:
    """The same rules, with castling from any files."""
    if variant.rules.chess960:
        return variant
    if not variant.rules.castling:
        raise InputError(f"{variant.name} has no castling, and so no Chess960 form")
    if variant == Variant("chess", stall=variant.stall):
        return replace(variant, name="fischerandom")
    name = variant.name[: MAX_NAME_LENGTH - len(SHUFFLED)] + SHUFFLED
    stanzas = parse_ini(f"{variant.stanza}[{name}:{variant.name}]\nchess960 = true", name)
    root = next(iter(stanzas.values())).parent
    stanza = _cleaned(name, *split_if_engine_referees(Lineage(root, list(stanzas.values()))))
    return replace(variant, name=name, stanza=stanza)


def known_as(name: str) -> str | None:
    """The shipped or built-in variant that a reader would take this name for, if any."""
    names = Catalog({}).names()
    if found := _same_name(name, names):
        return found
    parent = name.endswith(SHUFFLED) and _same_name(name.removesuffix(SHUFFLED), names)
    if parent and parent != FLIP_XIANGQI and Catalog({}).load(parent).rules.castling:
        return parent + SHUFFLED
    return None


def _same_name(name: str, names: Collection[str]) -> str | None:
    """Case, spaces and punctuation do not count, and a variant's other names are known."""
    if name in names:
        return name
    return {_bare(each): each for each in names}.get(OTHER_NAMES.get(_bare(name), _bare(name)))


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


@lru_cache(maxsize=512)
def shipped_or_own(variant: Variant) -> Variant:
    """The shipped or built-in rules that go by the variant's name, or else the variant itself."""
    if not variant.stanza or not (name := known_as(variant.name)):
        return variant
    shipped = Catalog({}).load(name)
    return replace(variant, name=shipped.name, stanza=shipped.stanza)


@cache
def _shipped_stanzas() -> dict[str, Stanza]:
    return read_packaged_ini(shipped.VARIANTS)


def _nearest(name: str, names: list[str]) -> str:
    return suggestion(name, names, otherwise="`harness variants` lists them.", most=3)


def _cleaned(name: str, lineage: Lineage, foreign: Mapping[str, str] | None = None) -> str:
    """The lineage's cleaned text. What would crash the engine is refused, at the line that brings it."""
    rules, entries = lineage.rules(), lineage.entries()

    stanza = lineage.stanzas[-1]
    own = {entry.key: entry for entry in stanza.entries}
    for key, reason in crashes(rules):
        raise InputError(
            f"{next((own[each] for each in own if each.startswith(key)), stanza).where}: [{name}]: {reason}"
        )
    blamed = next((own[key] for key in ("startFen", "maxRank", "maxFile") if key in own), stanza)
    with located(f"{blamed.where}: [{name}]: startFen"):
        referee = GeneralReferee(rules)
        # Rights that an inherited position has lost, or that a lost king cannot use, only get a warning.
        if "startFen" in own and (
            grave := [doubt for doubt in referee.start_doubts if doubt.endswith(NO_ROOK)]
        ):
            raise InputError(f"{grave[0]}, which can crash the engine")
    if has_two_duties(rules) and can_capture_while_placing(referee.maker, referee.start()):
        raise InputError(f"{own.get('mustDrop', stanza).where}: [{name}]: {TWO_DUTIES}")
    start = {"startFen": referee.fen(referee.start())} if "startFen" in entries else {}
    return clean_text(name, lineage, {**start, **(foreign or {})})

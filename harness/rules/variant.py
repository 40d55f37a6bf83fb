"""A variant as a value that can be stored or sent to a worker, and the referee that it stands for."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from harness import defaults
from harness.errors import InputError, OptionError, UnsupportedError, located, quoted, suggestion
from harness.rules.family import FLIP, Family, family_of
from harness.rules.flip.referee import FLIP_RULES, PLACE, FlipReferee
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import RED_AND_BLACK, Referee, SideNames
from harness.rules.stanza.cleaning import Lineage, clean_text
from harness.rules.stanza.foreign import split_if_engine_referees
from harness.rules.stanza.resolve import KEY_NAMES, built_in_rules, built_in_stanzas
from harness.rules.stanza.ruleset import RuleSet
from harness.rules.stanza.support import beyond_the_referee, crashes

FEWER_PIECES = "fewer-pieces"
STALL_RULES = ("draw", FEWER_PIECES)
#: The one variant that has neither a stanza nor an engine.
FLIP_XIANGQI = "flipxiangqi"
MAX_TURN_LIMIT = 1000


@dataclass(frozen=True)
class Variant:
    """A whole rule set. Get one from `load_variant`."""

    name: str
    #: The cleaned stanza with its parents folded in. It is empty for a built-in variant.
    stanza: str = ""
    #: What becomes of a game that stalls: one of STALL_RULES.
    stall: str = "draw"
    #: The user's file that it was loaded with. It serves messages, and is never stored.
    ini: str | None = field(default=None, compare=False, repr=False)
    #: These two are for flip xiangqi alone.
    flip_rule: str = field(default=PLACE, repr=False)
    turn_limit: int = field(default=defaults.TURN_LIMIT, repr=False)

    @property
    def family(self) -> Family:
        return _family(self.name, self.stanza)

    @property
    def rules(self) -> RuleSet:
        """What the stanza resolves to, or the engine's own settings. A game of chance has none."""
        return _rules(self.name, self.stanza)

    @property
    def sides(self) -> SideNames:
        return RED_AND_BLACK if self.family.has_chance else self.rules.sides

    @property
    def missing_keys(self) -> list[str]:
        """The keys that the referee lacks. With any, the engine referees its own games."""
        return beyond_the_referee(self.rules) if self.stanza else []

    @property
    def foreign_keys(self) -> list[str]:
        """The keys of its stanza that the harness does not know at all. Only a newer engine can play it."""
        return [key for key in stanza_values(self) if key not in KEY_NAMES]

    @property
    def refereeing_note(self) -> str:
        """What every result must say, if the engine referees its own games."""
        keys = "; ".join(self.missing_keys)
        return keys and f"This was refereed by the engine, which is no independent check, because of: {keys}."

    @property
    def is_redefined(self) -> bool:
        """Whether a user's stanza has given other rules to a shipped or built-in name."""
        from harness.rules.catalog import shipped_or_own  # The catalog makes variants.

        return shipped_or_own(self) != self

    def standing_json(self) -> dict[str, Any]:
        """What every result says of its rules, beside their name."""
        return {"redefined": self.is_redefined, **self.refereeing_json()}

    def refereeing_json(self) -> dict[str, Any]:
        keys = self.missing_keys
        return {"refereed_by": "engine" if keys else "referee", "missing_keys": keys}

    @property
    def as_the_engine_knows_it(self) -> "Variant":
        """No engine knows the other stall rule."""
        return replace(self, stall="draw")

    @property
    def slug(self) -> str:
        """The name, and whatever changes the rules besides a stanza, for the name of a file."""
        return "-".join([self.name, *map(str, self._named_settings().values())])

    def _named_settings(self) -> dict[str, object]:
        """The flip rule is always named, and the others unless they have their defaults."""
        values = {name: getattr(self, name) for name in self.family.settings}
        changed = [name for name in values if name == "flip_rule" or values[name] != getattr(Variant, name)]
        return {name: values[name] for name in changed}

    def __str__(self) -> str:
        named = self._named_settings()
        text = f"{self.name} with the {named.pop('stall')} rule" if "stall" in named else self.name
        remarks = [f"{value} turns" if name == "turn_limit" else str(value) for name, value in named.items()]
        if self.is_redefined:
            remarks.append("redefined")
        if self.missing_keys:
            remarks.append("refereed by the engine")
        return f"{text} ({', '.join(remarks)})" if remarks else text


@lru_cache(maxsize=512)
def _family(name: str, stanza: str) -> Family:
    """A stanza has a family by its rules, whatever name it bears."""
    if not stanza and name == FLIP_XIANGQI:
        return FLIP
    return family_of(_rules(name, stanza))


@lru_cache(maxsize=512)
def _rules(name: str, stanza: str) -> RuleSet:
    """A variant may come from a stored file, so its stanza is checked."""
    if not stanza:
        if name not in built_in_stanzas():
            raise InputError(f"{quoted(name)} is not built in, and has no stanza")
        return built_in_rules(name)
    lineage, foreign = split_if_engine_referees(Lineage.of_cleaned(stanza))
    if stanza != clean_text(name, lineage, foreign):
        raise InputError(f"the stored stanza of {quoted(name)} has been edited")
    for _, reason in crashes(rules := lineage.rules()):
        raise InputError(reason)
    return rules


def stanza_values(variant: Variant) -> dict[str, str]:
    """The keys and values of the variant's stanza."""
    entries = Lineage.of_cleaned(variant.stanza).entries() if variant.stanza else {}
    return {key: entry.value for key, entry in entries.items()}


@lru_cache(maxsize=64)
def referee_for(variant: Variant) -> Referee[Any]:
    """Our own referee, which owes nothing to the engine."""
    check_settings(variant)
    if variant.missing_keys:
        raise UnsupportedError(f"only the engine can referee {variant.name}")
    if variant.family is FLIP:
        return FlipReferee(variant.flip_rule, variant.turn_limit)
    return general_referee(variant)


def check_settings(variant: Variant) -> None:
    """A variant may come from a stored file, so everything in it is checked."""
    if variant.stall not in STALL_RULES:
        raise InputError(
            f"{quoted(variant.stall)} is no stall rule. {suggestion(variant.stall, STALL_RULES)}"
        )
    settings = variant.family.settings
    if variant.stall == FEWER_PIECES and ("stall" not in settings or variant.missing_keys):
        raise OptionError(
            "{stall} {0} is not for {1}, which has another referee. Leave it out.", FEWER_PIECES, variant.name
        )
    if variant.family is FLIP:
        _check_flip_settings(variant)
        return
    if variant.flip_rule != Variant.flip_rule or variant.turn_limit != Variant.turn_limit:
        raise InputError(f"the flip rule and the turn limit are for {FLIP_XIANGQI}, not for {variant.name}")
    general_referee(variant)


@lru_cache(maxsize=64)
def general_referee(variant: Variant) -> GeneralReferee:
    """The referee that the variant's rule set drives, even where another judges its games.

    It knows the board and the pieces, and reads any of its FENs, so it also serves to draw and to sample.
    """
    rules = variant.rules
    with located("startFen"):
        return GeneralReferee(rules, fewer_pieces=variant.stall == FEWER_PIECES)


def _check_flip_settings(variant: Variant) -> None:
    if variant.flip_rule not in FLIP_RULES:
        raise InputError(
            f"{quoted(variant.flip_rule)} is no flip rule. {suggestion(variant.flip_rule, FLIP_RULES)}"
        )
    if not 1 <= variant.turn_limit <= MAX_TURN_LIMIT:
        raise InputError(f"the turn limit must be from 1 to {MAX_TURN_LIMIT}")


def refuse_chance(variant: Variant, who: str) -> None:
    """For the engine and the solver. A stanza may be for the engine alone, and is not read here."""
    if not variant.stanza and variant.family.has_chance:
        raise UnsupportedError(
            f"{who} cannot take {variant.name}, since it is a game of chance",
            f"Try `harness match hard easy --variant {variant.name}`.",
        )

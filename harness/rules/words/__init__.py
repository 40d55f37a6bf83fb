"""A rule set in words.

>>> from harness.rules.stanza.resolve import built_in_rules
>>> describe(GeneralReferee(built_in_rules("losers")))[0]
'Captures are compulsory, among the legal moves.'
"""

from collections.abc import Iterator

from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import Side
from harness.rules.stanza.keys import COLOURS
from harness.rules.stanza.ruleset import KEYS, RuleSet
from harness.rules.words import army, endings, moves
from harness.rules.words.phrases import Phrases


def describe(referee: GeneralReferee, *, fewer_pieces: bool = False) -> list[str]:
    """A sentence for each rule."""
    say = Phrases(referee)
    first = [*moves.captures(say), *army.sentences(say), *moves.sentences(say)]
    last = [*endings.on_the_board(say), *endings.stalls(say, fewer_pieces=fewer_pieces)]
    return list(dict.fromkeys([*first, *_declared(referee.rules), *last]))


def _declared(rules: RuleSet) -> Iterator[str]:
    """A key that no sentence here speaks of says what it is declared to mean, unless it has its default."""
    default = RuleSet()
    for field, key in KEYS.items():
        value = getattr(rules, field)
        if not key.quoted or value == getattr(default, field):
            continue
        if value is True:
            yield key.meaning
        else:
            values = (
                {key.name + COLOURS[side]: value[side] for side in Side} if key.sides else {key.name: value}
            )
            settings = (f"{name} = {key.type.write(each, rules.scope)}" for name, each in values.items())
            yield f"{key.meaning.removesuffix('.')}: {', '.join(settings)}."

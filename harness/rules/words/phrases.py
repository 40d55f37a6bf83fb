"""The words for a rule set's pieces, squares and results."""

from collections.abc import Callable, Collection, Iterator, Sequence

from harness.rules.general.geometry import DIAGONAL, STRAIGHT
from harness.rules.general.pieces import kind_name
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import ANY, KINDS, KING, WAZIR
from harness.rules.stanza.values import FILE_LETTERS, Region, Value

VERBS = {Value.WIN: "wins", Value.LOSS: "loses", Value.DRAW: "draws"}
#: The order in which xiangqi's pieces are usually named. Other pieces follow the king in the engine's order.
_XIANGQI_ORDER = "kabnrcp"


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


class Phrases:
    def __init__(self, referee: GeneralReferee) -> None:
        self.referee, self.rules, self.geometry = referee, referee.rules, referee.geometry
        self.royal = KING in self.rules.letters
        self.leader = kind_name(self.rules, KING) if self.royal or not self.rules.has_generals else "general"

    def named(self, template: str) -> str:
        """With the game's own names in place of {red} and {black}."""
        return template.format(**vars(self.rules.sides))

    def for_each_side(self, clause: Callable[[Side], str]) -> Iterator[str]:
        """One sentence if the clause is the same for both sides. An empty clause says nothing."""
        red, black = map(clause, Side)
        if red == black:
            yield from [sentence(red)] if red else []
        else:
            texts = zip(Side, (red, black), strict=True)
            yield from (f"For {self.rules.sides[side]}, {text}." for side, text in texts if text)

    def in_order(self, kinds: Collection[str]) -> list[str]:
        """Those of the kinds that the rules have."""
        letters, order = self.rules.letters, _XIANGQI_ORDER if self.rules.has_generals else "k"
        known = [kind for kind in KINDS if kind in kinds and kind in letters]
        return sorted(known, key=lambda kind: (order + letters[kind]).index(letters[kind]))

    def name(self, kind: str) -> str:
        return "piece" if kind == ANY else kind_name(self.rules, kind)

    def plural(self, kind: str) -> str:
        name = self.name(kind)
        if name.startswith("piece "):
            return f"{name[-1]} pieces"
        return name + ("es" if name.endswith("s") else "s")

    def so_many(self, count: int, kind: str) -> str:
        return f"{count} {self.name(kind) if count == 1 else self.plural(kind)}"

    def plurals(self, kinds: Collection[str]) -> str:
        return "pieces" if ANY in kinds else listed(list(map(self.plural, self.in_order(kinds))))

    def one_of(self, kinds: Collection[str]) -> str:
        names = listed(list(map(self.name, self.in_order(kinds))), "or") if ANY not in kinds else "piece"
        return f"{'an' if names[:1] in 'aeiou' else 'a'} {names}"

    def squares(self, side: Side, region: Region) -> str:
        """As the side would put it: `the last rank`, `the palace`, `d4 e4 d5 e5`."""
        geometry, area = self.geometry, self.geometry.area(region)
        ranks = sorted({geometry.rank(side, square) for square in area})
        files = sorted({square % geometry.files for square in area})
        if len(area) == len(geometry.all):
            return "the whole board"
        if self.rules.has_generals and area == self._palace(side):
            return "the palace"
        if self.rules.has_generals and area == geometry.own_half(side):
            return "their own side of the river"
        if area and len(area) == len(ranks) * geometry.files:
            count = "rank" if len(ranks) == 1 else f"{len(ranks)} ranks"
            if ranks == list(range(1, len(ranks) + 1)):
                return f"the first {count}"
            if ranks == list(range(geometry.ranks - len(ranks) + 1, geometry.ranks + 1)):
                return f"the last {count}"
            return f"its own {'ranks' if len(ranks) > 1 else 'rank'} {listed(list(map(str, ranks)))}"
        if area and len(area) == len(files) * geometry.ranks:
            return f"{'files' if len(files) > 1 else 'file'} {listed([FILE_LETTERS[at] for at in files])}"
        names, others = geometry.names, sorted(set(geometry.all) - area)
        if len(others) < len(area):
            return f"all but {' '.join(names[square] for square in others)}"
        return " ".join(names[square] for square in sorted(area)) or "no square"

    def _palace(self, side: Side) -> set[int]:
        centre = self.geometry.on_rank(side, 2).start + self.geometry.files // 2
        return {centre, *self.geometry.steps(centre, STRAIGHT + DIAGONAL)}

    def is_leader(self, kind: str) -> bool:
        return kind == KING or (kind == WAZIR and self.rules.has_generals and self.rules.letters[kind] == "k")

"""The game that users get, which joins the rules, notation, drawing and the engine's referee.

>>> game = Game("antixiangqi")
>>> game.legal_moves()
['b3b10', 'h3h10']
>>> game.push_san("Cxb10")
'b3b10'
>>> game.turn, game.outcome()
(<Side.BLACK: 'black'>, None)
"""

from functools import lru_cache
from typing import Any

from harness.notation.moves import read_move, write_move
from harness.rules import RefereedGame, Variant, load_variant
from harness.rules.catalog import DEFAULT_VARIANT
from harness.rules.protocol import Referee
from harness.rules.variant import check_settings, referee_for


def any_referee(variant: Variant) -> Referee[Any]:
    """Ours, or for a variant that needs a mechanism which ours lacks, the engine. Results then say so."""
    return _engine_referee(variant) if variant.missing_keys else referee_for(variant)


@lru_cache(maxsize=64)
def _engine_referee(variant: Variant) -> Referee[Any]:
    from harness.engine.referee import EngineReferee

    check_settings(variant)
    return EngineReferee(variant)


class Game(RefereedGame):
    """A game of any variant, given by its name or as a `Variant`."""

    _referee_of = staticmethod(any_referee)

    def __init__(
        self, variant: Variant | str = DEFAULT_VARIANT, fen: str | None = None, *, play_on: bool = False
    ) -> None:
        super().__init__(load_variant(variant) if isinstance(variant, str) else variant, fen, play_on=play_on)

    def push_san(self, text: str) -> str:
        """Make a move written in SAN, or in another of the variant's notations. Returns it in UCI form."""
        self.push(move := read_move(self, text))
        return move

    def san(self, move: str) -> str:
        """A legal move in the variant's usual notation."""
        self.push(move)
        move = self.pop()
        return write_move(self.variant, self.referee, self.state, move)

    def svg(self, *, pieces: str = "chinese", flip: bool = False) -> str:
        """The position. With `flip`, it is seen from the second player's side."""
        from harness.drawing.svg import position_svg

        return position_svg(self.variant, self.fen(), pieces, flip)

    def png(self, *, pieces: str = "chinese", flip: bool = False) -> bytes:
        from harness.drawing.raster import as_png

        return as_png(self.svg(pieces=pieces, flip=flip))

    def gif(self, *, pieces: str = "chinese", flip: bool = False) -> bytes:
        """The game so far, animated."""
        from harness.drawing.raster import game_gif

        return game_gif(self, pieces, flip)

    def _repr_svg_(self) -> str:
        """How a notebook draws it."""
        return self.svg()

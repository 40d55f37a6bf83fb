"""Every notation behind one door: writing a game in the one named, and reading a move in any.

>>> from harness import Game
>>> game = Game("xiangqi")
>>> for text in ("炮二平五", "H8+7", "Hg3", "i10h10"):
...     game.push(read_move(game, text))
>>> written(game, "iccs")
['H2-E2', 'H9-G7', 'H0-G2', 'I9-H9']
>>> movetext(game)
'1. Che3 Hg8 2. Hg3 Rh10'
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

from harness.errors import InputError, MalformedMoveError, UnsupportedError, quoted, suggestion
from harness.notation import chinese, coordinates, flip, kif, san, usi, wxf
from harness.notation.matching import only
from harness.rules import RefereedGame, Side, Variant
from harness.rules.general.referee import GeneralReferee
from harness.rules.general.sfen import is_shogi
from harness.rules.protocol import Referee

Reader = Callable[[Any, Any, re.Match[str], int], str]


@dataclass(frozen=True)
class Notation:
    title: str
    #: From a referee, a state and a legal move, its text.
    write: Callable[[Any, Any, str], str]
    #: The texts that `read` takes. With the match, it is given the number of Red's back rank.
    pattern: re.Pattern[str] | None = None
    read: Reader | None = None


#: In the order in which a text is tried.
_NOTATIONS = {
    "chinese": Notation("Chinese notation", chinese.chinese, chinese.PATTERN, chinese.read),
    "wxf": Notation("WXF", wxf.wxf, wxf.PATTERN, wxf.read),
    "iccs": Notation("ICCS", coordinates.iccs, coordinates.PATTERN, coordinates.read),
    "san": Notation("SAN", san.san, san.PATTERN, san.read),
    "usi": Notation("USI", usi.usi, usi.PATTERN, usi.read),
    "uci": Notation("UCI", lambda referee, state, move: move),
}
NAMES = ("san", "uci", "iccs", "wxf", "chinese", "usi")

_TEXTS_REMEMBERED = 1 << 14
_DASHES = re.compile("[\u2010-\u2015\u2212]")
#: A move with the wall that follows its comma.
_WALLED = re.compile(r"[^\s,]+(?:,[a-l]\d[^\s,]*)?")


def notations_of(variant: Variant) -> tuple[str, ...]:
    """The notations in which the variant's moves can be written, the usual one first."""
    family = variant.family
    has_usi = not family.has_chance and is_shogi(variant.rules)
    return (*family.notations, "usi") if has_usi else family.notations


def _notation(variant: Variant, name: str | None) -> Notation:
    fitting = notations_of(variant)
    if name and name not in NAMES:
        raise InputError(f"{quoted(name)} is no notation. {suggestion(name, NAMES)}")
    if name and name not in fitting:
        raise UnsupportedError(
            f"{variant.name} cannot be written in the {name} notation", f"Use {' or '.join(fitting)}."
        )
    return _NOTATIONS[name or fitting[0]]


def write_move(variant: Variant, referee: Referee[Any], state: Any, move: str) -> str:
    """A legal move, in the variant's usual notation."""
    return _notation(variant, None).write(referee, state, move)


def written(game: RefereedGame, notation: str | None = None, *, as_on_board: bool = False) -> list[str]:
    """The text of each move. `as_on_board` is as for `san`."""
    write, referee = _notation(game.variant, notation).write, game.referee
    plies = zip(game.states, game.moves, game.states[1:], strict=False)
    if write is san.san:
        return [san.san(cast(GeneralReferee, referee), *ply, as_on_board) for ply in plies]
    return [write(referee, state, move) for state, move, _ in plies]


def movetext(
    game: RefereedGame,
    notation: str | None = None,
    comments: Mapping[int, str] | None = None,
    *,
    as_on_board: bool = False,
) -> str:
    """The game on one line: `1. Cxb10 Cxh1 2. ...`, or `7... Cxh1 8. ...` when Black starts.

    `comments` are by ply, counted from 1.
    """
    if game.variant.family.unit == "turns":
        return " ".join(written(game, notation)) if notation else flip.turns_text(game.states, game.moves)
    words: list[str] = []
    for ply, (state, text) in enumerate(
        zip(game.states, written(game, notation, as_on_board=as_on_board), strict=False), 1
    ):
        if state.turn is Side.RED:
            words.append(f"{state.fullmove}.")
        elif not words:
            words.append(f"{state.fullmove}...")
        words.append(f"{text} {{{comments[ply]}}}" if comments and comments.get(ply) else text)
    return " ".join(words)


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def plain(text: str) -> str:
    """Without full-width forms, typographic dashes and the annotator's marks."""
    return _DASHES.sub("-", unicodedata.normalize("NFKC", text)).rstrip("!?")


def split_moves(variant: Variant, text: str) -> list[str]:
    """The moves of a list. Commas part them, except before a wall."""
    has_walls = not variant.family.has_chance and variant.rules.walling_rule
    return _WALLED.findall(text) if has_walls else text.replace(",", " ").split()


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def is_move(text: str) -> bool:
    """Whether the text is a move of some variant, in some notation."""
    text = plain(text).partition(",")[0]
    return any(module.PATTERN.fullmatch(text) for module in (chinese, wxf, coordinates, san, usi))


def names_a_square(text: str) -> bool:
    """Whether the move's meaning depends on how the ranks are numbered."""
    return any(module.PATTERN.fullmatch(plain(text)) for module in (coordinates, san))


def read_move(game: RefereedGame, text: str, first_rank: int = 1) -> str:
    """The legal move that `text` describes. `first_rank` is the number of Red's back rank."""
    referee, state, text = game.referee, game.state, plain(text)
    if first_rank == 1 and referee.is_legal(state, text):
        return text
    if found := _reader(game.variant, text):
        read, match = found
        return read(referee, state, match, first_rank)
    with suppress(MalformedMoveError):
        move = referee.parse_move(text)
        return only(text, [move] if referee.is_legal(state, move) else [])
    *others, last = (_NOTATIONS[name].title for name in notations_of(game.variant))
    titles = f"{', '.join(others)} or {last}" if others else last
    raise MalformedMoveError(f"{quoted(text)} is not a move in {titles}")


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def _reader(variant: Variant, text: str) -> tuple[Reader, re.Match[str]] | None:
    """That of the first of the variant's notations whose pattern fits the text."""
    names = notations_of(variant)
    if "usi" in names and (match := kif.PATTERN.fullmatch(text)):  # KIF is read, but not written.
        return kif.read, match
    for name, notation in _NOTATIONS.items():
        if (
            name in names
            and notation.pattern
            and notation.read
            and (match := notation.pattern.fullmatch(text))
        ):
            return notation.read, match
    return None

"""Position files, openings files and books.

Each line holds one entry: a FEN, EPD or SFEN, moves from the start, or `FEN moves ...`. `name:` may stand
before an entry, and `# comment` after it. `startpos` is the start position. A book in PGN or KIF has an entry
for each game.
"""

import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from harness.errors import HarnessError, IllegalMoveError, InputError, MalformedMoveError, located, quoted
from harness.game import Game
from harness.notation.gamefile import parse_games
from harness.notation.kiffile import is_kif
from harness.notation.moves import is_move, notations_of, read_move, split_moves
from harness.notation.pgn import PgnGame
from harness.notation.usifile import ENDINGS
from harness.rules import Line, Variant
from harness.rules.epd import split_epd, without_strings
from harness.store.book_variant import suits
from harness.store.readings import RANKS, RANKS_TAGS, Reading, first_ranks, play
from harness.textfile import MEGABYTE, plain_suffix, printable, read_text

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 64 * MEGABYTE
MAX_ENTRY_LENGTH = 50_000

#: A line with more `#` than this before its comment has none.
_MOST_MARKS = 20
_UCI_PREFIX = re.compile(r"(position\s+)?(fen\b|startpos\b)?\s*", re.IGNORECASE)
#: A game in USI may end in a word such as `resign`.
_USI_ENDING = re.compile(rf"\s(?:{'|'.join(ENDINGS)})\Z")
_MOVES_WORD = re.compile(r"\bmoves\b", re.IGNORECASE)
#: A board of one rank has no slash.
_FEN = re.compile(r"/|^\S+ [wb](?!\S)")
_MOVE_NUMBER = re.compile(r"(?<!\S)\d+(?!\.\d(?!\S))[.\u2026\u3001\uff0e]+")
_COLON = re.compile("[:\N{FULLWIDTH COLON}]")
_RANKS_TAG = re.compile(r'\s*\[Ranks "(0-9|1-10)"\]\s*', re.IGNORECASE)
_PGN_TAG = re.compile(r'^\[(?!Ranks\b)\w+ +".*"\]\s*$', re.MULTILINE)


@dataclass(frozen=True)
class _Entry:
    """An entry as it is written. With no `first_rank`, the moves have to tell how the ranks are numbered."""

    fen: str | None
    moves: list[str]
    name: str = ""
    first_rank: int | None = None
    where: str = ""
    number: int = 0


def read_lines(path: Path, variant: Variant, *, play_on: bool = False) -> list[Line]:
    """All the file's entries, each checked by the referee and spelled as the referee spells it."""
    text = read_text(path, MAX_FILE_BYTES)
    return [line for _, line in read_entries(text, path, variant, play_on=play_on, any_variant=True)]


def is_pgn_book(path: Path, text: str) -> bool:
    """Whether the file holds games, in PGN or KIF, and not an entry on each line."""
    return plain_suffix(path) == ".pgn" or bool(_PGN_TAG.search(text)) or is_kif(text)


def read_entries(
    text: str, path: Path, variant: Variant, *, play_on: bool = False, any_variant: bool = False
) -> list[tuple[int, Line]]:
    """Each entry, after the number of its line."""
    if is_pgn_book(path, text):
        games = parse_games(text, path)
        _check_variant(games, path, variant, any_variant=any_variant)
        found = [(game.line, _book_line(game, path, variant, play_on)) for game in games]
    else:
        entries = _entries(text, path, variant)
        found = list(zip((each.number for each in entries), _settled(entries, variant, play_on), strict=True))
    if not found:
        raise InputError(f"{path} has no entries. Write a FEN, moves, or `FEN moves ...` on each line.")
    return found


def _check_variant(games: Sequence[PgnGame], path: Path, variant: Variant, *, any_variant: bool) -> None:
    if other := next((game for game in games if not suits(game.tags.get("variant", ""), variant)), None):
        name = quoted(other.tags["variant"].lower())
        problem = f"{path}, line {other.line}: the book is for {name}, but the variant is {variant.name}."
        if not any_variant:
            raise InputError(f"{problem} Choose that variant, or remove the book's Variant tags.")
        log.warning("Warning: %s", problem)


def _book_line(game: PgnGame, path: Path, variant: Variant, play_on: bool) -> Line:
    with located(f"{path}, line {game.fault[0] if game.fault else game.line}"):
        if game.fault:
            raise InputError(game.fault[1])
        readings = [Reading(variant, rank, play_on) for rank in first_ranks(game, variant)]
        name = ", ".join(filter(None, map(game.tags.get, ("opening", "variation"))))
        return replace(play(game.moves, game.tags.get("fen") or None, readings).line(), name=name)


def parse_lines(content: str, path: Path, variant: Variant, *, play_on: bool = False) -> list[Line]:
    return _settled(_entries(content, path, variant), variant, play_on)


def _entries(content: str, path: Path, variant: Variant) -> list[_Entry]:
    entries, first_rank = [], None
    for number, raw in enumerate(content.split("\n"), 1):
        if not raw:
            continue
        with located(where := f"{path}, line {number}"):
            text, first_rank = _after_ranks_tag(_without_comment(_within_the_limit(raw)), first_rank)
            if text:
                name, rest = _name_and_rest(text)
                entry = _entry(rest, variant)
                entries.append(_Entry(entry.fen, entry.moves, name or entry.name, first_rank, where, number))
    return entries


def parse_line(text: str, variant: Variant, *, play_on: bool = False) -> Line:
    """One entry, without its name."""
    text, first_rank = _after_ranks_tag(_within_the_limit(text), None)
    return _settled([replace(_entry(text, variant), first_rank=first_rank)], variant, play_on)[0]


def format_lines(lines: Iterable[Line]) -> str:
    return "".join(f"{line.name}: {line}\n" if line.name else f"{line}\n" for line in lines)


# The syntax of an entry


def _within_the_limit(text: str) -> str:
    if len(text) > MAX_ENTRY_LENGTH:
        raise InputError(f"the entry is longer than the limit of {MAX_ENTRY_LENGTH:,} characters")
    return text


def _after_ranks_tag(text: str, first_rank: int | None) -> tuple[str, int | None]:
    tag = _RANKS_TAG.match(text)
    return (text[tag.end() :], RANKS[tag[1]]) if tag else (text.strip(), first_rank)


def _without_comment(text: str) -> str:
    """A `#` is no comment within a name, as in `line #1: ...`, nor on a move that others follow."""
    masked = without_strings(text)
    for mark in islice(re.finditer("#", masked), _MOST_MARKS):
        before, after = masked[: mark.start()], masked[mark.end() :]
        has_moves = any(map(is_move, _MOVE_NUMBER.sub(" ", before).split()))
        begun = "/" in before or "startpos" in before or has_moves
        in_a_name = before.strip() and not begun and _COLON.search(after)
        following = _MOVE_NUMBER.sub(" ", after).split()
        moves_follow = following and all(map(is_move, following))
        on_a_move = before[-1:].strip() and (moves_follow or ("/" in before and ";" in after))
        if not (in_a_name or on_a_move):
            return text[: mark.start()]
    return text


def _name_and_rest(text: str) -> tuple[str, str]:
    masked = without_strings(text)
    position = masked.partition(";")[0]
    colons = [colon.start() for colon in _COLON.finditer(position if "/" in position else masked)]
    if colons and not text[colons[-1] + 1 :].strip():
        raise InputError("a name needs a FEN or moves after it, on the same line")
    return (_tidy(text[: colons[-1]]), text[colons[-1] + 1 :]) if colons else ("", text)


def _tidy(name: str) -> str:
    return " ".join(printable(name).split())


def _entry(text: str, variant: Variant) -> _Entry:
    text = text.strip()
    if not (text := text[1:].removesuffix('"').strip() if text.startswith('"') else text):
        raise InputError("the entry is empty. Write a FEN, moves, or `startpos`.")
    rest = _UCI_PREFIX.sub("", text, count=1)
    if "usi" in notations_of(variant):
        rest = _USI_ENDING.sub("", rest)
    masked = without_strings(rest)
    word = _MOVES_WORD.search(masked)
    head, moves = (rest[: word.start()], rest[word.end() :]) if word else (rest, "")
    if not _FEN.search(head):
        entry = _Entry(None, _moves(f"{head} {moves}", variant))
        if not entry.moves and rest == text and not word:
            raise InputError(f"{quoted(text)} has no moves. For the start position, write `startpos`.")
        return entry
    moves, semicolon, operations = moves.partition(";")
    fen, operands = split_epd(head + semicolon + operations)
    return _Entry(fen, _moves(moves, variant), _tidy(operands.get("id", "")))


def _moves(text: str, variant: Variant) -> list[str]:
    return split_moves(variant, _MOVE_NUMBER.sub(" ", text.rstrip("; ")))


# What the moves mean


def _settled(entries: Sequence[_Entry], variant: Variant, play_on: bool) -> list[Line]:
    """All the entries together settle how the ranks are numbered, as a game's moves do.

    If neither way fits, the error is that of the one that gets furthest.
    """
    open_to_doubt = any(entry.moves and entry.first_rank is None for entry in entries)
    found: list[list[Line]] = []
    failures: list[tuple[tuple[int, int], HarnessError]] = []
    for first_rank in variant.family.first_ranks if open_to_doubt else [1]:
        lines, game = [], None
        try:
            for entry in entries:
                with located(entry.where) if entry.where else nullcontext():
                    game = None
                    game = Game(variant, entry.fen, play_on=play_on)
                    for text in entry.moves:
                        _push(game, text, first_rank if entry.first_rank is None else entry.first_rank)
                lines.append(replace(game.line(), name=entry.name))
            found.append(lines)
        except HarnessError as error:
            failures.append(((len(lines), len(game.moves) if game else 0), error))
    if not found:
        raise max(failures, key=lambda failure: failure[0])[1]
    if found[0] != found[-1]:
        _doubt(entries, found[0])
    return found[0]


def _doubt(entries: Sequence[_Entry], lines: Sequence[Line]) -> None:
    """Moves in the engine's own spelling mean what they do to the engine. Any others are refused."""
    where = entries[0].where.rpartition(", line")[0]
    doubt = f"{where + ': ' if where else ''}the moves read both with ranks 1-10 and with ranks 0-9"
    squares = (re.sub("[-x]", "", text.lower()) for entry in entries for text in entry.moves)
    if list(squares) != [move for line in lines for move in line.moves]:
        raise InputError(f"{doubt}. Put the tag {RANKS_TAGS} before them.")
    log.warning("Warning: %s, and are taken as 1-10. To say which, put %s before them.", doubt, RANKS_TAGS)


def _push(game: Game, text: str, first_rank: int) -> None:
    """Text that is the engine's spelling, in any case, is read as that."""
    as_the_engines = None
    with suppress(MalformedMoveError):
        as_the_engines = game.referee.parse_move(text) if first_rank == 1 else None
    try:
        legal = as_the_engines in game.referee.legal_moves(game.state)
        move = as_the_engines if as_the_engines and legal else read_move(game, text, first_rank)
    except (InputError, IllegalMoveError) as error:
        if not as_the_engines:
            raise type(error)(f"{error} at ply {len(game.states)}, in {game.fen()}") from None
        move = as_the_engines  # The game's own refusal lists the legal moves.
    game.push(move)

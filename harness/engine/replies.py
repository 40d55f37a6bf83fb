"""The engine's replies, read from a stream of lines. Lines that belong to no reply are skipped."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from harness.engine.info import Info, parse_info
from harness.engine.process import EngineFailure

MAX_MOVES = 10_000
_MATE = 1_000_000
_SQUARE = r"[a-l]\d{1,2}"
MOVE = rf"(?:{_SQUARE}|\+?[A-Z]@){_SQUARE}(?:[a-z+-](?:{_SQUARE})?)?(?:,{_SQUARE}{_SQUARE})?"
_PERFT_ROW = re.compile(rf"({MOVE}): (\d{{1,20}})")
_PERFT_TOTAL = re.compile(r"Nodes searched: (\d{1,20})")


@dataclass(frozen=True)
class View:
    """A position as the engine sees it. `doubled` holds any moves that it listed more than once."""

    fen: str
    moves: frozenset[str]
    doubled: frozenset[str] = frozenset()

    @classmethod
    def of(cls, fen: str, counts: Mapping[str, int]) -> "View":
        """From the rows of `go perft 1`."""
        return cls(fen, frozenset(counts), frozenset(move for move, count in counts.items() if count > 1))


@dataclass(frozen=True)
class Snapshot:
    """What `d` prints of a position."""

    fen: str
    #: Its hash.
    key: str


@dataclass(frozen=True)
class Thoughts:
    """All that a search has said: each line with a score, and then the best move and the one to ponder on."""

    infos: tuple[Info, ...]
    moves: tuple[str, ...]


@dataclass(frozen=True)
class Search:
    """The engine's choice, unchecked. `score` is for the side to move: `cp 12` or `mate -3`.

    It is the last exact one. A search that runs out of nodes often ends on a bound, which is `last_score`.
    """

    move: str | None
    score: str | None = None
    depth: int | None = None
    #: The moves that it expects, with that score.
    line: tuple[str, ...] = field(default=(), compare=False)
    last_score: str | None = field(default=None, compare=False)
    last_depth: int | None = field(default=None, compare=False)
    #: From `go` to `bestmove`, if it was timed. It is infinite if no move came.
    seconds: float | None = None


def centipawns(score: str | None) -> int:
    """A number by which scores can be ordered. A quicker mate is better, and no score counts as 0."""
    unit, _, number = (score or "cp 0").partition(" ")
    return int(number) if unit == "cp" else (_MATE if int(number) > 0 else -_MATE) - int(number)


def read_ready(lines: Iterator[str]) -> None:
    """Skip to the reply to `isready`, so that nothing earlier passes for the next reply."""
    next(line for line in lines if line == "readyok")


def read_fen(lines: Iterator[str]) -> str:
    """The reply to `d`."""
    return _read_field(lines, "Fen: ")


def _read_field(lines: Iterator[str], label: str) -> str:
    return next(line for line in lines if line.startswith(label)).removeprefix(label)


def read_snapshots(lines: Iterator[str], count: int) -> list[Snapshot]:
    """The replies to `count` times `d`."""
    return [Snapshot(read_fen(lines), _read_field(lines, "Key: ")) for _ in range(count)]


def read_thoughts(lines: Iterator[str]) -> Thoughts:
    """The reply to `go`, whole."""
    infos: deque[Info] = deque(maxlen=MAX_MOVES)
    while not (line := next(lines)).startswith("bestmove"):
        if info := parse_info(line):
            infos.append(info)
    return Thoughts(tuple(infos), tuple(line.split()[1::2]))


def read_views(lines: Iterator[str], count: int) -> list[View]:
    """The replies to `count` pairs of `d` and `go perft 1`.

    A perft runs in the background, so the next board may be printed in the middle of it.
    """
    fens: list[str] = []
    divides = [_read_divide(lines, fens)[0] for _ in range(count)]
    if len(fens) != count:
        raise EngineFailure(f"printed {len(fens)} boards for {count} positions.")
    return list(map(View.of, fens, divides))


def read_perft(lines: Iterator[str]) -> dict[str, int]:
    """The reply to `go perft`, sorted by move."""
    counts, total = _read_divide(lines)
    if sum(counts.values()) != total:
        raise EngineFailure(
            f"gave perft counts that add up to {sum(counts.values())}, but a total of {total}."
        )
    return dict(sorted(counts.items()))


def read_search(lines: Iterator[str]) -> Search:
    """The reply to `go`."""
    said = []
    while not (line := next(lines)).startswith("bestmove"):
        if " score " in line and line.startswith("info "):
            said.append(line)
            del said[:-MAX_MOVES]
    words = line.split(maxsplit=2)
    infos = (info for info in map(parse_info, reversed(said)) if info and info.multipv == 1)
    last = next(infos, None)
    exact = next((info for info in infos if not info.is_bound), None) if last and last.is_bound else last
    if words[1:2] in ([], ["(none)"]):
        return Search(None)  # The score is `mate 0` for a win and a loss alike.
    if not last:
        return Search(words[1])
    if not exact:
        return Search(words[1], last_score=last.score, last_depth=last.depth)
    return Search(words[1], exact.score, exact.depth, exact.pv, last.score, last.depth)


def read_candidates(lines: Iterator[str]) -> dict[str, str]:
    """The reply to `go` with MultiPV: the first move of each of the last lines, with its score."""
    ranked = {}
    for line in takewhile(lambda line: not line.startswith("bestmove"), lines):
        if (info := parse_info(line)) and not info.is_bound and info.pv:
            ranked[info.multipv] = info.pv[0], info.score
    return dict(reversed(ranked.values()))


def _read_divide(lines: Iterator[str], fens: list[str] | None = None) -> tuple[dict[str, int], int]:
    """With `fens`, the FEN of each board is added to them, and nothing counts before the first."""
    counts: dict[str, int] = {}
    for line in lines:
        if fens is not None and line.startswith("Fen: "):
            fens.append(line.removeprefix("Fen: "))
        elif fens == []:
            continue
        elif row := _PERFT_ROW.fullmatch(line):
            counts[row[1]] = counts.get(row[1], 0) + int(row[2])
            if len(counts) > MAX_MOVES:
                raise EngineFailure(f"listed more than {MAX_MOVES} moves in one position.")
        elif total := _PERFT_TOTAL.fullmatch(line):
            return counts, int(total[1])
    raise EngineFailure("gave no perft total.")

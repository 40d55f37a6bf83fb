"""The standard set of positions for a variant."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random

from harness import shipped
from harness.diff.building import built_positions, situation_lines
from harness.errors import InputError
from harness.game import Game
from harness.rules import Line, Variant
from harness.rules.catalog import Catalog
from harness.rules.sampling import play_randomly
from harness.store.linefile import MAX_FILE_BYTES, format_lines, is_pgn_book, parse_lines
from harness.textfile import decode, extended, read_bytes

SET_SIZE, FURTHER = 209, 200
SAMPLES_PER_GAME = 4
SAMPLES_HEADING = "# Sampled from random play by `harness positions`"


def shipped_positions(variant: Variant) -> list[Line]:
    """Those of the shipped file, if there is one that was written for these very rules."""
    if not _is_shipped(variant):
        return []
    path = shipped.POSITIONS / f"{variant.name}.txt"
    return parse_lines(f'[Ranks "1-10"]{path.read_text(encoding="utf-8")}', path, variant)


def standard_positions(variant: Variant, seed: int) -> list[Line]:
    return shipped_positions(variant) or built_positions(variant, seed, SET_SIZE)


def positions_in_play(variant: Variant, seed: int) -> list[Line]:
    """The like of what a run's games will meet."""
    return shipped_positions(variant) or sample_positions(variant, seed, SET_SIZE)


def added_positions(variant: Variant, seed: int) -> list[Line]:
    """What a shipped file is checked with besides: each situation, built once in each of its forms."""
    lines = situation_lines(variant, Random(f"{seed} situations"), laps=1)
    return list(lines) if _is_shipped(variant) else []


def further_positions(variant: Variant, seed: int) -> list[Line]:
    """The same situations with other pieces around them, since a rare move needs many tries."""
    lines = situation_lines(variant, Random(f"{seed} further"))
    return [] if _is_shipped(variant) else list(islice(lines, FURTHER))


def _is_shipped(variant: Variant) -> bool:
    has_a_file = (shipped.POSITIONS / f"{variant.name}.txt").exists()
    return has_a_file and variant.name in Catalog({}).names() and not variant.is_redefined


def sample_positions(variant: Variant, seed: int, count: int, known: Sequence[Line] = ()) -> list[Line]:
    """Different positions from random games. Each keeps the move that led to it, which tests the move too."""
    rng = Random(f"{seed} positions")
    lines = dict.fromkeys(known)
    # A tiny game may not have `count` positions, so the number of games is bounded.
    for _ in range(20 * count):
        game = play_randomly(Game(variant), rng)
        moves, fens = game.moves, [game.referee.fen(state) for state in game.states]
        plies = [*rng.sample(range(len(moves)), min(len(moves), SAMPLES_PER_GAME - 1)), len(moves) - 1]
        lines.update(dict.fromkeys(Line(fens[ply], moves[ply : ply + 1]) for ply in plies))
        if len(lines) >= len(known) + count:
            break
    return list(lines)[len(known) :][:count]


def topped_up(path: Path | None, variant: Variant, seed: int, size: int) -> tuple[bytes, list[Line]]:
    """A position file of `size` entries: what `path` holds above its samples, and then the fresh samples."""
    data = read_bytes(path, MAX_FILE_BYTES) if path else b""
    text = decode(data, path).partition(SAMPLES_HEADING)[0]
    if path and (is_pgn_book(path, text) or path.suffix == ".gz"):
        raise InputError(f"samples can be added only to a plain position file, and {path} is a book")
    named = parse_lines(text, path or Path(), variant)
    samples = sample_positions(variant, seed, max(size - len(named), 0), named)
    # The user's ranks may be 0-9.
    ranks = '[Ranks "1-10"]\n' if named and _counts_from_0(text, named, variant) else ""
    added = f"{SAMPLES_HEADING}, seed {seed}.\n{ranks}{format_lines(samples)}"
    return extended(data, path, added, replacing_from=SAMPLES_HEADING), samples


def _counts_from_0(text: str, lines: list[Line], variant: Variant) -> bool:
    try:
        return parse_lines(f'[Ranks "1-10"]{text}', Path(), variant) != lines or "0-9" in text
    except InputError:
        return True

"""Lists of games, and one game in full."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from harness.analysis.tally import Tally, endings
from harness.counts import plural
from harness.game import Game
from harness.notation.moves import movetext
from harness.report.text.layout import paragraphs, table, wrapped
from harness.rules import Line, SideNames, Variant
from harness.rules.variant import FEWER_PIECES
from harness.store.records import GameRecord
from harness.store.replay import caveat, has_caveat, replay
from harness.textfile import printable

OPENING_WIDTH = 48


def opening_text(variant: Variant, line: Line) -> str:
    """The opening's name, or else its moves in SAN, after its FEN if it has one of its own."""
    if line.name:
        return line.name
    game = Game.from_line(variant, line)
    own_start = game.start_fen != Game(variant).start_fen
    return (
        " ".join(filter(None, [game.start_fen * own_start, movetext(game, as_on_board=True)]))
        or "(the start)"
    )


def line_text(game: Game, moves: Sequence[str], most: int | None = None) -> str:
    """Moves from the game's present position in SAN, or the first `most` of them."""
    line = Game.from_line(game.variant, Line(game.fen(), tuple(moves[:most])), play_on=True)
    return movetext(line) + (" ..." if len(line.moves) < len(moves) else "")


def clipped(text: str, width: int = OPENING_WIDTH) -> str:
    """Openings begin alike and differ at the end, so the end is kept."""
    return text if len(text) <= width else "... " + text[4 - width :].partition(" ")[2]


def game_list(variant: Variant, games: Sequence[GameRecord]) -> str:
    """A result that some rule could overturn is starred, and a note below the table names the rule."""
    caveats = [caveat(game, replay(game, variant)) if has_caveat(game, variant) else "" for game in games]
    listing = table(
        ["Game", "Players", "Plies", "Result", "Opening"],
        (
            [
                game.id,
                _players(game),
                len(game.moves),
                game.result(variant.sides) + (" *" if doubt else ""),
                clipped(opening_text(variant, game.opening_line)),
            ]
            for game, doubt in zip(games, caveats, strict=True)
        ),
    )
    return paragraphs(listing, *(wrapped(f"* {note}") for note in caveat_notes(caveats)))


def caveat_notes(caveats: Iterable[str | None]) -> list[str]:
    """A sentence for each different caveat among those of some games."""
    counts = Counter(filter(None, caveats))
    return [f"In {plural(count, 'game')}, {doubt}." for doubt, count in counts.items()]


def engine_caveat(variant: Variant) -> str:
    """What a reader must know of the engine's part in a result."""
    if variant.missing_keys:
        return variant.refereeing_note
    if variant.stall != FEWER_PIECES:
        return ""
    return "The engine does not know the fewer-pieces rule: it played as if stalled games were drawn."


def _players(game: GameRecord) -> str:
    return " v ".join(dict.fromkeys(game.players.values()))


def totals(games: Sequence[GameRecord], sides: SideNames) -> str:
    tally = Tally.of(games)
    reasons = ", ".join(f"{reason} {count:,}" for reason, count in endings(games).items())
    counts = f"{sides.red} {tally.red:,}, {sides.black} {tally.black:,}, {plural(tally.draws, 'draw')}"
    return f"{counts}. Endings: {reasons or 'none'}."


def _wrapped_moves(text: str) -> str:
    """A move number stays on the line of its move."""
    glue = "\N{NO-BREAK SPACE}"
    return wrapped(re.sub(r"(?<=\.) ", glue, text)).replace(glue, " ")


def game_score(record: GameRecord, game: Game, notation: str | None = None) -> str:
    """A heading and the moves, by default in the board's usual notation."""
    length = plural(len(game.moves), "ply", "plies")
    heading = printable(
        f"Game {record.id}: {_players(record)}, {length}, {record.result(game.variant.sides)}"
    )
    return paragraphs(heading, _wrapped_moves(movetext(game, notation)))


def one_game(record: GameRecord, game: Game, ply: int, notation: str | None = None) -> str:
    """The moves, and the board after `ply` plies."""
    state, doubt = game.states[ply], caveat(record, game)
    return paragraphs(
        game_score(record, game, notation),
        f"Note: {doubt}." if doubt else "",
        wrapped(game.variant.refereeing_note),
        f"After ply {ply} ({game.moves[ply - 1]}):" if ply else "Before the first move:",
        game.referee.diagram(state),
        game.referee.fen(state),
    )

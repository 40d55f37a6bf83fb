"""A position as an SVG file that needs no style sheet, and no font for its pieces."""

from collections.abc import Iterator
from html import escape

from harness.errors import InputError, UnsupportedError, quoted, suggestion
from harness.report.artwork import CREDIT, artwork
from harness.report.boards import CHESS, EMPTY, BoardKind, board_kind
from harness.rules.variant import Variant, referee_for

PIECE_STYLES = ("chinese", "western")

_MARGIN = 36
_WOOD, _DARK_SQUARE, _LINE = "#ecd9b0", "#c09a6b", "#7a5c36"
_FACE, _RED, _BLACK = "#fdf6e3", "#b5271d", "#23201c"


def position_svg(variant: Variant, fen: str, pieces: str = "chinese", flipped: bool = False) -> str:
    """Red is at the bottom unless `flipped`. An 8x8 board always has chess pieces."""
    if variant.is_flip:
        raise UnsupportedError(f"{variant.name} cannot be drawn as SVG")
    if pieces not in PIECE_STYLES:
        raise InputError(f"{quoted(pieces)} is no style of pieces. {suggestion(pieces, PIECE_STYLES)}")
    referee, kind = referee_for(variant), board_kind(variant)
    fen = referee.fen(referee.parse_fen(fen))
    grid = kind.grid(fen)[:: -1 if flipped else 1]
    width, height = 100 * kind.files + 2 * _MARGIN, 100 * kind.ranks + 2 * _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-_MARGIN} {-_MARGIN} {width} {height}" '
        f'width="{width // 2}" height="{height // 2}" role="img">',
        f"<title>{escape(fen)}</title>",
        f'<rect x="{-_MARGIN}" y="{-_MARGIN}" width="{width}" height="{height}" rx="14" fill="{_WOOD}"/>',
        *(_chequers() if kind is CHESS else _ruling()),
        *_coordinates(kind, flipped),
        *(
            f'<g transform="translate({index % kind.files * 100 + 50} {index // kind.files * 100 + 50})">'
            f"{_figure(letter) if kind is CHESS else _disc(letter, pieces)}</g>"
            for index, letter in enumerate(grid)
            if letter != EMPTY
        ),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _ruling() -> Iterator[str]:
    yield f"<desc>{CREDIT}</desc>"
    yield f'<path d="{artwork()["lines"]}" fill="none" stroke="{_LINE}" stroke-width="2"/>'
    yield f'<rect x="42" y="42" width="816" height="916" fill="none" stroke="{_LINE}" stroke-width="4"/>'
    for x, path in artwork()["river"]:
        yield f'<path transform="translate({x} 500) scale(.9)" d="{path}" fill="{_LINE}" opacity=".7"/>'


def _chequers() -> Iterator[str]:
    dark = (f"M{x}00 {y}00h100v100h-100z" for x in range(8) for y in range(8) if (x + y) % 2)
    yield f'<path d="{"".join(dark)}" fill="{_DARK_SQUARE}"/>'
    yield f'<rect width="800" height="800" fill="none" stroke="{_LINE}" stroke-width="2"/>'


def _coordinates(kind: BoardKind, flipped: bool) -> Iterator[str]:
    step = -1 if flipped else 1
    yield f'<g font-family="sans-serif" font-size="22" text-anchor="middle" fill="{_LINE}">'
    for index, file in enumerate("abcdefghi"[: kind.files][::step]):
        yield f'<text x="{index * 100 + 50}" y="{kind.ranks * 100 + 24}">{file}</text>'
    for index, rank in enumerate(range(kind.ranks, 0, -1)[::step]):
        yield f'<text x="-17" y="{index * 100 + 58}">{rank}</text>'
    yield "</g>"


def _disc(letter: str, style: str) -> str:
    ink = _RED if letter.isupper() else _BLACK
    shape = ' transform="scale(.74)" fill-rule="evenodd"' if style == "western" else ""
    return (
        f'<circle r="45" fill="{_FACE}" stroke="{_LINE}" stroke-width="2"/>'
        f'<circle r="39" fill="none" stroke="{ink}" stroke-width="2"/>'
        f'<path d="{artwork()["pieces"][style][letter]}" fill="{ink}"{shape}/>'
    )


def _figure(letter: str) -> str:
    return (
        f'<path d="{artwork()["pieces"]["chess"][letter]}" fill="{_FACE if letter.isupper() else _BLACK}" '
        f'fill-rule="evenodd" stroke="{_BLACK}" stroke-width="3" stroke-linejoin="round"/>'
    )

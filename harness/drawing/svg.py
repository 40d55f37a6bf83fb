"""A position as an SVG file that needs no style sheet, and no font for a piece that has a picture."""

from collections import Counter
from collections.abc import Iterator
from html import escape

from harness.counts import plural
from harness.drawing.artwork import CREDIT, glyphs
from harness.drawing.boards import Design, Picture, board_kind
from harness.drawing.faces import Face
from harness.errors import InputError, quoted, suggestion
from harness.rules import Side, Variant, general_referee
from harness.rules.general.geometry import EMPTY
from harness.rules.stanza.values import FILE_LETTERS
from harness.rules.variant import referee_for

PIECE_STYLES = ("chinese", "western")

_MARGIN = 36
#: The height of a side's pocket, and the width that the count of its checks takes.
_POCKET, _CHECKS = 100, 260
_WOOD, _POCKET_WOOD, _DARK_SQUARE, _LINE = "#ecd9b0", "#dfc897", "#c09a6b", "#7a5c36"
_FACE, _RED, _BLACK, _MARK = "#fdf6e3", "#b5271d", "#23201c", "#c3cc62"
_WALLS = {"wall": "#6d655c", "duck": "#f4c430"}
#: All that are used, with that of the background first.
COLOURS = (_WOOD, _POCKET_WOOD, _DARK_SQUARE, _LINE, _FACE, _RED, _BLACK, _MARK, *_WALLS.values())


def position_svg(
    variant: Variant, fen: str, pieces: str = "chinese", flipped: bool = False, last_move: str = ""
) -> str:
    """Red is at the bottom unless `flipped`. Only discs have Chinese characters."""
    if pieces not in PIECE_STYLES:
        raise InputError(f"{quoted(pieces)} is no style of pieces. {suggestion(pieces, PIECE_STYLES)}")
    referee = referee_for(variant) if variant.family.has_chance else general_referee(variant)
    fen, kind = referee.fen(referee.parse_fen(fen)), board_kind(variant)
    design, picture = kind.design, kind.read(fen)
    top = _MARGIN + _POCKET * design.pockets
    below = _MARGIN + _POCKET if design.name == "flip" else top
    width, height = 100 * design.files + 2 * _MARGIN, top + 100 * design.ranks + below
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-_MARGIN} {-top} {width} {height}" '
        f'width="{width // 2}" height="{height // 2}" role="img" '
        'font-family="sans-serif" text-anchor="middle">',
        f"<title>{escape(fen)}</title>",
        *([f"<desc>{CREDIT}</desc>"] if design.name != "chess" else []),
        f'<rect x="{-_MARGIN}" y="{-top}" width="{width}" height="{height}" rx="14" fill="{_WOOD}"/>',
        *_ground(design, flipped, kind.squares(last_move)),
        *_coordinates(design, flipped),
        *(
            f'<g transform="translate({at % design.files * 100 + 50} {at // design.files * 100 + 50})">'
            f"{_piece(design, code, pieces)}</g>"
            for at, code in enumerate(picture.grid[:: -1 if flipped else 1])
            if code != EMPTY
        ),
    ]
    for side in Side if design.pockets else ():
        parts += _pocket(design, picture, side, pieces, flipped)
    if design.name == "flip":
        parts += _pool(design, picture, pieces)
    return "\n".join([*parts, "</svg>\n"])


def _ground(design: Design, flipped: bool, marked: tuple[int, ...]) -> Iterator[str]:
    ground = design.ground
    turn = f' transform="rotate(180 {50 * design.files} {50 * design.ranks})"' if flipped else ""
    if ground.dark:
        yield f'<path d="{ground.dark}" fill="{_DARK_SQUARE}"{turn}/>'
    for row, file in (divmod(square, design.files) for square in marked):
        yield f'<path d="M{100 * file} {100 * row}h100v100h-100z" fill="{_MARK}"{turn}/>'
    for path, thickness in ((ground.lines, 2), (ground.frame, 4)):
        if path:
            yield f'<path d="{path}" fill="none" stroke="{_LINE}" stroke-width="{thickness}"{turn}/>'
    for x, character in ground.river:
        place = f"translate({x} {50 * design.ranks}) scale(.9)"
        yield f'<path transform="{place}" d="{glyphs()[character]}" fill="{_LINE}" opacity=".7"/>'


def _coordinates(design: Design, flipped: bool) -> Iterator[str]:
    step = -1 if flipped else 1
    yield f'<g font-size="22" fill="{_LINE}">'
    for index, file in enumerate(FILE_LETTERS[: design.files][::step]):
        yield f'<text x="{index * 100 + 50}" y="{design.ranks * 100 + 24}">{file}</text>'
    for index, rank in enumerate(range(design.ranks, 0, -1)[::step]):
        yield f'<text x="-17" y="{index * 100 + 58}">{rank}</text>'
    yield "</g>"


def _pool(design: Design, picture: Picture, style: str) -> Iterator[str]:
    """How many pieces lie face down, and the one that waits to be placed."""
    top, width = 100 * design.ranks + _MARGIN, 100 * design.files
    yield f'<rect y="{top}" width="{width}" height="88" rx="10" fill="{_POCKET_WOOD}"/>'
    place = f'x="{width - 16}" y="{top + 54}" text-anchor="end"'
    yield f'<text {place} font-size="28" fill="{_BLACK}">{len(picture.pool)} face down</text>'
    if picture.hand:
        yield f'<g transform="translate(46 {top + 44}) scale(.84)">{_piece(design, picture.hand, style)}</g>'


def _pocket(design: Design, picture: Picture, side: Side, style: str, flipped: bool) -> Iterator[str]:
    """A side's pieces in hand, which shrink to fit, and the checks that it has still to give."""
    width, near = 100 * design.files, (side is Side.RED) != flipped
    top = 100 * design.ranks + _MARGIN if near else -_POCKET - _MARGIN + 12
    held = Counter(code for code in picture.pool if design.faces[code].side is side)
    size = min(84.0, max(width - _CHECKS if picture.checks else width, 100) / max(len(held), 1))
    yield f'<g id="{side}-pocket"><rect y="{top}" width="{width}" height="88" rx="10" fill="{_POCKET_WOOD}"/>'
    for index, (code, count) in enumerate(held.items()):
        place = f"translate({(index + 0.5) * size:g} {top + 44}) scale({size / 100:g})"
        badge = _badge(str(count), _BLACK) if count > 1 else ""
        yield f'<g transform="{place}">{_piece(design, code, style)}{badge}</g>'
    if picture.checks:
        words = f"{plural(picture.checks[side is Side.BLACK], 'check')} to give"
        place = f'x="{width - 16}" y="{top + 54}" text-anchor="end"'
        yield f'<text {place} font-size="28" fill="{_BLACK}">{words}</text>'
    yield "</g>"


def _piece(design: Design, code: str, style: str) -> str:
    face = design.faces[code]
    if not face.side:
        return _figure(face, _WALLS[face.picture])
    is_red = face.side is Side.RED
    if design.name != "chess":
        shapes = _disc(face, style, _FACE, _RED if is_red else _BLACK)
    elif face.picture:
        shapes = _figure(face, _FACE if is_red else _BLACK)
    else:
        shapes = _disc(face, style, *((_FACE, _BLACK) if is_red else (_BLACK, _FACE)))
    return shapes + _badge(face.letters, _RED) if face.picture and face.letters else shapes


def _disc(face: Face, style: str, paper: str, ink: str) -> str:
    if face.character and style == "chinese":
        mark = f'<path d="{glyphs()[face.character]}" fill="{ink}"/>'
    elif face.picture:
        mark = f'<path d="{glyphs()[face.picture]}" fill="{ink}" transform="scale(.74)" fill-rule="evenodd"/>'
    else:
        size = 50 if len(face.letters) == 1 else 38
        mark = f'<text dy=".35em" font-size="{size}" font-weight="bold" fill="{ink}">{face.letters}</text>'
    return (
        f'<circle r="45" fill="{paper}" stroke="{_LINE}" stroke-width="2"/>'
        f'<circle r="39" fill="none" stroke="{ink}" stroke-width="2"/>{mark}'
    )


def _figure(face: Face, colour: str) -> str:
    return (
        f'<path d="{glyphs()[face.picture]}" fill="{colour}" '
        f'fill-rule="evenodd" stroke="{_BLACK}" stroke-width="3" stroke-linejoin="round"/>'
    )


def _badge(text: str, colour: str) -> str:
    return (
        f'<circle cx="29" cy="-29" r="20" fill="{colour}" stroke="{_FACE}" stroke-width="2"/>'
        f'<text x="29" y="-29" dy=".35em" font-size="24" font-weight="bold" fill="{_FACE}">{text}</text>'
    )

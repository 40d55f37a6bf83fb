"""What a stored table comes to, in the colours in which it was asked for."""

from msgspec import structs

from harness.rules.general.position import Position
from harness.search.exact.materials import Material, Materials
from harness.search.exact.symmetry import BoardView
from harness.store.tables import Ending, LongestWin, Shares, StoredTables, read_header


def summary(materials: Materials, stored: StoredTables, material: Material) -> Ending:
    canonical = materials.canonical(material)
    ending = read_header(stored.path(materials.name(canonical))).ending
    assert ending
    if material == canonical or not (view := materials.flip(canonical)):
        return ending
    return structs.replace(
        ending,
        material=materials.name(material),
        red_to_move=_exchanged(ending.black_to_move),
        black_to_move=_exchanged(ending.red_to_move),
        longest_red_win=_seen_in(materials, view, ending.longest_black_win),
        longest_black_win=_seen_in(materials, view, ending.longest_red_win),
    )


def _exchanged(shares: Shares) -> Shares:
    return structs.replace(shares, red=shares.black, black=shares.red)


def _seen_in(materials: Materials, view: BoardView, win: LongestWin | None) -> LongestWin | None:
    if not win:
        return None
    encoder = materials.encoder
    state = encoder.referee.fens.parse(win.fen)[0]
    images = {
        view.squares[square]: encoder.codes[encoder.pieces[code] ^ view.swap]
        if code in encoder.pieces
        else code
        for square, code in zip(encoder.squares, state.board, strict=True)
    }
    board = "".join(map(images.__getitem__, encoder.squares))
    return LongestWin(win.plies, encoder.referee.fen(Position(board, state.turn.other)))

"""Boards and pieces, as the rules give them."""

from xml.etree import ElementTree

import pytest

from harness import Game, load_variant
from harness.drawing.boards import board_kind
from harness.drawing.svg import position_svg
from tests.cli import write

BIG = "[big:chess]\nmaxFile = l\nmaxRank = 10\ncustomPiece1 = b:ZC\ncustomPiece2 = x:R\nrook = -\n"
BIG += "startFen = 11k/12/12/12/12/5*6/12/12/12/KBX9 w - - 0 1\n"


def design(name):
    return board_kind(load_variant(name)).design


def texts(variant, fen=None):
    picture = ElementTree.fromstring(position_svg(variant, fen or Game(variant).fen()))
    return [text.text for text in picture.findall(".//{*}text")]


def test_moves_choose_the_picture_and_a_letter_stands_in():
    variant = load_variant("big", write("big.ini", BIG))
    faces = board_kind(variant).design.faces
    assert (faces["B"].picture, faces["X"].picture, faces["*"].picture) == ("", "rook", "wall")
    assert {"l", "10", "B"} <= set(texts(variant))
    assert [design("knightmate").faces[code].picture for code in "KM"] == ["king", ""]
    assert [design("janggi").faces[code].character for code in "KAb"] == ["帥", "仕", "象"]
    assert design("duck").faces["*"].picture == "duck"


@pytest.mark.parametrize(
    ("variant", "palace_lines", "river"),
    [("xiangqi", 8, True), ("janggi", 8, False), ("minixiangqi", 8, False), ("riverxiangqi", 0, True)],
)
def test_palaces_and_the_river_come_from_the_rules(variant, palace_lines, river):
    ground = design(variant).ground
    assert (ground.lines.count("l"), bool(ground.river)) == (palace_lines, river)


def test_pockets_promotions_and_checks_are_drawn():
    assert {"+P", "18"} <= set(texts(load_variant("shogi"), f"k8/9/9/9/4+P4/9/9/9/8K[{'p' * 18}] w"))
    assert "~" in texts(load_variant("crazyhouse"), "k7/8/8/8/8/8/8/1Q~5K[] w")
    assert "1 check to give" in texts(load_variant("3check"), "k7/8/8/8/8/8/8/1Q5K w - - 1+3 0 1")


def test_the_squares_of_a_move():
    kind = board_kind(load_variant("amazons"))
    named = [list(map(kind.square_name, kind.squares(move))) for move in ("j1j10,j10a1", "a1a1,a1d4", "e2e2")]
    assert named == [["j1", "j10"], ["d4"], []]

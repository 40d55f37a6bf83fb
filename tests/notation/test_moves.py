"""Each notation, written and read."""

from random import Random

import pyffish
import pytest

from harness.errors import IllegalMoveError, MalformedMoveError, UnsupportedError
from harness.game import Game
from harness.notation.matching import AmbiguousMoveError
from harness.notation.moves import read_move, written
from harness.rules.sampling import play_randomly
from harness.rules.stanza.resolve import built_in_stanzas
from harness.rules.xiangqi import START_FEN as START
from tests.rules.oracle import SHIPPED, taught_to_pyffish
from tests.sweeps import sampled

CHARIOTS = "5k3/9/9/9/9/1R7/9/1R7/9/3K5 w"
THREE = "5k3/9/2P6/2P6/2P6/9/9/9/9/3K5 w"
FOUR = "5k3/2P6/2P6/2P6/2P6/9/9/9/9/3K5 w"
TWO_FILES = "5k3/9/2P3P2/2P3P2/9/9/9/9/9/3K5 w"
BLACK_FILES = "5k3/9/9/9/9/2p3p2/2p3p2/2p6/9/3K5 b"
GUARDS = "5k3/9/9/9/9/2B6/9/3A5/9/2BAK4 w"
CANNONS = "5k3/9/9/C1C6/9/C1C6/9/9/9/3K5 w"


def fen_id(value):
    return value[:24]


@pytest.mark.parametrize(
    ("fen", "move", "wxf", "chinese", "others"),
    [
        (START, "h3e3", "C2=5", "炮二平五", "C2.5 c2=5 砲二平五 炮2平5 Che3!? h3-e3"),
        (START, "h1g3", "H2+3", "马二进三", "N2+3 傌二進三 Ng3"),
        (START.replace(" w ", " b "), "h10g8", "H8+7", "马８进７", "h8+7 馬8進7 马八进七"),
        (CHARIOTS, "b5e5", "R+=5", "前车平五", "+R=5 +R.5 R+.5 前車平五 车前平五"),
        (CHARIOTS, "b3b2", "R--1", "后车退一", "-R-1 後俥退一"),
        (THREE, "c7d7", "27=6", "中兵平六", "P==6 Pb.6 27.6 二兵平六"),
        (THREE, "c6b6", "37=8", "后兵平八", "P-=8 三兵平八"),
        (FOUR, "c7d7", "37=6", "三兵平六", "Pc=6"),
        (TWO_FILES, "g7h7", "23=2", "二兵平二", "-3=2 后三平二 后兵三平二 后兵平二"),
        (TWO_FILES, "c8c9", "17+1", "三兵进一", "+7+1 Pc+1 前七进一 前兵七进一"),
        (BLACK_FILES, "g4g3", "17+1", "四卒进１", "前７进１"),
        (GUARDS, "d3e2", "A6-5", "仕六退五", "前仕退五 A+-5"),
        (GUARDS, "c1e3", "E7+5", "相七进五", "B7+5 Bc1e3"),
        (CANNONS, "a5b5", "29=8", "后炮九平八", "-9=8"),
    ],
    ids=fen_id,
)
def test_one_move(fen, move, wxf, chinese, others):
    game = Game("xiangqi", fen)
    for text in (wxf, chinese, *others.split()):
        assert read_move(game, text) == move
    game.push(move)
    assert written(game, "wxf") + written(game, "chinese") == [wxf, chinese]
    assert pyffish.get_san("xiangqi", game.start_fen, move, False, pyffish.NOTATION_XIANGQI_WXF) == wxf


@pytest.mark.parametrize(
    ("fen", "text", "error"),
    [
        (THREE, "P7=6", AmbiguousMoveError),
        (TWO_FILES, "前兵进一", AmbiguousMoveError),
        (CHARIOTS, "车八平五", AmbiguousMoveError),
        (START, "Ce3", AmbiguousMoveError),
        (START, "Cxb4", IllegalMoveError),
        (START, "前炮平五", IllegalMoveError),
        (START, "H2+4", IllegalMoveError),
        (START, "a0a1", IllegalMoveError),
        (START, "Qh5", IllegalMoveError),
        (START, "castle", MalformedMoveError),
    ],
    ids=lambda value: str(value)[:24],
)
def test_text_that_is_not_one_legal_move(fen, text, error):
    game = Game("xiangqi", fen)
    with pytest.raises(error, match=text.replace("+", r"\+")):
        read_move(game, text)


def assert_round_trips(game):
    for notation in game.variant.family.notations:
        first_rank = 0 if notation == "iccs" else 1
        again = Game(game.variant, game.start_fen)
        for text in written(game, notation):
            again.push(read_move(again, text, first_rank))
        assert again.moves == game.moves


@pytest.mark.parametrize("name", sampled(SHIPPED, 3))
def test_random_games_round_trip(name):
    rng = Random(0)
    for _ in range(3):
        assert_round_trips(play_randomly(Game(name), rng, plies=120))


@pytest.mark.parametrize("name", sampled(built_in_stanzas(), 10))
def test_a_game_of_each_built_in_variant_round_trips(name):
    assert_round_trips(play_randomly(Game(name), Random(0), plies=80))


@pytest.mark.parametrize("fen", [THREE, FOUR, TWO_FILES, BLACK_FILES, GUARDS, CANNONS], ids=fen_id)
def test_every_move_of_a_tandem_round_trips(fen):
    for move in Game("xiangqi", fen).legal_moves():
        game = Game("xiangqi", fen)
        game.push(move)
        assert_round_trips(game)


@pytest.mark.parametrize("name", SHIPPED)
def test_wxf_is_pyffishs(name):
    variant, rng = taught_to_pyffish(name), Random(1)
    for _ in range(6):
        game = play_randomly(Game(variant), rng, plies=200)
        theirs = pyffish.get_san_moves(
            name, game.start_fen, list(game.moves), False, pyffish.NOTATION_XIANGQI_WXF
        )
        assert written(game, "wxf") == theirs


def test_a_notation_for_another_board_is_refused():
    with pytest.raises(UnsupportedError, match="Use san or uci"):
        written(Game("chess"), "wxf")

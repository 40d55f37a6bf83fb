import pytest

from harness.errors import InputError
from harness.game import Game
from harness.rules.xiangqi import START_FEN

BOARD = START_FEN.split()[0]


@pytest.mark.parametrize(
    ("typed", "fields"),
    [
        (BOARD, "w - - 0 1"),
        (BOARD.translate(str.maketrans("nbNB", "heHE")), "w - - 0 1"),
        (f"{BOARD} r", "w - - 0 1"),
        (f"{BOARD} W - -", "w - - 0 1"),
        (f"{BOARD} b", "b - - 0 1"),
        (f"{BOARD} Black - - 7 9", "b - - 7 9"),
        (f"{BOARD} w - - 7", "w - - 7 1"),
        (f"{BOARD} w 7 9", "w - - 7 9"),
        (f"{BOARD} w - - 0 0", "w - - 0 1"),
        (f"  {BOARD}\tw  - - 0 1 \r\n", "w - - 0 1"),
    ],
)
def test_a_fen_as_people_write_it(typed, fields):
    assert Game("antixiangqi", typed).fen() == f"{BOARD} {fields}"


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "has 10 ranks"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "this one has 8"),
        (f"9/{BOARD}", "this one has 11"),
        ("5k3/9/9/9/9/9/9/9/9/3K4", "rank 1, '3K4', does not have 9 squares"),
        ("5k4/9/9/9/9/9/9/9/9/3K5", "rank 10, '5k4', does not have 9 squares"),
        ("5k3/9/9/9/9/9/9/9/9/RNBAKABNRR", "does not have 9 squares"),
        ("5g3/9/9/9/9/9/9/9/9/3K5", "rank 10 has 'g', which is no piece"),
        ("5k3/9/9/9/9/9/9/9/9/3帥5", "rank 1 has '帥'"),
        (f"{BOARD} x", "the side to move is 'x'"),
        (f"{BOARD} w - - -1 1", "two counters"),
        (f"{BOARD} w - - 0 10000", "up to 9999"),
        (f"{BOARD} w - - 0 1 2", "two counters"),
    ],
)
def test_a_malformed_fen(fen, cause):
    with pytest.raises(InputError, match=f"malformed FEN .*{cause}"):
        Game("antixiangqi", fen)


@pytest.mark.parametrize(
    ("name", "fen", "cause"),
    [
        ("antixiangqi", "5k3/9/9/9/9/9/9/9/9/2K6", "Red's general on c1 is outside its region"),
        ("antixiangqi", "5k3/9/9/4a4/9/9/9/9/9/3K5", "Black's advisor on e7 is outside its region"),
        ("codrusxiangqi", "5k3/9/9/9/2B6/9/9/9/9/3K5", "Red's elephant on c6 is outside its region"),
        ("losersxiangqi", "5k3/9/9/9/9/9/9/9/9/R8", "Red must have one general, not 0"),
        ("plainxiangqi", "4kk3/9/9/9/9/9/9/9/9/3K5", "Black must have one general, not 2"),
        ("plainxiangqi", "5k3/9/9/9/9/5R3/9/9/9/3K5 w", "Black's general is in check"),
        ("losersxiangqi", "4k4/9/9/9/9/9/9/9/9/4K4 b", "Red's general .* faces the other general"),
        ("plainxiangqi", "9/9/9/9/9/9/9/9/9/K8", "a1 is outside its region; Black must have one general"),
    ],
)
def test_an_impossible_fen_is_refused_but_not_where_pieces_are_free(name, fen, cause):
    with pytest.raises(InputError, match=f"impossible FEN .*{cause}"):
        Game(name, fen)
    assert Game("freexiangqi", fen).fen().startswith(fen)


def test_unusual_material_is_fine():
    fen = "5k3/9/9/9/9/9/9/9/PPPPPPPPP/RRRKRRRRR w - - 0 1"
    assert Game("losersxiangqi", fen).fen() == fen


def test_the_start_position_is_not_changed_by_play():
    Game().push("b3b10")
    assert Game().fen() == START_FEN

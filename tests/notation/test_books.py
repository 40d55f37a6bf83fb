"""Books for matches: entries that are over, other variants, and EPD in capitals."""

from random import Random

import pytest

from harness import Game, load_variant
from harness.errors import InputError
from harness.rules.epd import split_epd
from harness.store.books import read_book
from harness.store.linefile import read_lines
from tests.cli import CASES, write

CHESS = load_variant("chess")


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("book.pgn", '[Event "a"]\n1. e4 *\n[Event "b"]\n1. f3 e5 2. g4 Qh4# 0-1', "line 3: this opening"),
        ("book.txt", "e4\nfool: f3 e5 g4 Qh4", "line 2: 'fool'"),
        ("book.epd", "e4\n7k/5Q2/6K1/8/8/8/8/8 b - -", "line 2: this opening"),
    ],
)
def test_an_opening_that_is_over_is_named_and_left_out(caplog, name, text, named):
    path = write(name, text)
    assert [line.moves for line in read_book(path, CHESS, 1)[1]] == [("e2e4",)]
    assert f"{named} is already over" in caplog.text
    assert len(read_lines(path, CHESS)) == 2


def test_a_book_with_nothing_to_play_is_refused():
    with pytest.raises(InputError, match=r"every opening in .* is already over"):
        read_book(CASES / "finished-book.pgn", CHESS, 1)


def test_games_without_tags_are_an_opening_each():
    lines = read_book(CASES / "tagless-book.pgn", CHESS, 1)[1]
    assert [line.moves for line in lines] == [("e2e4", "e7e5"), ("d2d4", "d7d5")]


def test_a_book_for_another_variant_is_refused():
    with pytest.raises(InputError, match="the book is for 'atomic', but the variant is chess"):
        read_book(CASES / "other-variant-book.pgn", CHESS, 1)


def test_numbered_openings_for_another_variant_get_a_warning(caplog):
    assert len(read_lines(CASES / "other-variant-book.pgn", CHESS)) == 1
    assert "the book is for 'atomic'" in caplog.text


@pytest.mark.parametrize(
    ("tag", "name"),
    [
        ("Atomic", "atomic"),
        ("Standard", "chess"),
        ("From Position", "chess"),
        ("Three-check", "3check"),
        ("King of the Hill", "kingofthehill"),
        ("Chess960", "fischerandom"),
        ("chess", "atomic"),
        ("chess", "crazyhouse"),
        ("chess", "antichess"),
        ("atomic", "Child"),
        ("Child", "grandchild"),
        ("twin", "chess"),
    ],
)
def test_a_book_suits_descendants_and_the_same_rules(caplog, tag, name):
    ini = write("my.ini", "[Child:atomic]\nnMoveRule = 9\n[grandchild:Child]\nnFoldRule = 4\n[twin:chess]\n")
    path = write("book.pgn", f'[Variant "{tag}"]\n1. e4 e5 *')
    assert len(read_book(path, load_variant(name, ini), 1)[1]) == 1
    assert "the book is for" not in caplog.text


def test_opcodes_may_be_in_capitals():
    assert read_book(CASES / "upper-case.epd", CHESS, 1)[1][0].fen.endswith(" 12 30")
    [line] = read_book(
        write("a.epd", '4k3/8/8/8/8/8/8/R3K3 w - - BM Ra8+; C0 "x"; ID "rook"; Hmvc 3'), CHESS, 1
    )[1]
    assert (line.name, line.fen) == ("rook", "4k3/8/8/8/8/8/8/R3K3 w - - 3 1")
    assert Game("chess", "4k3/8/8/8/8/8/8/R3K3 w FMVN 7").fen().endswith(" 0 7")


@pytest.mark.parametrize("fields", ["w CE - 0 1", "w ID -", "w ACD e6", "b ce 1", "b CE"])
def test_castling_rights_and_hands_are_no_opcodes(fields):
    assert split_epd(f"8/8 {fields}") == (f"8/8 {fields}", {})


def test_a_chess960_book_suits_the_chess960_form_of_a_descendant():
    fen = "bqnrnkrb/pppppppp/8/8/8/8/PPPPPPPP/BQNRNKRB w GDgd - 0 1"
    path = write("book.pgn", f'[Variant "Chess960"]\n[FEN "{fen}"]\n\n1. O-O *')
    assert [line.moves for line in read_book(path, load_variant("atomic960"), 1)[1]] == [("f1g1",)]
    with pytest.raises(InputError, match="the book is for 'chess960'"):
        read_book(path, load_variant("atomic"), 1)


def large_book(name, entry):
    """Entry n has n on its move counter. The one after the 700th is no position at all."""
    fens = [f"4k3/8/8/8/8/8/8/R3K3 w - - 0 {number}" for number in range(1, 701)]
    return write(name, "".join(map(entry, [*fens, "8/8/8"])))


BOOKS = [("a.epd", "# a remark\n{}\n".format), ("a.pgn", '[Event "?"]\n[FEN "{}"]\n\n*\n\n'.format)]


@pytest.mark.parametrize(("name", "entry"), BOOKS)
def test_only_the_entries_that_are_needed_are_read_from_a_large_book(name, entry):
    path = large_book(name, entry)
    (book, lines), (same, more) = read_book(path, CHESS, 3), read_book(path, CHESS, 500)
    assert [int(line.fen.split()[-1]) for line in more] == list(range(1, 501))
    assert book == same and lines == more[:200]
    with pytest.raises(InputError, match="line 1402:" if name == "a.epd" else "line 3501:"):
        read_book(path, CHESS, 701)
    path.write_text(path.read_text().replace(" 0 650", " 1 650"))
    assert read_book(path, CHESS, 3)[0] != book


@pytest.mark.parametrize(("name", "entry"), BOOKS)
def test_a_large_book_is_shuffled_as_a_whole(name, entry):
    lines = read_book(large_book(name, entry), CHESS, 3, Random(1))[1]
    assert [int(line.fen.split()[-1]) for line in lines] == Random(1).sample(range(1, 702), 701)[:200]

"""Position and openings files."""

import pytest

from harness.errors import InputError
from harness.rules.catalog import load_variant
from harness.rules.lines import Line
from harness.rules.xiangqi import START_FEN
from harness.store.linefile import MAX_ENTRY_LENGTH, MAX_FILE_BYTES, format_lines, read_lines

OPENING = Line(START_FEN, ("b3b10", "h8h1", "i1h1"))


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "openings.txt"
        path.write_bytes(text.encode(encoding))
        return read_lines(path, load_variant())

    return read


@pytest.mark.parametrize(
    "entry",
    [
        "b3b10 h8h1 i1h1",
        "B3B10 H8H1 I1H1",
        "b3-b10, h8-h1,i1-h1",
        "1. b3b10 h8h1 2.i1h1",
        '"b3b10 h8h1 i1h1"',
        "\tb3b10  h8h1 i1h1  # main line: see /notes",
        "startpos moves b3b10 h8h1 i1h1",
        "position startpos moves b3b10 h8h1 i1h1",
        f"{START_FEN} moves b3b10 h8h1 i1h1",
        f"position fen {START_FEN} moves b3b10 h8h1 i1h1",
        f"{START_FEN.split()[0]} MOVES b3b10 h8h1 i1h1",
    ],
)
def test_each_way_to_write_an_entry(read, entry):
    assert read(entry) == [OPENING]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(read, encoding):
    lines = read("Début: b3b10 h8h1 i1h1 \r\n\r\n# note\r\n  \r\nstartpos\r\n", encoding)
    assert lines == [OPENING, Line(START_FEN)]
    assert [line.name for line in lines] == ["Début", ""]


def test_what_is_written_reads_back(read):
    text = f"main line: {OPENING}\n5k3/9/9/9/9/9/9/9/9/3K5 b - - 7 9\n"
    assert format_lines(read(text)) == text


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("b3b10 a1a2", "a1a2 is illegal at ply 2"),
        ("b3b11", "'b3b11' is not a move"),
        ("9/9/9 w", "malformed FEN"),
        ("5k3/9/9/9/9/9/9/9/9/K8 w", "impossible FEN"),
        ("5k3/9/9/9/9/9/9/9/9/3K5 w - - 60 40 moves d1d2", "The game is over"),
        ("lonely name:", "a name needs a FEN or moves"),
        pytest.param("x" * (MAX_ENTRY_LENGTH + 1), "longer than the limit of 50,000", id="too-long"),
    ],
)
def test_a_bad_entry_is_named_with_its_cause(read, entry, cause):
    with pytest.raises(InputError, match=rf"openings\.txt, line 3: .*{cause}"):
        read(f"b3b10\r\n\r\n{entry}\r\n")


@pytest.mark.parametrize("text", ["", "\n# only a comment\n"])
def test_a_file_with_no_entries(read, text):
    with pytest.raises(InputError, match="has no entries"):
        read(text)


def test_the_limit_on_size(tmp_path):
    path = tmp_path / "huge.txt"
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 64 MB"):
        read_lines(path, load_variant())

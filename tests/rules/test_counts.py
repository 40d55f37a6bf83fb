import pytest

from harness.counts import format_count, parse_count, plural
from harness.errors import InputError


@pytest.mark.parametrize(
    ("text", "count", "shortest"),
    [
        ("1", 1, "1"),
        ("1500", 1500, "1500"),
        ("100000", 100_000, "100k"),
        ("100_000", 100_000, "100k"),
        (" 100 K ", 100_000, "100k"),
        ("1m", 1_000_000, "1M"),
        ("2.5M", 2_500_000, "2500k"),
    ],
)
def test_a_count(text, count, shortest):
    assert parse_count(text) == count
    assert format_count(count) == shortest


@pytest.mark.parametrize("text", ["", "k", "-5", "1e6", "1G", "100.000", "100,000", "nan", "9" * 21])
def test_text_that_is_no_count(text):
    with pytest.raises(InputError, match="is not a count"):
        parse_count(text)


@pytest.mark.parametrize("text", ["0", "0k", "1.0005k", "1000001M"])
def test_a_count_out_of_range(text):
    with pytest.raises(InputError, match="must be a whole number from 1 to 1000000M"):
        parse_count(text)


def test_the_caller_may_allow_zero():
    assert parse_count("0", minimum=0) == 0


def test_plural():
    assert [plural(1, "game"), plural(2000, "game"), plural(0, "ply", "plies")] == [
        "1 game",
        "2,000 games",
        "0 plies",
    ]

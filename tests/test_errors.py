import pytest

from harness.errors import (
    EngineError,
    HarnessError,
    IllegalMoveError,
    InputError,
    MalformedMoveError,
    UnsupportedError,
)


@pytest.mark.parametrize(
    "kind", [HarnessError, InputError, MalformedMoveError, IllegalMoveError, EngineError]
)
def test_an_error_keeps_its_class_when_it_is_given_a_place(kind):
    error = kind("no good").within("game 3").within("run", "Try again.")
    assert (type(error), str(error)) == (kind, "run: game 3: no good\nTry again.")


def test_an_error_made_of_parts_keeps_its_words_and_its_exit_code():
    error = UnsupportedError("no chain", "Give openings.").within("plan.yaml")
    assert (str(error), error.exit_code) == ("plan.yaml: no chain. Give openings.", 2)

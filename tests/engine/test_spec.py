"""Finding the engine, and the deadlines."""

import sys

import pytest

from harness.engine.spec import EngineSpec
from harness.errors import EngineError, InputError
from tests.scripting import shell_script


def test_a_relative_path_and_a_name_on_path_work_from_any_folder(tmp_path, monkeypatch):
    path = shell_script(tmp_path / "my engine", "")
    monkeypatch.chdir(tmp_path)
    assert EngineSpec("./my engine").command() == [path]
    monkeypatch.setenv("PATH", str(tmp_path))
    assert EngineSpec("my engine").command() == [path]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("absent", "no such file"), (".", "a folder"), ("./text", "not executable"), ("here", "write ./here")],
)
def test_a_path_that_cannot_run_is_explained(tmp_path, monkeypatch, path, cause):
    (tmp_path / "text").touch()
    shell_script(tmp_path / "here", "")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(EngineError, match=cause):
        EngineSpec(path).command()


def test_windows_is_told_where_to_get_a_binary(monkeypatch):
    with (
        monkeypatch.context() as patch,
        pytest.raises(EngineError, match=r"Windows.*development build.*--engine"),
    ):
        patch.setattr(sys, "platform", "win32")
        EngineSpec().command()


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_timeout_must_be_positive_and_finite(timeout):
    with pytest.raises(InputError, match="positive number"):
        EngineSpec(timeout=timeout)


def test_deadlines_grow_with_the_budget():
    spec = EngineSpec(timeout=10)
    assert spec.search_seconds(3_000_000) == 110
    assert 10 < spec.perft_seconds(1) < spec.perft_seconds(6) < spec.perft_seconds(200)

"""We write only over what we wrote, and can read whatever we write."""

import errno
import fcntl
import os
import shutil
from pathlib import Path

import pytest

from harness.store import journal as journals
from harness.store import schema
from tests.cli import CASES, REPORTS, journal, refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

RANDOM = ("match", "random", "random", "--games", 2, "--variant", "gardner", "--jobs", 1)
SURVEY = ("survey", "gardner", "--nodes", 20, "--games", 2, "--jobs", 1)
ROUND_ROBIN = ("match", "random", "engine:10", "engine:20", "--games", 2, "--variant", "gardner", "--jobs", 1)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((SURVEY, name) for name in ("index.html", "report.md", "summary.txt", "survey.json")),
        (ROUND_ROBIN, "summary.txt"),
        (("study", "quick"), "index.html"),
    ],
)
def test_a_users_file_stops_a_command_before_any_work(command, name):
    path = write(f"site/{name}", "Mine")
    assert f"{name} was not written by the harness" in refused(*command, "--out", "site")
    assert list(Path("site").iterdir()) == [path] and path.read_text() == "Mine"


@pytest.mark.parametrize("command", [SURVEY, ROUND_ROBIN, ("study", "quick")])
def test_a_run_that_is_there_is_left_alone(command):
    run(*RANDOM, "--out", "run")
    before = {path: path.read_bytes() for path in Path("run").iterdir()}
    assert "holds another run" in refused(*command, "--out", "run")
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


@pytest.mark.parametrize("name", ["index.html", "report.md"])
def test_a_report_replaces_its_own_files_and_no_others(name):
    run(*RANDOM)
    for _ in range(2):
        run("report", ".")
    write(name, "Mine")
    assert "Move or rename it" in refused("report", ".")
    assert Path(name).read_text() == "Mine"


@pytest.mark.slow
def test_a_report_of_an_earlier_release_is_ours():
    shutil.copytree(REPORTS / "survey-anti", "old", ignore=shutil.ignore_patterns("survey*", "solve-*"))
    for path in Path("old").iterdir():
        path.write_text(path.read_text().replace("Written by fairy-harness", ""))
    run(*SURVEY, "--out", "old")


def test_a_journal_may_be_longer_than_any_other_json_file(monkeypatch):
    run(*RANDOM, "--games", 20, "--out", "run")
    size = Path("run/games.jsonl").stat().st_size
    for module in (schema, journals):
        monkeypatch.setattr(module, "MAX_JSON_BYTES", size // 2)
    assert len(run_json("replay", "run")["games"]) == len(journal("run")) == 20
    monkeypatch.setattr(journals, "MAX_LINE_BYTES", 50)
    assert "a line past the limit" in refused("replay", "run")


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_is_named(monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", flock)
    assert "cannot lock files" in refused(*RANDOM)


@pytest.mark.parametrize(
    ("encoding", "red", "black"),
    [
        ("cp1251", "Каспаров, Гарри", "Карпов, Анатолий"),
        ("koi8-r", "Каспаров, Гарри", "Карпов, Анатолий"),
        ("cp1250", "Wojtaszek, Radosław", "Świercz, Dariusz"),
        ("shift_jis", "羽生善治", "藤井聡太"),
        ("big5", "許銀川", "胡榮華"),
        ("euc-kr", "김경중", "황문수"),
        ("cp1252", "Hübner, Robert", "Réti, Richard"),
    ],
)
def test_names_in_any_encoding(encoding, red, black):
    text = f'[Event "Open"]\n[White "{red}"]\n[Black "{black}"]\n[Result "*"]\n\n1. e4 e5 2. Nf3 Nc6 *\n'
    (game,) = run_json("replay", write("g.pgn", text.encode(encoding)))["games"]
    assert game["players"] == {"red": red, "black": black}


def test_a_russian_file():
    assert run_json("replay", CASES / "cp1251.pgn")["games"][0]["players"]["red"] == "Белые"
    assert "is read as cp1251, which is a guess" in run("replay", CASES / "cp1251.pgn").stderr


def test_no_byte_is_replaced_in_silence():
    assert "is not text in utf-8: byte 9" in refused("replay", CASES / "cp1251.pgn", "--encoding", "utf-8")
    run(*RANDOM, "--out", "run")
    path = Path("run/games.jsonl")
    path.write_bytes(path.read_bytes().replace(b"random", "Müller".encode("cp1252")))
    assert "line 1 is not text in utf-8" in refused("replay", "run")

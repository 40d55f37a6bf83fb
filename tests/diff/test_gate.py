"""The diff as an engine developer uses it: each check, several variants, a baseline, and JUnit."""

import math
import shlex
import sys
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest

from harness.diff.baseline import speed_of
from harness.engine.spec import EngineSpec
from tests.cli import refused, run, run_json, write
from tests.scripting import old_engine, shell_script
from tests.sweeps import sampled

pytestmark = pytest.mark.usefixtures("shared_engines", "shared_positions")

CHESS = ("diff", "--variant", "chess")
EN_PASSANT = "4k3/1p6/8/8/3p4/8/4P3/R3K3 w - - 0 1"
LATE = "4k3/7p/8/8/8/8/8/R3K3 w - - 99 80"
PLAIN = "4k3/pp6/8/8/8/8/PP6/R3K3 w - - 0 1"


def build(*faults):
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("faulty_build.py")), ",".join(faults)]
    script = f'exec {shlex.join([*command, *EngineSpec().command()])} "$@"'
    return shell_script(Path("+".join(faults)).absolute(), script)


def rows(result):
    return {row["name"]: row for row in result["checks"]}


def test_a_pass_says_what_it_covered():
    result = run_json(*CHESS)
    assert (result["positions"], result["never_reached"], result["known"]) == (209, [], [])
    assert rows(result).pop("notation")["not_made"] == "the engine writes no SAN"
    assert all(row["count"] > 100 for row in result["checks"] if row["name"] != "notation")


@pytest.mark.parametrize(
    ("fault", "check", "words"),
    sampled(
        [
            ("no-en-passant-square", "state", "wrong en passant square"),
            ("clock-stops", "state", "wrong clock"),
            ("no-draws", "ending", "For the engine, the game goes on"),
            ("restless-key", "consistency", "A position has one hash key"),
            ("no-undo", "take-back", "must restore the position"),
            ("null-variation", "search", "must be legal"),
            ("false-mates", "search", "must be forced"),
            ("dies", "moves state", "neither die nor hang"),
        ],
        8,
    ),
)
def test_the_default_diff_catches_a_faulty_build(fault, check, words):
    result = run_json(*CHESS, "--engine", build(fault), "--limit", 1, code=1)
    [failed] = [row["name"] for row in result["checks"] if row["disagreements"]]
    [case] = result["disagreements"]
    assert failed in check.split() and case["rule"] and words in f"{case['rule']} {case['detail']}"
    assert sum(map(str.isalpha, case["fen"].split()[0])) <= 6


@pytest.mark.slow
def test_an_old_build_is_not_failed_for_what_it_cannot_answer():
    checks = rows(run_json("diff", "--variant", "losalamos", "--engine", old_engine()))
    assert "XBoard" in checks["ending"]["not_made"] and not checks["ending"]["count"]
    assert checks["state"]["count"] > 1000


def test_a_result_does_not_spoil_the_next_question():
    """Asked carelessly in XBoard mode, the engine frees its position after it has named a result."""
    mate = "2k5/5Q2/4N3/3RB3/K7/8/8/8 w - - 99 52 moves f7"
    book = write("book.txt", "\n".join(mate + to for to in ("d7", "b7", "c7", "e8", "f8", "g8", "g7")))
    assert run_json(*CHESS, "--positions", book)["disagreements"] == []


@pytest.mark.slow
def test_a_baseline_parts_the_known_from_the_new_and_the_mended():
    command = (*CHESS, "--positions", write("book.txt", f"{EN_PASSANT}\n{LATE}\n{PLAIN}"))
    old, both = build("no-en-passant-square"), build("no-en-passant-square", "clock-stops")

    def sorted_out(engine, baseline, code=0):
        result = run_json(*command, "--engine", engine, "--baseline", baseline, code=code)
        return [len(result[key]) for key in ("disagreements", "known", "mended")]

    assert sorted_out(old, old) == [0, 1, 0]
    assert sorted_out(both, old, code=1) == [1, 1, 0]
    assert sorted_out(old, both) == [0, 1, 1]


@pytest.mark.slow
def test_a_baseline_compares_perft_searches_and_speed():
    command = (*CHESS, "--fen", PLAIN, "--baseline", build("none"))
    same = run_json(*command)["baseline"]
    assert same["perft"] == {"compared": 1, "differing": 0} and same["searches"]["identical"]
    assert 0 < same["speed"]["low"] < same["speed"]["ratio"] < same["speed"]["high"]
    assert "Their searches differ in 1 of 1" in run(*command, "--engine", build("optimist")).stdout


def test_the_interval_of_the_speed_holds_the_truth():
    rng = Random(0)
    speeds = [speed_of([1.2 * math.exp(rng.gauss(0, 0.2)) for _ in range(16)]) for _ in range(1000)]
    assert 930 <= sum(speed.low <= 1.2 <= speed.high for speed in speeds) <= 970


@pytest.mark.slow
def test_several_variants_have_one_summary_and_one_exit_code():
    ini = write("my.ini", "[small:gardner]\n[broken:chess]\nmaxFile = z\n[mini3:micro]\n")
    command = ("diff", "--variant", "all", "--ini", ini, "--fuzz", 20)
    result = run_json(*command, "--jobs", 2, "--junit", "out.xml", code=2)
    assert [each["variant"] for each in result["variants"]] == ["small", "mini3"]
    assert [each["variant"] for each in result["errors"]] == ["broken"]
    root = ElementTree.parse("out.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["15", "0", "1", "2"]


@pytest.mark.slow
def test_a_failure_in_one_variant_fails_them_all():
    command = ("diff", "--variant", "gardner,chess", "--engine", build("no-en-passant-square"), "--limit", 1)
    done = run(*command, "--jobs", 1, "--junit", "out.xml", code=1)
    assert "1 disagreement, in chess." in done.stdout
    [case] = ElementTree.parse("out.xml").findall(".//testcase[failure]")
    assert (case.get("classname"), case.get("name")) == ("chess", "state")


def test_junit_does_not_write_over_an_input():
    book = write("book.txt", PLAIN)
    refused(*CHESS, "--positions", book, "--junit", book)
    assert book.read_text() == PLAIN


def test_an_engine_is_not_silently_left_out():
    assert "leave out --engine" in refused(*CHESS, "--against", "x.py", "--engine", build("none"))


@pytest.mark.slow
def test_a_known_fault_in_the_rules_fails_only_where_it_is_asked_for():
    command = ("diff", "--variant", "petrified")
    [case, *_] = [case for case in run_json(*command)["known"] if case["engine_fault"] == "stone-check"]
    entry = " ".join([case["start"], "moves", *case["moves"]])
    assert "known engine fault stone-check" in run(*command, "--fen", entry, code=1).stdout

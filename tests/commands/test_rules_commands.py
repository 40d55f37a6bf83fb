"""diff, perft, endpoints and positions."""

import shlex
import subprocess
import sys
from collections import Counter

import pytest

from harness import load_variant, shipped
from harness.diff.building import built_positions
from harness.diff.positions import standard_positions
from tests.cli import refused, run, run_json, write
from tests.rules.oracle import SHIPPED
from tests.scripting import old_engine, scripted_engine


@pytest.mark.slow
@pytest.mark.parametrize("variant", SHIPPED)
def test_the_engine_agrees_on_every_shipped_position(variant):
    result = run_json("diff", "--variant", variant)
    assert (result["positions"], result["disagreements"]) == (209, [])


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["antixiangqi", "losersxiangqi"])
def test_the_old_engine_agrees_too(variant):
    result = run_json("diff", "--variant", variant, "--engine", old_engine())
    assert "11.1" in result["engine"]
    assert result["disagreements"] == []


@pytest.mark.parametrize("variant", SHIPPED)
def test_the_seeded_command_gives_the_shipped_samples(variant):
    original = (shipped.POSITIONS / f"{variant}.txt").read_text()
    copy = write("copy.txt", original)
    run("positions", copy, "--variant", variant)
    assert copy.read_text() == original


def test_another_seed_gives_other_samples():
    first, second = (
        run("positions", "--count", 4, "--seed", seed).stdout.splitlines()[1:] for seed in (0, 1)
    )
    assert len(first) == len(second) == 4
    assert first != second


@pytest.mark.slow
def test_a_stanza_saved_on_windows_gets_generated_positions():
    ini = write("my.ini", "\ufeff[mine:antixiangqi] \r\nmustCapture = False  # at will\r\n")
    assert run_json("diff", "--ini", ini, "--variant", "mine")["positions"] == 209
    assert run_json("perft", 1, "--ini", ini, "--variant", "mine", "--with", "engine")["nodes"] == 44


def test_a_replaced_stanza_does_not_use_the_shipped_positions():
    ini = write("my.ini", "[antixiangqi:plainxiangqi]\n")
    variant = load_variant(ini=ini)
    assert standard_positions(variant, 0) == built_positions(variant, 0, 209)


def test_a_disagreement_is_shown_with_a_command_that_reproduces_it(tmp_path):
    engine = scripted_engine(tmp_path, "missing-move").path
    positions = write("mine.txt", "after the first capture: b3b10\n")
    result = run("diff", "--positions", positions, "--engine", engine, "--no-shrink", code=1)
    assert "after the first capture" in result.stdout
    assert "a b c d e f g h i" in result.stdout
    [again] = run_json(*shlex.split(result.stderr.splitlines()[-1])[1:], code=1)["disagreements"]
    assert (again["kind"], len(again["only_referee"]), again["only_engine"]) == ("moves", 1, [])
    assert again["found"]["fen"].startswith("rCbakabnr/")


def test_the_opposite_goal_is_a_disagreement(tmp_path):
    result = run_json(
        "diff", "--fen", "startpos", "--engine", scripted_engine(tmp_path, "opposite-goal").path, code=1
    )
    assert {found["kind"] for found in result["disagreements"]} == {"result"}


@pytest.mark.parametrize("counter", ["referee", "engine"])
def test_perft_is_divided_by_first_move(counter):
    result = run_json("perft", 6, "--with", counter)
    assert (result["nodes"], result["moves"]) == (3878, {"b3b10": 1939, "h3h10": 1939})


@pytest.mark.parametrize(
    ("variant", "positions", "endpoints", "decided"),
    [("antixiangqi", 605, 166, 0), ("codrusxiangqi", 157, 56, 10), ("losersxiangqi", 95, 32, 0)],
)
def test_the_chain_is_the_published_one(variant, positions, endpoints, decided):
    """Figures from brianhliou/anti-xiangqi, CC BY 4.0."""
    chain = run_json("endpoints", "--variant", variant)
    distinct = [end for end in chain["endpoints"] if not end["mirror"]]
    assert (chain["positions"], len(chain["endpoints"]), len(distinct)) == (
        positions,
        endpoints,
        endpoints // 2,
    )
    assert all(end["mirror"] == (end["opening"][0] == "h3h10") for end in chain["endpoints"])
    assert sum(end["reason"] is not None for end in distinct) == decided


def test_endpoints_by_ply_and_lost_generals():
    ends = run_json("endpoints")["endpoints"]
    by_ply = Counter(len(end["opening"]) for end in ends if not end["mirror"])
    assert by_ply == {
        4: 2,
        5: 1,
        6: 1,
        7: 2,
        8: 3,
        9: 3,
        10: 3,
        11: 1,
        12: 1,
        14: 36,
        15: 5,
        16: 15,
        17: 6,
        18: 4,
    }
    assert sum(end["fen"].lower().count("k") < 2 for end in ends) == 130


def test_a_lopsided_region_leaves_no_mirror_images():
    ini = write("my.ini", "[mine:antixiangqi]\nmobilityRegionWhiteWazir = d1 e1\n")
    assert not any(
        end["mirror"] for end in run_json("endpoints", "--ini", ini, "--variant", "mine")["endpoints"]
    )


def test_a_chain_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("harness.analysis.chain.MAX_CHAIN_POSITIONS", 100)
    assert "limit of 100 positions" in refused("endpoints")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("diff --variant antixiangqy", "Did you mean antixiangqi"),
        ("diff --ini key.ini --variant mine", "key.ini, line 2: 'mustCaptur'"),
        ("diff --ini square.ini --variant mine", "square.ini, line 2"),
        ("diff --positions impossible.txt", "impossible.txt, line 2: impossible FEN"),
        ("diff --positions absent.txt", "cannot read absent.txt"),
        ("perft 0 --with engine", "from 1 to"),
        ("perft 2 --with engine --fen 9/9", "malformed FEN"),
        ("sweep --nodes 0", "from 1 to"),
        ("sweep --nodes lots", "not a count"),
        ("sweep --nodes 1k --only 83", "from 0 to 82"),
        ("sweep --nodes 1k --openings illegal.txt", "illegal.txt, line 1: a1a2 is illegal"),
        ("sweep --nodes 1k --variant plainxiangqi", "--openings"),
        ("selfplay --nodes 1k,0", "from 1 to"),
        ("selfplay --nodes 100,000", "commas separate"),
    ],
)
def test_bad_input_never_reaches_the_engine(tmp_path, arguments, cause):
    write("key.ini", "[mine:antixiangqi]\nmustCaptur = true\n")
    write("square.ini", "[mine:antixiangqi]\nmobilityRegionWhiteWazir = d1 dx\n")
    write("impossible.txt", "b3b10\n4k4/9/9/9/9/9/9/9/9/K8 w\n")
    write("illegal.txt", "a1a2\n")
    engine = scripted_engine(tmp_path, "honest")
    assert cause in refused(*arguments.split(), "--engine", engine.path)
    assert engine.pids() == []
    assert not (tmp_path / "runs").exists()


def test_an_ini_that_has_no_effect_is_pointed_out():
    ini = write("my.ini", "[mine:antixiangqi]\n")
    assert "add --variant mine" in run("perft", 1, "--ini", ini).stderr
    assert run("perft", 1, "--ini", ini, "--variant", "mine").stderr == ""


def test_an_empty_fen_is_not_the_start():
    assert "--fen: the entry is empty" in refused("perft", 1, "--fen", "")


def test_help_imports_nothing_heavy():
    script = (
        "import sys, harness.cli\n"
        "try: harness.cli.main(['--help'])\n"
        "finally: print(*sys.modules, file=sys.stderr)"
    )
    loaded = set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.split()
    )
    assert "click" in loaded
    assert not loaded & {"pyffish", "numba", "numpy", "chess", "yaml", "tqdm", "jinja2", "harness.rules"}

"""prove, verify and table."""

import gzip
import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from harness.workers.compiling import compile_solver
from tests.cli import REPORTS, journal, outside_file, refused, run, run_json, spawn, write
from tests.scripting import eventually, scripted_engine

ANTI = REPORTS / "antixiangqi"
PROVE = ("prove", "--jobs", 1, "--budget", "200k", "--out", "run", "--only")


def counts(*arguments, code=0):
    result = run_json("verify", *arguments, code=code)
    return result["valid"], result["invalid"], result["skipped"]


def rewritten(source, target, change):
    data = json.loads(gzip.decompress(Path(source).read_bytes()))
    change(data)
    return write(target, json.dumps(data))


def test_proofs_are_found_stored_resumed_and_verified():
    outcomes = run_json(*PROVE, "0,2,3")["outcomes"]
    assert [(each["attacker"], each["result"]) for each in outcomes] == [
        ("red", "unknown"),
        ("black", "proven"),
        ("red", "proven"),
    ]
    assert [attempt["attacker"] for attempt in outcomes[0]["attempts"]] == ["red", "black"]
    Path("run/certificates/2.json.gz").unlink()
    assert counts("run", code=1) == (1, 1, 1)
    assert run_json(*PROVE, "0,2,3")["outcomes"] == outcomes
    assert counts("run") == counts("run", "--with", "engine") == (2, 0, 1)
    assert counts("run", "--time-limit", 0) == (0, 0, 3)


def test_the_gap_on_the_published_main_line_is_closed():
    [outcome] = run_json("prove", "--jobs", 1, "--fen", "b3b10 h8h1 b10d10 h1f1 e1f1 e10d10")["outcomes"]
    assert (outcome["attacker"], outcome["result"]) == ("red", "proven")


@pytest.mark.slow
def test_results_do_not_depend_on_jobs():
    for jobs in (1, 2):
        run("prove", "--only", "2,3,4,10", "--jobs", jobs, "--out", jobs)
    for name in ("outcomes.jsonl", "certificates/10.json.gz"):
        assert Path("1", name).read_bytes() == Path("2", name).read_bytes()


def test_a_refutation_with_no_certificate_is_shown_as_the_solvers_word(monkeypatch):
    monkeypatch.setattr("harness.experiments.proof_search.HOLD_POSITIONS", 0)
    command = ("prove", "--jobs", 1, "--fen", "3k5/9/9/9/9/9/9/9/9/4K4 w")
    assert "the solver's word" in " ".join(run(*command).stdout.split())
    [outcome] = run_json(*command, "--attacker", "black")["outcomes"]
    assert (outcome["attacker"], outcome["result"], len(outcome["attempts"])) == ("black", "refuted", 1)


@pytest.mark.parametrize(("variant", "flavour"), [("antixiangqi", "antichess"), ("codrusxiangqi", "codrus")])
def test_an_export_verifies_in_the_published_format(variant, flavour):
    run(*PROVE, "2,3", "--variant", variant, "--export", "out.json")
    data = json.loads(Path("out.json").read_text())
    assert data["rules"] == [f"flavour={flavour}"]
    assert data["outcomes"][1]["proof"]["toMove"] == "attacker"
    assert counts("out.json") == (2, 0, 0)
    data["outcomes"][1]["proof"]["children"][0]["replies"].pop()
    assert counts(write("forged.json", json.dumps(data)), code=1) == (1, 1, 0)


def test_an_export_past_the_limit_is_refused_and_the_run_is_kept(monkeypatch):
    monkeypatch.setattr("harness.proof.published.MAX_EXPORT_MOVES", 20)
    assert "export limit of 20 moves" in refused(*PROVE, "2,3", "--export", "out.json")
    assert (len(journal("run", "outcomes.jsonl")), Path("out.json").exists()) == (2, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--variant janggi", "bikjangRule"),
        ("--variant seirawan", "seirawanGating"),
        ("--variant ataxx", "flipEnclosedPieces"),
        ("--stall fewer-pieces", "fewer-pieces"),
        ("--variant plainxiangqi", "--openings"),
        ("--variant freexiangqi --export x.json", "published format"),
        ("--budget 0", "from 1 to"),
        ("--memory lots", "not a size"),
    ],
)
def test_what_the_solver_cannot_take_is_refused_by_name(arguments, cause):
    assert cause in refused("prove", *arguments.split())
    assert not Path("runs").exists()


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_stops_a_long_search_and_keeps_finished_ones(jobs):
    compile_solver()
    openings = write("two.txt", "3k5/3R5/9/9/9/9/9/9/9/9 b\nstartpos\n")
    command = ("prove", "--openings", openings, "--budget", "100000M", "--jobs", jobs, "--out", "run")
    with spawn(*command, start_new_session=True) as process:
        assert eventually(lambda: journal("run", "outcomes.jsonl"), 60)
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=30)
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert counts("run") == (1, 0, 0)


def test_perft_with_the_solver():
    assert run_json("perft", 6, "--with", "solver")["moves"] == {"b3b10": 1939, "h3h10": 1939}


@pytest.mark.parametrize("name", ["sample-proofs", "sample-proofs-codrus", "sample-proofs-losers"])
def test_the_published_samples_verify(name):
    path = outside_file(f"reference/{name}.json")
    proven = sum(outcome["result"] == "proven" for outcome in json.loads(path.read_text())["outcomes"])
    assert counts(path, "--with", "engine")[:2] == (proven, 0)


def test_other_rules_do_not_pass_under_a_shipped_name():
    def longer_clock(data):
        data["variant"]["stanza"] = data["variant"]["stanza"].replace("nMoveRule = 30", "nMoveRule = 99")

    original = ANTI / "proofs/certificates/2.json.gz"
    assert counts(original) == counts(rewritten(original, "plain.json", dict)) == (1, 0, 0)
    assert (
        "nMoveRule is '99'" in run("verify", rewritten(original, "forged.json", longer_clock), code=1).stdout
    )
    assert "other rules" in run("verify", original, "--variant", "freexiangqi", code=1).stdout


def test_a_run_cannot_claim_one_opening_with_anothers_certificate():
    run(*PROVE, "2,3")
    shutil.copy("run/certificates/2.json.gz", "run/certificates/3.json.gz")
    assert "another opening" in run("verify", "run", code=1).stdout
    assert "another opening" in run("table", "run", code=1).stderr


def test_the_engine_as_witness_can_object(tmp_path):
    engine = scripted_engine(tmp_path, "missing-move").path
    result = run(
        "verify", ANTI / "proofs/certificates/2.json.gz", "--with", "engine", "--engine", engine, code=1
    )
    assert "disagree" in result.stderr


def test_a_truncated_huge_or_deep_file_is_bad_input(monkeypatch):
    whole = (ANTI / "proofs/certificates/2.json.gz").read_bytes()
    assert "cut short" in refused("verify", write("cut.json.gz", whole[:-20]))
    assert "cut short" in refused("verify", write("cut.json", gzip.decompress(whole)[:-20]))
    deep = '{"outcomes":' + '[{"replies":' * 100_000 + "[]" + "}]" * 100_000 + "}"
    assert "nested" in refused("verify", write("deep.json", deep))
    assert "neither" in refused("verify", write("other.json", "{}"))
    monkeypatch.setattr("harness.proof.native.MAX_BYTES", 1 << 20)
    assert "unpacks to more" in refused("verify", write("bomb.json.gz", gzip.compress(b" " * (2 << 20))))
    assert "larger than the limit" in refused("verify", write("huge.json", b" " * (2 << 20)))


@pytest.mark.slow
def test_the_table_says_what_each_value_rests_on():
    table = run_json("table", ANTI / "sweep-100k", ANTI / "proofs")
    rows = {
        " ".join(row["opening"]): (row["value"], row["proven"], row["basis"]) for row in table["positions"]
    }
    assert rows["b3b10 h8h1 b10d10 h1f1"] == ("red", True, "proof")
    assert rows["b3b10 h8h1 i1h1"] == ("draw", False, "engine at 100k")
    assert rows[""] == ("draw", False, "engine at 100k, and proofs")
    assert run_json("table", ANTI / "proofs")["value"] is None


def test_a_proof_overrules_a_game_and_is_flagged():
    """At one node a move, the engine throws these wins away."""
    command = ("sweep", "--nodes", 1, "--only", "3,4", "--jobs", 1, "--proofs", ANTI / "proofs")
    result = run_json(*command)
    lost = [game["opening"] for game in result["games"] if game["winner"] != "red"]
    assert result["contradictions"] == lost != []
    assert "a proof that Red wins overrules the engine's game at 1 nodes" in run(*command).stdout


#: Codrus is over once Black has had to take the general.
FINISHED = {
    "opening": "b3b10 h8h1 b10d10 h1f1 d10f10 f1i1 f10h10 i1e1",
    "attacker": "red",
    "result": "proven",
}


def published(*outcomes, rules=("flavour=codrus",)):
    return write("published.json", json.dumps({"rules": rules, "outcomes": outcomes}))


def test_to_move_must_be_true():
    def saying(who):
        return published({**FINISHED, "proof": {"toMove": who, "children": []}})

    assert counts(saying("attacker")) == (1, 0, 0)
    assert "the attacker is to move" in run("verify", saying("defender"), code=1).stdout
    assert "at `proof.toMove`" in refused("verify", saying("red"))


def test_a_copied_claim_is_not_counted_as_another():
    result = run_json("verify", published(FINISHED, FINISHED))
    assert (result["valid"], result["distinct"]) == (2, 1)
    assert "1 only repeated" in run("verify", "published.json").stdout


def test_a_file_that_can_be_read_two_ways_is_refused():
    doubled = published(FINISHED).read_text().replace('"attacker"', '"attacker": "black", "attacker"')
    assert "'attacker' is given twice" in refused("verify", write("doubled.json", doubled))
    assert "two values" in refused("verify", published(FINISHED, rules=["flavour=losers", "flavour=codrus"]))
    mixed = rewritten(
        ANTI / "proofs/certificates/2.json.gz", "mixed.json", lambda data: data.update(outcomes=[])
    )
    assert "mixes" in refused("verify", mixed)


def test_floods_are_refused_before_they_are_worked_through(monkeypatch):
    assert "2,000 plies" in refused("verify", published({**FINISHED, "opening": "a1a2 " * 2001}))
    assert "does not end" in refused("verify", write("cut.json", '{"outcomes": [' + "{}," * 400_000))
    monkeypatch.setattr("harness.proof.native.MAX_MOVES", 10)
    assert "more values" in refused("verify", published(*[[]] * 200_000))


def copied_run(folder, change=str):
    """A run that holds one committed proof, with `change` made to the text of its header and certificate."""
    source = ANTI / "proofs"
    [outcome] = (each for each in journal(source, "outcomes.jsonl") if each["id"] == 2)
    write(f"{folder}/run.json", change((source / "run.json").read_text()))
    text = gzip.decompress((source / "certificates/2.json.gz").read_bytes()).decode()
    write(f"{folder}/certificates/2.json.gz", gzip.compress(change(text).encode()))
    return write(f"{folder}/outcomes.jsonl", json.dumps(outcome) + "\n")


def test_a_run_cannot_pass_other_rules_off_as_those_asked_for():
    copied_run("run", lambda text: text.replace("nMoveRule = 30", "nMoveRule = 99"))
    for command in ("verify", "table"):
        assert "antixiangqi (redefined)" in run(command, "run").stdout
    for path in ("run", "run/certificates/2.json.gz"):
        assert "nMoveRule is '99'" in run("verify", path, "--variant", "antixiangqi", code=1).stdout
    assert "holds no run under the rules" in refused("table", "run", "--variant", "antixiangqi")


def test_a_doubled_outcome_is_refused():
    outcomes = copied_run("run")
    outcomes.write_text(outcomes.read_text() * 2)
    assert "outcome 2 is there 2 times" in refused("verify", "run")


def test_a_good_certificate_does_not_hide_a_bad_run_beside_it():
    copied_run("all/good")
    copied_run("all/worse", lambda text: text.replace('"attacker": "black"', '"attacker": "red"'))
    shutil.copy("all/good/certificates/2.json.gz", "all")
    assert counts("all", code=1) == (2, 1, 0)
    assert "another opening or attacker" in run("table", "all", code=1).stderr

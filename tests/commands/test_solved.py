"""prove, its JSON, table and the report say the same of a game that has been solved."""

import json
from pathlib import Path

import pytest

from harness import Side, load_variant
from harness.analysis.chain import walk_chain
from harness.analysis.chain_values import build_table
from harness.proof.outcomes import PROVEN, REFUTED, Attempt, ProofOutcome
from tests.cli import CASES, journal, run, run_json, write

DUEL = (
    "[{}:chess]\nmaxFile = c\nmaxRank = 4\ncastling = false\nnMoveRule = 4\nmustCapture = {}\nstartFen = {}\n"
)
STANZAS = DUEL.format("duel", "false", "1rk/3/3/KR1 w") + DUEL.format("trade", "true", "1rk/3/3/KR1 w")
SMALL = ("--jobs", 1, "--memory", "1M")


def prove(variant, *options, out="runs/run"):
    ini = CASES / "wrong-answers.ini" if variant == "hexapawn" else write("my.ini", STANZAS)
    return run_json("prove", "--ini", ini, "--variant", variant, *SMALL, *options, "--out", out)


def standing(result):
    return result["value"], result["proven"], result["basis"]


def reported():
    run("report", "runs")
    return Path("runs/report.md").read_text()


def test_a_proven_start_has_its_value():
    result = prove("hexapawn", "--fen", "startpos")
    assert standing(result) == standing(run_json("table")) == ("black", True, "proof")
    assert result["outcomes"][0]["value"] == "black"
    assert reported().startswith("# hexapawn: Black wins\n\n**Proven.**")


DRAWN = [("duel", ["--fen", "startpos"]), ("trade", ["--fen", "startpos"]), ("trade", [])]


@pytest.mark.parametrize(("variant", "options"), DRAWN)
def test_two_certificates_prove_a_draw(variant, options):
    assert standing(prove(variant, *options)) == standing(run_json("table")) == ("draw", True, "proof")
    assert "**Proven.**" in reported()
    assert run_json("verify", "runs")["valid"] == 2 * len(journal("runs/run", "outcomes.jsonl"))


@pytest.mark.parametrize(("variant", "options"), DRAWN)
def test_two_refutations_are_a_draw_and_no_proof(variant, options, monkeypatch):
    monkeypatch.setattr("harness.experiments.proof_search.HOLD_POSITIONS", 0)
    result = prove(variant, *options)
    assert standing(result) == standing(run_json("table")) == ("draw", False, "solver's word")
    for text in (Path("runs/run/summary.txt").read_text(), run("table").stdout, reported()):
        assert "Neither side can force a win. That is the solver's word" in " ".join(text.split())
    assert "**The solver's word, not proof.**" in reported()
    assert run_json("verify", "runs")["valid"] == 0


def test_refutations_from_two_runs_add_up():
    assert prove("duel", "--fen", "startpos", "--attacker", "red", out="runs/red")["value"] is None
    assert "A draw" not in reported()
    prove("duel", "--fen", "startpos", "--attacker", "black", out="runs/black")
    assert run_json("table")["value"] == "draw" and "A draw" in reported()


def test_an_opening_with_a_side_still_open_counts_as_unknown():
    prove("duel", "--fen", "startpos")
    [stored] = journal("runs/run", "outcomes.jsonl")
    stored["attempts"][1]["result"] = "unknown"  # Earlier releases still showed the first attempt.
    write("runs/run/outcomes.jsonl", json.dumps(stored) + "\n")
    result = prove("duel", "--fen", "startpos")
    assert (result["results"], result["value"]) == ({"proven": 0, "refuted": 0, "unknown": 1}, None)
    assert (result["outcomes"][0]["attacker"], result["outcomes"][0]["result"]) == ("black", "unknown")


def test_the_table_keeps_the_solvers_word_apart_from_proofs():
    chain = walk_chain(load_variant("losersxiangqi"))
    drawn = tuple(Attempt(side, REFUTED, 1) for side in Side)
    first, *others = chain.openings()
    outcomes = [ProofOutcome.of(0, line, drawn) for line in others]
    assert build_table(chain, [], outcomes).solved[chain.distinct_endpoints[0]] is None
    table = build_table(chain, [], [*outcomes, ProofOutcome.of(0, first, (Attempt(Side.BLACK, PROVEN, 1),))])
    assert [table.basis(node) for node in chain.distinct_endpoints[:2]] == ["proof", "solver's word"]
    assert (table.value, table.proven[chain.root], table.rests_on) == ("draw", None, [])
    assert table.basis(chain.root) == "solver's word, and proofs"

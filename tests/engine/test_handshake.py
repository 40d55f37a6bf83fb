"""The engine plays the variant that was asked for, or is refused."""

import shlex
import tempfile
from dataclasses import replace

import pytest

from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.errors import EngineError, InputError
from harness.rules.catalog import load_variant
from tests.scripting import all_gone, old_engine, scripted_engine, shell_script
from tests.sweeps import sampled

COMPULSORY = {"b3b10", "h3h10"}


def test_a_built_in_variant_needs_no_stanza(start):
    with Engine(EngineSpec(), load_variant("xiangqi")) as engine:
        assert sum(engine.perft(start, 2).values()) == 1920


@pytest.mark.parametrize("name", sampled(["xiangqi", "losers", "My_Variant"], 3))
def test_a_stanza_takes_whatever_its_name(anti, start, name):
    variant = replace(anti, name=name, stanza=anti.stanza.replace("[antixiangqi:", f"[{name}:"))
    with Engine(EngineSpec(), variant) as engine:
        assert engine.view(start).moves == COMPULSORY


def test_the_surroundings_do_not_change_the_rules(anti, start, tmp_path, monkeypatch):
    shadow = tmp_path / "shadow.ini"
    shadow.write_text("[antixiangqi:xiangqi]\n")
    awkward = tmp_path / "two  spaces:and a colon"
    awkward.mkdir()
    monkeypatch.setenv("FAIRY_STOCKFISH_VARIANT_PATH", str(shadow))
    monkeypatch.setattr(tempfile, "tempdir", str(awkward))
    with Engine(EngineSpec(), anti) as engine:
        assert engine.view(start).moves == COMPULSORY
        assert list(awkward.iterdir()) == []


@pytest.mark.parametrize(
    ("behaviour", "variant", "cause"),
    [
        ("ignore-variant", "antixiangqi", "did not take the variant antixiangqi"),
        ("ignore-variant", "xiangqi", "did not take the variant xiangqi"),
        ("small-boards", "antixiangqi", "without large boards"),
    ],
)
def test_an_engine_that_cannot_play_the_variant_is_refused(tmp_path, behaviour, variant, cause):
    script = scripted_engine(tmp_path, behaviour)
    with pytest.raises(EngineError, match=cause):
        Engine(EngineSpec(script.path), load_variant(variant))
    assert script.starts() == 1
    assert all_gone(script.pids())


@pytest.mark.parametrize(
    ("program", "timeout", "cause"),
    [
        ("echo 'no such library' >&2; exit 127", 30, r"(?s)status 127.*no such library"),
        ("sleep 60", 0.1, "gave no reply to `uci`"),
        ("echo 'id name Other'; echo uciok; sleep 60", 30, "Other is not Fairy-Stockfish"),
    ],
)
def test_another_program_is_refused(anti, tmp_path, program, timeout, cause):
    with pytest.raises(EngineError, match=cause):
        Engine(EngineSpec(shell_script(tmp_path / "program", program), timeout), anti)


def test_a_file_that_is_no_program_is_refused(anti, tmp_path):
    path = tmp_path / "download"
    path.write_bytes(b"\0\1\2")
    path.chmod(0o755)
    with pytest.raises(EngineError, match=r"Cannot run.*download"):
        Engine(EngineSpec(str(path)), anti)


def test_a_wrapper_that_drops_its_arguments_works_with_a_warning(anti, start, tmp_path, caplog):
    wrapper = shell_script(tmp_path / "wrapper", f"exec {shlex.join(EngineSpec().command())}")
    with Engine(EngineSpec(wrapper), anti) as engine:
        assert engine.view(start).moves == COMPULSORY
    assert "Cannot tell whether" in caplog.text


@pytest.mark.parametrize("setting", ["chasingRule = axf", "blastOnCapture = true"])
def test_a_rule_that_the_old_release_would_ignore_is_refused_by_name(anti, setting):
    variant = replace(anti, stanza=f"[mine:xiangqi]\nmustCapture = true\n{setting}\n")
    with pytest.raises(InputError, match=f"does not know {setting}, and"):
        Engine(EngineSpec(old_engine()), variant)

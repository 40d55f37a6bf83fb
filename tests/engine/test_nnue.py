"""An NNUE net is taken whatever name the engine has to be given for the stanza."""

import pytest

from harness import Game, load_variant
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.errors import InputError
from tests.cli import write
from tests.commands.test_engine_matches import blank_net
from tests.sweeps import sampled


@pytest.mark.parametrize(
    ("name", "file"), sampled([("Mine", "Mine-1"), ("Mine", "mine-1"), ("gardner", "gardner-1")], 3)
)
def test_a_net_is_used_under_a_name_with_capitals_or_a_redefined_one(name, file):
    variant = load_variant(name, write("my.ini", f"[{name}:gardner]\nnMoveRule = 40\n"))
    net, line = write(f"{file}.nnue", blank_net(25 * 25 * 11)).absolute(), Game(variant).line()
    with Engine(EngineSpec(), variant) as engine:
        without = engine.go(line, "depth 1", 10, keep_hash=False).score
        engine.configure((("EvalFile", str(net)),))
        assert engine.go(line, "depth 1", 10, keep_hash=False).score == "cp 0" != without
        with pytest.raises(InputError, match="did not load"):
            engine.configure((("EvalFile", str(net.rename(net.with_name("other.nnue")))),))

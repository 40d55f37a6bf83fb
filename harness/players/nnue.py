"""The engine with a net that is still in training."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

from harness.engine.faults import line_for_engine
from harness.engine.net_engine import NetEngine
from harness.errors import UnsupportedError
from harness.game import Game
from harness.players.engine import EnginePlayer
from harness.players.nets import Net, net_rules, read_weights, require_same_rules
from harness.players.processes import VettedEngine, kept_running, start_engine
from harness.rules import Side, Variant, general_states
from harness.rules.sampling import play_randomly
from harness.search.nnue.inputs import nnue_inputs
from harness.search.nnue.weights import centipawns, file_parts, file_size, weights_type
from harness.textfile import MEGABYTE

#: The searches of training are small, and so is their table.
SMALL_TABLE = (("Hash", "1"),)
#: The engine rounds to whole units of its own, and then to centipawns.
TOLERANCE = 1.0
MAX_FILE_BYTES = 256 * MEGABYTE


@dataclass(frozen=True)
class TrainedEngine(VettedEngine):
    """Whatever its net, it is one process for each seat, since a process with a net takes 300 MB more."""

    net: Net = field(kw_only=True)

    @classmethod
    def of(cls, engine: VettedEngine, net: Net) -> "TrainedEngine":
        return cls(engine.spec, engine.identity, engine.settings, net=net)

    def running(self, variant: Variant, seat: int = 0) -> NetEngine:
        engine = kept_running(self.key(variant, seat), lambda: self._start(variant))
        engine.load(self.net.digest, partial(nnue_file, self.net, variant))
        return engine

    def key(self, variant: Variant, seat: int = 0) -> tuple[object, ...]:
        return NetEngine, self.spec, variant, seat

    def _start(self, variant: Variant) -> NetEngine:
        return start_engine(NetEngine, self.spec, variant, self.identity, self.settings)


@dataclass(frozen=True)
class HastyPlayer(EnginePlayer):
    """It keeps its table, since to clear it takes as long as a search, and yet searches no forced move."""

    keep_hash: bool = True

    def _searches(self, game: Game) -> bool:
        return len(game.referee.legal_moves(game.state)) > 1


def require_trainable(variant: Variant) -> None:
    if variant.missing_keys:
        raise UnsupportedError(
            f"a net learns only from games that the referee has checked, and {variant.name} has rules "
            f"that only the engine knows ({', '.join(variant.missing_keys)})"
        )
    if (size := file_size(nnue_inputs(variant))) > MAX_FILE_BYTES:
        raise UnsupportedError(
            f"a net for {variant.name} would take {size // MEGABYTE} MB, and the limit is "
            f"{MAX_FILE_BYTES // MEGABYTE} MB. It grows with the kinds of piece, the board, "
            "and the squares that a king can reach."
        )


def read_nnue(folder: Path, variant: Variant, *, any_stall: bool = False) -> Net:
    """The newest weights, followed by those of the best net if one has been kept."""
    require_same_rules(folder, net_rules(folder, nnue=True), variant, any_stall=any_stall)
    size = weights_type(nnue_inputs(variant)).itemsize
    return read_weights(folder, size, 2 * size)


def newest_and_best(stored: Net, variant: Variant) -> tuple[Net, Net | None]:
    size = weights_type(nnue_inputs(variant)).itemsize
    return Net(stored.weights[:size]), Net(stored.weights[size:]) if len(stored.weights) > size else None


def nnue_file(net: Net, variant: Variant) -> Iterator[bytes]:
    return file_parts(net.weights, nnue_inputs(variant), f"fairy-harness: {variant.name}, {net.digest}")


def largest_difference(engine: TrainedEngine, variant: Variant, positions: int) -> tuple[float, int]:
    """Between the engine's evaluation and ours, in centipawns, and on how many positions of random games."""
    inputs, rng, games = nnue_inputs(variant), Random(0), list[Game]()
    for _ in range(20 * positions):
        game = play_randomly(Game(variant), rng, plies=rng.randrange(120))
        if game.moves and game.outcome():
            game.pop()
        if inputs.is_used(general_states(game)[-1]) and len(games := [*games, game]) == positions:
            break
    ours = centipawns(
        engine.net.weights, inputs, inputs.samples([general_states(game)[-1] for game in games])
    )
    theirs = engine.running(variant).evaluations(list(map(line_for_engine, games)))
    signs = (1 if game.turn is Side.RED else -1 for game in games)
    gaps = [
        abs(sign * one - other)
        for sign, one, other in zip(signs, ours, theirs, strict=True)
        if other is not None
    ]
    return max(gaps, default=0), len(gaps)

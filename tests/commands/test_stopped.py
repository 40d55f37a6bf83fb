"""train and the guided search, stopped at the worst moments."""

import errno
import gzip
import json
import shutil
from itertools import count
from pathlib import Path

import pytest

from harness import Game, Side, load_variant, shipped
from harness.errors import InputError
from harness.experiments import guided_proof, train
from harness.experiments.partial_proofs import PartialFiles
from harness.players import checkpoint, nets
from harness.players.checkpoint import Checkpoint, Point, Progress
from harness.proof import native, published
from harness.proof.certificate import MAX_MOVES, MAX_OPENING, Certificate
from harness.search.learned.fitting import Learner
from harness.search.learned.weights import WEIGHTS
from harness.search.solver import guided, partial
from harness.store.linefile import MAX_FILE_BYTES
from tests.cli import ROOT, refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

NET = shipped.NETS / "antixiangqi"
TRAIN = ("train", "--jobs", 1, "--out", "net")
GUIDED = ("prove", "--only", 1, "--budget", 10, "--guide", "learned:3k", "--attacker", "red")
GUIDED += ("--memory", "16M", "--jobs", 1, "--out", "run")
FULL = OSError(errno.ENOSPC, "No space left on device")


def fail(monkeypatch, owner, name, error, *, at=0, when=lambda *arguments: True):
    """Have a function raise `error` from its call number `at` on."""
    real, calls = getattr(owner, name), count()

    def failing(*arguments):
        if when(*arguments) and next(calls) >= at:
            raise error
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)


@pytest.fixture
def no_test_games(monkeypatch):
    monkeypatch.setattr(train, "_score", lambda regimen, net, opponent: 0.5)


@pytest.mark.parametrize("renames", [0, 1, 2])
def test_weights_and_progress_agree_wherever_saving_stops(monkeypatch, renames):
    folder, variant = Path(shutil.copytree(NET, "net")), load_variant()
    old = checkpoint.resume(folder, lambda: nets.read_net(folder, variant))
    new = Checkpoint(nets.Net(bytes(WEIGHTS.itemsize)), Progress(1, curve=[Point(1, 0, {})]))
    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space"):
        fail(patch, Path, "replace", FULL, at=renames)
        new.save(folder)
    assert checkpoint.resume(folder, lambda: nets.read_net(folder, variant)) == (new if renames == 2 else old)
    assert {path.name for path in folder.iterdir()} == {path.name for path in NET.iterdir()}


@pytest.mark.slow
@pytest.mark.usefixtures("no_test_games")
def test_ctrl_c_keeps_whole_batches_and_never_random_weights(monkeypatch):
    command = (*TRAIN, "--nodes", 10, "--games", 40)
    with monkeypatch.context() as patch:
        fail(patch, Learner, "learn", KeyboardInterrupt)
        run(*command, code=130)
    assert "holds no net yet" in refused("match", "learned:10:net", "random")
    with monkeypatch.context() as patch:
        fail(patch, Learner, "learn", KeyboardInterrupt, at=1)
        run(*command, code=130)
    assert json.loads(Path("net/training.json").read_text())["games"] == 20
    assert run_json(*command)["games"] == 40


@pytest.mark.usefixtures("no_test_games")
def test_a_released_net_trains_on():
    shutil.copytree(NET, "net")
    assert [point["games"] for point in run_json(*TRAIN, "--games", 25_001)["curve"][-2:]] == [25_000, 25_001]


@pytest.mark.usefixtures("no_test_games")
@pytest.mark.parametrize("name", ["MyGame", "gardner"])
def test_a_net_plays_its_own_stanza_whatever_its_name(name):
    rules = ("--ini", write("my.ini", f"[{name}:gardner]\nmustCapture = true\n"), "--variant", name)
    run(*TRAIN, *rules, "--games", 1, "--nodes", 10)
    match = ("match", "learned:10:net", "random", *rules, "--games", 2, "--jobs", 1)
    run(*match)
    write("my.ini", f"[{name}:losalamos]\nmustCapture = true\n")
    assert "another parent" in refused(*match)


def proven_so_far():
    proofs = {}
    for piece in PartialFiles(Path("run"), 1).pieces(Side.RED):
        partial.merge(proofs, piece)
    return proofs


def test_ctrl_c_keeps_what_the_round_has_proven(monkeypatch):
    fail(monkeypatch, guided.Builder, "_node", KeyboardInterrupt, when=lambda self: self._extractor.proofs)
    run(*GUIDED, code=130)
    assert proven_so_far() and json.loads(Path("run/partial/1.json").read_text())["seconds"] > 0


def test_the_share_of_a_worker_without_our_files_is_saved_for_it(monkeypatch):
    monkeypatch.setattr(guided_proof, "is_remote", lambda workers: True)
    monkeypatch.setattr(PartialFiles, "delete", lambda self: None)
    run(*GUIDED, "--minutes", 0.01)
    assert proven_so_far()


def test_a_released_search_goes_on():
    shutil.copytree(ROOT / "tests/proof/49c4b11/guided", "run")
    before = proven_so_far()
    assert (
        f"has {len(before):,} positions"
        in run_json(*GUIDED, "--minutes", 0)["outcomes"][0]["attempts"][0]["why"]
    )
    assert before and run_json(*GUIDED)["results"]["proven"] == run_json("verify", "run")["valid"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["0.json.gz.partial", "outcomes.jsonl"])
def test_a_proof_that_could_not_be_stored_is_not_searched_for_again(monkeypatch, name):
    command = ("prove", "--fen", "b3b10 h8h1 b10d10 h1f1 e1f1 e10d10", "--budget", 1, *GUIDED[5:])
    with monkeypatch.context() as patch:
        real = Path.open

        def full(path, mode="r", *arguments, **options):
            if path.name == name and mode in ("wb", "ab"):
                raise FULL
            return real(path, mode, *arguments, **options)

        patch.setattr(Path, "open", full)
        assert "No space" in refused(*command)
    assert run_json(*command, "--minutes", 0)["results"]["proven"] == run_json("verify", "run")["valid"] == 1
    assert not list(Path("run/partial").iterdir())


def test_a_better_proof_later_in_a_piece_replaces_the_first():
    proofs, rows = {}, partial.to_bytes({7: (3, [(1, 2), (3, 4)])}) + partial.to_bytes({7: (5, [(6, 8)])})
    partial.merge(proofs, gzip.decompress(rows))
    assert proofs == {7: (5, [(6, 8)])}


def test_the_largest_files_that_we_write_can_be_read():
    game, longest = Game(), "a10b10q"
    sizes = [
        len(gzip.decompress(native.to_bytes(Certificate(game.variant, game.line(), Side.RED, nodes))))
        for nodes in ([[(longest, MAX_MOVES)]] * number for number in (1, 2))
    ]
    assert sizes[0] + MAX_MOVES * (sizes[1] - sizes[0]) < native.MAX_BYTES
    assert published.MAX_EXPORT_MOVES * len(f',{{"move":"{longest}","replies":[]}}') < native.MAX_BYTES
    assert WEIGHTS.itemsize < nets.MAX_WEIGHTS_BYTES
    assert (
        guided_proof.MAX_STUCK_LINES * (MAX_OPENING + guided.MAX_PLIES) * len(f"{longest} ") < MAX_FILE_BYTES
    )


def test_no_export_is_nested_too_deeply_to_read():
    def exported(plies):
        nodes = [[("a1a2", ply if ply < plies else None)] for ply in range(1, plies + 1)]
        proof = Certificate(Game().variant, Game().line(), Side.RED, nodes)
        return write("out.json", published.export_text({"rules": []}, [({"leaf": 0}, proof)]))

    assert native.read_proof_file(exported(published.MAX_EXPORT_PLIES))["outcomes"]
    with pytest.raises(InputError, match="export limit"):
        exported(published.MAX_EXPORT_PLIES + 1)

"""Which games a branch counts, and what is known of its value."""

from pathlib import Path

import pytest

from harness import Game, load_variant
from harness.analysis import opening_tree as module
from harness.analysis.game_pools import Pool
from harness.analysis.known_values import KnownValues
from harness.analysis.opening_tree import opening_tree
from harness.analysis.run import Run
from harness.analysis.statistics import share
from harness.proof.certificate import Certificate
from harness.proof.outcomes import SolvedValue
from harness.rules import Line, Side
from harness.store.records import GameRecord
from harness.store.specs import MatchSpec, Spec

CHESS = load_variant("chess")
START = Game(CHESS).start_fen
BY_CHANCE = MatchSpec("random", "random", 0, 0, None, variant=CHESS)


def game(moves, winner=Side.RED, opening=0, players="ab", reason="resignation", start=START):
    moves = tuple(moves.split())
    return GameRecord(0, start, dict(zip(Side, players, strict=True)), moves[:opening], moves, winner, reason)


def tree_of(games, spec=None, solved=None, certificates=()):
    run = Run(Path(), spec or Spec(variant=CHESS), games)
    solved = {Line(START, tuple(moves.split())): SolvedValue(*each) for moves, each in (solved or {}).items()}
    known = KnownValues(Game(CHESS), solved, certificates)
    return opening_tree(known, Pool("", games, [run] * len(games), 0) if games else None)


def branch(tree, moves):
    return next(each for each in tree.root.walk() if each.moves == tuple(moves.split()))


def test_a_score_is_the_movers_and_leaves_out_unfinished_games():
    games = [game("e2e4 e7e5"), game("e2e4 e7e5 g1f3", None), game("e2e4", None, reason="unfinished")]
    tree = tree_of([*games, game("d2d4", Side.BLACK), game("a1a2", start="k7/8/8/8/8/8/8/K7 w - - 0 1")])
    assert [(each.moves, len(each.games)) for each in tree.root.children] == [(("e2e4",), 3), (("d2d4",), 1)]
    assert [branch(tree, line).score.value for line in ("e2e4", "e2e4 e7e5", "d2d4")] == [0.75, 0.25, 0]
    assert (tree.untried, tree.other_starts) == (18, 1)


def test_a_repeat_or_a_transposition_counts_once_unless_a_player_draws_on_chance():
    games = [game("e2e4 e7e5 g1f3"), game("e2e4 e7e5 g1f3", players="ba"), game("g1f3 e7e5 e2e4")]
    assert (len(tree_of(games).root.games), tree_of(games).repeats) == (1, 2)
    assert len(tree_of(games, BY_CHANCE).root.games) == 3


@pytest.mark.parametrize(
    ("opening", "seats", "samples"),
    [(0, ["ab"], {(1, 1): 24}), (0, ["ab", "ba"], {(2, 2): 12}), (2, ["ab", "ba"], {(24, 24): 1})],
    ids=["single games", "pairs", "one opening"],
)
def test_games_that_go_alike_are_one_sample(opening, seats, samples):
    games = [game("e2e4 e7e5", opening=opening, players=each) for each in seats] * (24 // len(seats))
    first = branch(tree_of(games, BY_CHANCE), "e2e4")
    assert first.score == share(samples, max(size for _, size in samples))
    assert first.playable is (None if opening else True)
    # Once the opening is over, it is the position itself.
    assert first.children[0].playable is False


def test_a_value_is_backed_up_only_where_it_follows_and_overrules_the_games():
    solved = {"f2f3 e7e5": (Side.BLACK, "computed"), "e2e4 f7f6": (Side.RED, "proof")}
    tree = tree_of([game("f2f3 a7a6")] * 20 + [game("e2e4")], BY_CHANCE, solved)
    lost, open_ = branch(tree, "f2f3"), branch(tree, "e2e4")
    assert (lost.known, lost.score.value, lost.playable) == ((Side.BLACK, "computed"), 1, False)
    assert open_.known.value is tree.root.known.value is None


def test_a_position_is_lost_once_every_move_is_and_the_weakest_basis_speaks_for_it():
    solved = dict.fromkeys(Game(CHESS).legal_moves(), (Side.BLACK, "proof"))
    assert tree_of([], solved=solved).root.known == (Side.BLACK, "proof")
    assert tree_of([], solved=solved | {"e2e4": ("draw", "computed")}).root.known == ("draw", "computed")
    del solved["e2e4"]
    assert tree_of([], solved=solved).root.known.value is None


def test_a_certificate_proves_its_own_moves_and_the_rules_an_ending():
    line = "f2f3 e7e5 g2g4"
    proof = Certificate(CHESS, Line(START, tuple(line.split())), Side.BLACK, [[("d8h4", None)]])
    games = [game(f"{line} a7a6"), game(f"{line} b7b6")]
    known = KnownValues(Game(CHESS), {}, [proof])
    assert [known.at((*line.split(), move)).basis for move in ("d8h4", "a7a6")] == ["proof", ""]
    assert branch(tree_of(games, certificates=[proof]), f"{line} d8h4").known == (Side.BLACK, "the rules")


def test_the_tree_stops_at_its_limit_with_the_commonest_lines_in_it(monkeypatch):
    monkeypatch.setattr(module, "MAX_NODES", 5)
    tree = tree_of([game("d2d4 d7d5 c2c4")] * 2 + [game("e2e4 e7e5 g1f3 b8c6")] * 3, BY_CHANCE)
    assert [each.moves[-1] for each in list(tree.root.walk())[1:]] == ["e2e4", "e7e5", "g1f3", "d2d4"]

"""Tables and graphs against each other, the referee, the prover and the Gaviota tables."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import pytest

from benchmarks.gaviota import FOLDER, differences
from harness import Game, Side, load_variant
from harness.errors import InputError
from harness.rules import DRAW
from harness.search.exact.audit import Auditor, WrongTableError
from harness.search.exact.graph import Graph
from harness.search.exact.history import judge
from harness.search.exact.layout import DECISIVE, INVALID, MATE
from harness.search.exact.probing import TableOracle
from harness.search.exact.retrograde import TableBuilder, build_in_memory
from harness.search.exact.shelf import Shelf
from harness.search.exact.threads import threads
from harness.search.solver.prover import prove, quickest_proof
from tests.small_games import small_game

SMALL = [
    ("tiny", "KRvKN"),
    ("tiny", "KRRvK"),
    ("relentless", "KRvKR"),
    ("blast", "KQvKP"),
    ("giving", "RRvP"),
    ("lopsided", "KPvKA"),
    ("passers", "KPvKP"),
]


def built(variant, name):
    shelf = Shelf(variant)
    material = shelf.materials.canonical(shelf.materials.parse(name))
    build_in_memory(shelf, shelf.materials.needed(material))
    return shelf, material


def sample(shelf, material, count):
    oracle, values = TableOracle(shelf), shelf.values[material]
    indices = (values != INVALID).nonzero()[0].tolist()
    return [oracle.state_at(material, index) for index in Random(0).sample(indices, min(count, len(indices)))]


def swapped(shelf, state):
    rows = shelf.materials.encoder.referee.geometry.rows(state.board)
    return replace(state, board="".join(row[::-1] for row in rows).swapcase(), turn=state.turn.other)


def graph_of(variant, states):
    (graph := Graph(Shelf(variant), states, 1 << 28, 2, lambda status: None)).solve()
    return graph


@pytest.mark.parametrize(("name", "ending"), SMALL)
def test_tables_agree_with_the_graph_and_the_referee(name, ending):
    shelf, material = built(variant := small_game(name), ending)
    states = sample(shelf, material, 300)
    states += [swapped(shelf, state) for state in states]
    boxes = [shelf.materials.encoder.position(state).base for state in states]
    found = list(map(TableOracle(shelf).value, boxes))
    assert found == list(map(graph_of(variant, states).value, boxes))
    assert {value > 0 for value in found if abs(value) >= DECISIVE} == {True, False}
    assert Auditor(shelf, material).check_sample() == 100


@pytest.mark.slow
@pytest.mark.parametrize(("name", "ending"), [SMALL[2], SMALL[-1]])
def test_every_entry_follows_from_its_successors(name, ending):
    shelf, material = built(small_game(name), ending)
    assert Auditor(shelf, material).check(range(len(shelf.values[material]))) > 4000


def test_en_passant_changes_some_values():
    shelf, material = built(small_game("passers"), "KPvKP")
    oracle, encoder = TableOracle(shelf), shelf.materials.encoder
    states = sample(shelf, material, 3000)
    later = (
        encoder.referee.play(state, move) for state in states for move in encoder.referee.legal_moves(state)
    )
    open_to_it = [state for state in later if state.en_passant]
    assert any(oracle.value(encoder.position(state).base) != oracle.entry(state) for state in open_to_it)


def test_the_referee_sees_a_wrong_value():
    shelf, material = built(small_game("tiny"), "KRvK")
    values = shelf.values[material]
    for index in Random(0).sample(range(len(values)), 30):
        right, values[index] = values[index], MATE - 7 if values[index] != MATE - 7 else 0
        with pytest.raises(WrongTableError, match="but the referee finds"):
            Auditor(shelf, material).check([index])
        values[index] = right


@pytest.mark.parametrize(("name", "ending"), [SMALL[2], SMALL[-1]])
def test_a_build_goes_on_from_any_ply(name, ending):
    shelf, material = built(small_game(name), ending)
    whole = shelf.values[material].copy()
    with threads(2) as spread:
        first = TableBuilder(shelf, material, spread)
        next(plies for plies in first.steps() if plies == 3)
        second = TableBuilder(shelf, material, spread)
        second.values[:] = first.values
        assert min(second.steps(3)) == 4
    assert (first.values != whole).any() and (second.values == whole).all()


def test_the_published_counts_of_king_and_pawn():
    shelf = Shelf(load_variant("chess"))
    with threads(2) as spread:
        for material in shelf.materials.needed(shelf.materials.parse("KPvK")):
            list((builder := TableBuilder(shelf, material, spread)).steps())
        ending = builder.ending()
    assert (ending.red_to_move.red, ending.red_to_move.draw) == (124_960, 38_368)
    assert (ending.black_to_move.red, ending.black_to_move.draw) == (97_604, 70_420)
    assert shelf.materials.size(shelf.materials.parse("KQvKR")) == 2 * 10 * 64**3


@pytest.mark.skipif(not Path(FOLDER).exists(), reason="needs Debian's package gaviotatb")
@pytest.mark.parametrize("ending", ["KQvK", "KRvK", "KBvK", "KNvK", "KPvK"])
def test_chess_agrees_with_the_gaviota_tables(ending):
    shelf, material = built(load_variant("chess"), ending)
    states = sample(shelf, material, 500)
    assert differences(shelf, states + [swapped(shelf, state) for state in states]) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "ending"),
    [("atomic", "KQvK"), ("antichess", "RvN"), ("xiangqi", "KRvKA"), ("lopsided", "KAvKR")],
)
def test_tables_agree_with_the_prover(name, ending):
    shelf, material = built(variant := small_game(name), ending)
    encoder, wins = shelf.materials.encoder, 0
    assert Auditor(shelf, material).check_sample() == 100
    for state in sample(shelf, material, 60):
        game, exact = Game(variant, encoder.referee.fen(state)), judge(encoder, TableOracle(shelf), state)
        for side in () if game.outcome() else Side:
            if side is exact.value and exact.plies <= 7:
                assert quickest_proof(game, side, 2_000_000, 1 << 24).heights()[0] == exact.plies
                wins += 1
            elif side is not exact.value:
                assert prove(game, side, 3000, 1 << 20)[1] is None
    assert wins > 3


def test_values_under_the_clock_equal_a_plain_search_by_the_referee():
    shelf, material = built(variant := small_game("hasty"), "KPvK")
    referee, rng = shelf.materials.encoder.referee, Random(0)

    @cache
    def search(board, turn, clock):
        state = replace(referee.start(), board=board, turn=turn, clock=clock)
        if outcome := referee.outcome(state):
            return {None: 0, turn: MATE, turn.other: -MATE}[outcome.winner]
        later = (referee.play(state, move) for move in referee.legal_moves(state))
        best = -min(search(each.board, each.turn, each.clock) for each in later)
        return best - (best > 0) + (best < 0)

    states = [replace(state, clock=rng.randrange(6)) for state in sample(shelf, material, 80)]
    states = [state for state in states if not referee.outcome(state)]
    expected = [search(state.board, state.turn, state.clock) for state in states]
    clocked = Graph(shelf, states, 1 << 28, 1, lambda status: None, clocked=True)
    assert (
        clocked.values_under_the_clock(states)
        == graph_of(variant, states).values_under_the_clock(states)
        == expected
    )
    plain = [TableOracle(shelf).value(shelf.materials.encoder.position(state).base) for state in states]
    assert any(value and not timed for value, timed in zip(plain, expected, strict=True))
    assert any(abs(value) > abs(timed) > 0 for value, timed in zip(plain, expected, strict=True))


def test_a_draw_by_perpetual_check_is_unknown_where_that_is_forbidden():
    (shelf, material), (plain, _) = (built(small_game(name), "KQvKR") for name in ("relentless", "tiny"))
    values = [
        [judge(each.materials.encoder, TableOracle(each), state) for each in (plain, shelf)]
        for state in sample(shelf, material, 3000)
    ]
    changed = {(free.value, bound.value, bound.rule) for free, bound in values if free != bound}
    assert changed == {(DRAW, None, "perpetual-check")}
    assert any(bound.value == DRAW for _, bound in values)


def test_endings_are_named_and_read():
    materials = Shelf(load_variant("chess")).materials
    for text in ("KQvKR", "kqvkr", "KQKR", "QKvRK", "KRvKQ", "KQVKR"):
        assert materials.name(materials.canonical(materials.parse(text))) == "KQvKR"
    for text, why in {"KQ": "not an ending", "KXvK": "The pieces of chess are", "QvK": "kings"}.items():
        with pytest.raises(InputError, match=why):
            materials.parse(text)

"""Forgeries fail, with the path to the fault."""

from collections import defaultdict
from dataclasses import replace

import pytest

from harness import Game, Side, load_variant
from harness.proof import native
from harness.proof.certificate import Certificate
from harness.proof.checker import check
from harness.proof.walking import InvalidProofError
from harness.rules.lines import Line
from harness.search.solver.prover import prove
from tests.cli import REPORTS, write
from tests.small_games import small_game

PROOFS = REPORTS / "antixiangqi/proofs/certificates"


@pytest.fixture
def real():
    return native.read_certificate(PROOFS / "82.json.gz")


@pytest.fixture(scope="module")
def shared():
    """A real proof in which many nodes are shared."""
    return native.read_certificate(PROOFS / "1.json.gz")


def fault(certificate):
    with pytest.raises(InvalidProofError) as caught:
        check(certificate)
    return str(caught.value)


def edited(certificate, node, links):
    return replace(
        certificate, nodes=[links if n == node else old for n, old in enumerate(certificate.nodes)]
    )


def first_choice(certificate):
    """The first node at which the defender has several moves, and the path to it."""
    node, path = 0, []
    while len(certificate.nodes[node]) == 1:
        [(move, node)] = certificate.nodes[node]
        path.append(move)
    return node, " ".join(path)


def test_the_real_proof_is_valid_and_survives_its_format(real):
    check(real)
    assert native.read_certificate(write("copy.json.gz", native.to_bytes(real))) == real


def test_a_dropped_doubled_or_illegal_reply(real):
    node, path = first_choice(real)
    links = list(real.nodes[node])
    move, child = links[0]
    assert fault(edited(real, node, links[1:])) == f"after {path}: the defence {move} has no answer"
    assert fault(edited(real, node, [*links, links[0]])) == f"after {path}: '{move}' is given twice"
    assert fault(edited(real, node, [*links, ("a1i10", child)])) == f"after {path}: 'a1i10' is illegal"


def test_an_unfinished_leaf_and_bad_links(real):
    node, path = first_choice(real)
    (first, child), (second, _), *rest = real.nodes[node]
    for target, words in [(None, "the proof stops"), (child, "proves another position"), (10**6, "no node")]:
        message = fault(edited(real, node, [(first, child), (second, target), *rest]))
        assert message.startswith(f"after {path} {second}: ")
        assert words in message


def test_no_single_move_can_be_dropped_from_a_proof(real):
    for node in range(min(len(real.nodes), 40)):
        assert fault(edited(real, node, real.nodes[node][:-1]))


def test_the_wrong_attacker_rules_or_opening(real):
    assert "has no answer" in fault(replace(real, attacker=real.attacker.other))
    assert fault(replace(real, variant=load_variant("codrusxiangqi")))
    assert "cannot be played" in fault(replace(real, line=Line(real.line.fen, ("a1a2",))))
    assert "has not won" in fault(replace(real, nodes=[]))


def certificate(variant, fen, *nodes, opening="", attacker=Side.RED):
    links = [
        [
            (word.partition(":")[0], int(word.partition(":")[2]) if ":" in word else None)
            for word in node.split()
        ]
        for node in nodes
    ]
    return Certificate(variant, Line(fen, tuple(opening.split())), attacker, links)


def test_a_leaf_must_be_won_by_the_attacker():
    last_piece = ("3k5/3R5/9/9/9/9/9/9/9/9 b", "d10d9")
    check(certificate(load_variant(), *last_piece))
    assert "the result is: Red wins" in fault(certificate(load_variant(), *last_piece, attacker=Side.BLACK))
    drawn = load_variant("mine", write("my.ini", "[mine:antixiangqi]\nextinctionValue = draw\n"))
    assert "the result is: draw" in fault(certificate(drawn, *last_piece))


@pytest.fixture
def shuttle():
    """Black's general can only step between d10 and d9, so its every move is forced."""
    keys = "mobilityRegionBlackWazir = d10 d9\nnMoveRule = 10\nstartFen = " + START.format(0)
    return load_variant("shuttle", write("my.ini", f"[shuttle:antixiangqi]\n{keys}\n"))


START = "3k5/9/9/9/9/9/9/9/9/R8 w - - {} 1"
#: Red's chariot goes round to where the general must take it.
WINNING = "a1a10 d10d9 a10d10 d9d10"
ROUND_TRIP = "a1a2 d10d9 a2a1 d9d10 "


def unbranched(moves):
    *inner, last = moves.split()
    return [*(f"{move}:{number}" for number, move in enumerate(inner, 1)), last]


def test_a_line_past_the_clock(shuttle):
    check(certificate(shuttle, START.format(16), *unbranched(WINNING)))
    message = fault(certificate(shuttle, START.format(17), *unbranched(WINNING)))
    assert message == "after a1a10 d10d9 a10d10: the game is drawn by the clock"


def test_a_cycle(shuttle):
    message = fault(certificate(shuttle, START.format(0), "a1a2:1", "d10d9:2", "a2a1:3", "d9d10:0"))
    assert message == f"after {ROUND_TRIP.strip()}: the link leads back to node 0, in a cycle"


def test_repetition_counts_the_proof_and_the_opening_together(shuttle):
    once, twice = unbranched(ROUND_TRIP + WINNING), unbranched(2 * ROUND_TRIP + WINNING)
    check(certificate(shuttle, START.format(0), *once))
    check(certificate(shuttle, START.format(0), *unbranched(WINNING), opening=ROUND_TRIP))
    assert "repetition" in fault(certificate(shuttle, START.format(0), *twice))
    assert "repetition" in fault(certificate(shuttle, START.format(0), *once, opening=ROUND_TRIP))


def test_a_position_with_two_nodes_is_refused_where_nodes_are_shared(shared):
    parents = defaultdict(list)
    for node, links in enumerate(shared.nodes):
        for _, child in links:
            parents[child].append(node)
    twice = next(child for child, nodes in parents.items() if child and len(nodes) > 1)
    parent = parents[twice][0]
    relinked = [
        (move, len(shared.nodes) if child == twice else child) for move, child in shared.nodes[parent]
    ]
    forged = edited(replace(shared, nodes=[*shared.nodes, shared.nodes[twice]]), parent, relinked)
    assert "could hide a repetition" in fault(forged)


def test_the_clock_is_checked_on_the_longest_path_to_a_shared_node():
    """Black can only step a soldier and take a horse, in either order, until Red opens the elephant's eye.

    The roads meet in node 3, first with a clock of 0 and then with a clock of 2. Two quiet plies follow.
    """

    def two_roads(move_limit):
        keys = "mustCapture = false\nstalemateValue = loss\nmobilityRegionBlackSoldier = g3 g2 i3 i2"
        keys += "\nmobilityRegionBlackElephant = e6 c4"
        fen = "9/9/9/9/4b4/3R5/9/6p1p/8N/R8 b - - 0 1"
        ini = write("my.ini", f"[roads:antixiangqi]\n{keys}\nstartFen = {fen}\nnMoveRule = {move_limit}\n")
        nodes = "g3g2:1 i3i2:4", "a1a2:2", "i3i2:3", "d5d4:6", "a1a2:5", "g3g2:3", "e6c4:7", "d4d5"
        return certificate(load_variant("roads", ini), fen, *nodes)

    check(two_roads(move_limit=3))
    assert (
        fault(two_roads(move_limit=2))
        == "after i3i2 a1a2 g3g2: a line of node 3 runs past the clock from here"
    )


def test_an_illegal_capture_en_passant_hides_no_repetition():
    moves = ("c7c5", "h1f2", "h8g8", "f2h1", "g8h8", "h1f2", "h8g8", "f2h1")
    variant = small_game("pinned")
    game = Game.from_line(variant, Line("7k/2p5/8/KP5r/8/8/8/7N b - - 0 1", moves))
    forged = prove(Game(variant, game.fen()), Side.RED, 20_000, 1 << 20)[1]
    with pytest.raises(InvalidProofError, match="after g8h8: the game ends by repetition"):
        check(replace(forged, line=game.line()))

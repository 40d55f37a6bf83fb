"""Generated positions catch a fault in each mechanism of the general referee.

A fault is one change to the text of one function. The diff then runs as a user would run it.
"""

import inspect
import textwrap
from importlib import import_module

import pytest

from harness.commands.diff import Diff
from harness.diff import situations
from harness.rules import sampling, variant
from harness.rules.catalog import Catalog
from harness.rules.stanza.ini import parse_ini
from tests.cli import ROOT
from tests.sweeps import sampled

pytestmark = pytest.mark.usefixtures("shared_engines")

POSITIONS = 6000
STANZAS = """
[hoppers:chess]
customPiece1 = n:gQ
[immune:chess]
mutuallyImmuneTypes = qr
[stones:nocheckatomic]
blastOnCapture = false
petrifyOnCaptureTypes = qrbn
[sprint:chess]
tripleStepRegionWhite = *2
[four:chess]
connectN = 3
connectPieceTypes = rnbq
[fortress:chess]
castlingWins = KQkq
[hasty:janggi]
nMoveRule = 3
"""
#: The variant, the function below harness.rules.general, the right text and the wrong one.
FAULTS = {
    "a-long-lame-leap-has-one-leg": ("janggi", "paths._legs", "legs[1:-1]", "legs[1:2]"),
    "a-janggi-cannon-hops-a-cannon": (
        "janggi",
        "paths.Path.is_open",
        "board[passed[0]] in self.barred or ",
        "",
    ),
    "the-palace-has-no-lines": ("janggi", "paths.lines_from", "here in rules.diagonal_lines", "False"),
    "a-pass-parts-facing-kings": ("janggi", "endings.goals.bikjang", "if accepted else", "if False else"),
    "black-gets-no-points-for-going-second": (
        "janggi",
        "endings.material.favoured",
        "black + JANGGI_KOMI",
        "black - 9",
    ),
    "a-king-in-check-may-pass": ("janggi", "legality.Legality._passes", "else guard([move])", "else [move]"),
    "a-grasshopper-lands-anywhere": (
        "hoppers",
        "paths.Path.is_open",
        "passed[0] == self.between[-1]",
        "True",
    ),
    "a-first-move-lasts": ("berolina", "paths._strides", "unmoved or not stride.initial", "True"),
    "a-triple-step-jumps": ("sprint", "paths._long_steps", "tuple(ahead[:-1])", "tuple(ahead[:1])"),
    "en-passant-may-expose-the-king": (
        "capablanca",
        "legality.Legality._safe",
        "if not self._kings",
        "if move or not self._kings",
    ),
    "en-passant-leaves-the-pawn": (
        "capablanca",
        "making.MoveMaker.moved",
        "put(board, victim, EMPTY)",
        "board",
    ),
    "a-double-step-leaves-no-square": (
        "capablanca",
        "en_passant.EnPassant.is_recorded",
        "((1, back), (-1, back))",
        "((1, back),)",
    ),
    "castling-passes-through-check": (
        "capablanca",
        "legality.Legality._may_castle",
        "square in path)",
        "square in path[:1])",
    ),
    "a-neighbour-costs-a-rook-its-right": (
        "capablanca",
        "castling.Castling.rights_after",
        "right.rook not in touched",
        "right.rook not in touched and right.rook - 1 not in touched",
    ),
    "the-rook-lands-on-a-piece": (
        "fischerandom",
        "castling.Castling._way",
        "min(rook, right.rook)",
        "right.rook",
    ),
    "a-dropped-rook-cannot-castle": (
        "placement",
        "castling.Castling._with_dropped",
        "square in (at, king)",
        "square == king",
    ),
    "promotion-has-no-limit": ("grand", "promotion.Promotion._has_room", "< limit", "<= limit"),
    "leaving-the-zone-does-not-promote": (
        "minishogi",
        "promotion.Promotion.applied",
        " or origin in zone",
        "",
    ),
    "demotion-is-optional": (
        "kyotoshogi",
        "promotion.Promotion._suffixes",
        "must_turn = turns",
        "must_turn = '+' in turns",
    ),
    "a-sittuyin-pawn-promotes-with-a-threat": (
        "sittuyin",
        "promotion.Promotion.sittuyin_moves",
        " and not threatens",
        "",
    ),
    "a-gate-stays-open": ("seirawan", "gating.Gating.entrants", "square in state.gates", "state.gates"),
    "a-king-leaps-out-of-check": (
        "cambodian",
        "gating.Gating.cambodian_leaps",
        "in_check and piece",
        "False and piece",
    ),
    "two-pawns-share-a-file": ("minishogi", "drops.Drops.region", "< rules.drop_no", "<= rules.drop_no"),
    "a-piece-is-dropped-where-it-cannot-move": (
        "minishogi",
        "stranding.Stranding._strands",
        "(Action.STEP, Action.DROP)",
        "(Action.STEP,)",
    ),
    "a-captured-piece-stays-promoted": (
        "minishogi",
        "drops.Drops.hand_after_taking",
        "code = piece.unpromoted",
        "pass",
    ),
    "any-mate-by-a-pawn-loses": (
        "minishogi",
        "endings.mate.mate",
        "{SHOGI_PAWN} and state.came_by(Action.DROP)",
        "{SHOGI_PAWN}",
    ),
    "bishops-share-a-colour": (
        "placement",
        "drops.Drops._suits_the_bishops",
        "< (total + 1) // 2",
        "< total",
    ),
    "a-blast-takes-pawns": ("nocheckatomic", "blast.Blast.destroyed", "_immune_bystanders", "_immune"),
    "a-capturer-does-not-turn-to-stone": (
        "stones",
        "blast.Blast.board_after",
        "WALL if petrified else EMPTY",
        "EMPTY",
    ),
    "an-immune-piece-takes-nothing": (
        "immune",
        "legality.Legality._without_immune_captures",
        "mover.kind == victim.kind and ",
        "",
    ),
    "kings-may-take-kings": (
        "atomar",
        "legality.Legality._without_immune_captures",
        "not is_barred(move)",
        "True",
    ),
    "duple-check-is-no-check": (
        "spartan",
        "pseudo_royals.PseudoRoyals._threatened",
        "self._rules.duple_check",
        "False",
    ),
    "a-line-is-enclosed-by-nothing": ("flipello", "enclosing._enclosed", " and board[end] in own", ""),
    "one-neighbour-does-not-flip": (
        "ataxx",
        "enclosing.flipped",
        "for at in around if",
        "for at in around[1:] if",
    ),
    "an-arrow-cannot-pass-the-square-just-left": (
        "amazons",
        "walls.Walls.completed",
        "reached(board,",
        "reached(before,",
    ),
    "the-duck-leaves-a-wall": ("duck", "walls.Walls.board_after", "board.replace(WALL, EMPTY)", "board"),
    "a-king-flees-in-makpong": (
        "makpong",
        "legality.Legality._without_flights",
        "checkers == [move.target]",
        "checkers",
    ),
    "extinction-needs-no-claim": (
        "shatranj",
        "endings.extinction.Extinction.outcome",
        "rules.extinction_claim and",
        "False and",
    ),
    "an-attacked-lion-has-arrived": (
        "dobutsu",
        "endings.flags.Flags._has_arrived",
        "if must_be_safe",
        "if False",
    ),
    "a-check-counts-for-the-other-side": (
        "5check",
        "making.MoveMaker.play",
        "if side is Side.RED else (red",
        "if side is Side.BLACK else (red",
    ),
    "a-line-may-have-gaps": (
        "four",
        "endings.connection.Connections._has_a_line",
        "len(list(takewhile(bool, line)))",
        "sum(line)",
    ),
    "castling-does-not-win": (
        "fortress",
        "endings.goals.castled",
        "Outcome(waiter,",
        "Outcome(waiter.other,",
    ),
    "a-shak-does-not-mate": (
        "shatar",
        "endings.mate.mate",
        "if all(kinds.isdisjoint(_SHAK)",
        "if not all(kinds.isdisjoint(_SHAK)",
    ),
    "the-count-starts-at-nothing": ("makruk", "counting.Counting.after", "2 * pieces if sizes", "0 if sizes"),
    "the-count-ends-a-ply-early": (
        "makruk",
        "endings.stalls.Stalls.outcome",
        "plies > state.count",
        "plies >= state.count",
    ),
    "a-pawn-move-is-no-progress": (
        "makruk",
        "making.MoveMaker._is_progress",
        "piece not in self._progress_makers",
        "True",
    ),
    "the-clock-ignores-the-points": (
        "hasty",
        "endings.stalls.Stalls._stalled",
        "winner or favoured(self._movement, state)",
        "winner",
    ),
    "a-repetition-goes-to-the-mover": (
        "minishogi",
        "endings.stalls.Stalls._repeated",
        "Side.RED if self",
        "Side.BLACK if self",
    ),
    "perpetual-check-is-a-draw": (
        "xiangqi",
        "endings.repetition.Repetition.victims",
        "if checked:",
        "if False:",
    ),
    "a-chase-is-a-draw": (
        "xiangqi",
        "endings.chase.Chase.is_perpetual",
        "return bool(hunted)",
        "return False",
    ),
    "a-piece-may-shuttle": (
        "janggimodern",
        "endings.stalls.Stalls._repeated",
        "self._rules.move_repetition_illegal",
        "False",
    ),
}


def found_in(name, positions):
    rules = Catalog(parse_ini(STANZAS, "the stanzas")).load(name)
    return Diff(variant=rules, fuzz=positions, limit=1, shrink=False, jobs=1).compare().disagreements


def forget_referees():
    for cached in (variant.referee_for, variant.general_referee, sampling._placer, situations.situations_for):
        cached.cache_clear()


@pytest.fixture
def plant(monkeypatch):
    def planted(address, right, wrong):
        parts = address.split(".")
        depth = 2 if parts[0] == "endings" else 1
        owner = module = import_module(".".join(["harness.rules.general", *parts[:depth]]))
        for name in parts[depth:-1]:
            owner = getattr(owner, name)
        function = getattr(owner, parts[-1])
        source, scope = textwrap.dedent(inspect.getsource(function)), {}
        assert source.count(right) == 1
        exec(source.replace(right, wrong), vars(module), scope)
        monkeypatch.setattr(function, "__code__", scope[parts[-1]].__code__)
        forget_referees()

    yield planted
    forget_referees()


def test_every_mechanism_has_a_fault():
    general = ROOT / "harness/rules/general"
    files = {".".join(path.relative_to(general).with_suffix("").parts) for path in general.rglob("*.py")}
    # These hold data and text, or put the others together. The xiangqi mutants cover check and movement.
    others = (
        "__init__ endings.__init__ endings.reasons geometry pieces position uci fen castling_field faults"
    )
    others += " diagram symmetry placement referee check movement sfen move_order"
    # The engine knows nothing of these, or cannot play the rules that need them.
    others += " orthodox endings.insufficient placing"
    planted = {file for file in files for _, address, *_ in FAULTS.values() if address.startswith(f"{file}.")}
    assert files - planted == set(others.split())


@pytest.mark.slow
@pytest.mark.parametrize("name", parse_ini(STANZAS, "the stanzas"))
def test_a_stanza_passes_without_its_fault(name):
    """Or a fault would count as caught whatever it did. test_every_variant.py has the built-in variants."""
    assert not found_in(name, 100)


@pytest.mark.parametrize("fault", sampled(sorted(FAULTS, key=FAULTS.get), len(FAULTS)))
def test_a_planted_fault_is_caught(plant, fault):
    name, *change = FAULTS[fault]
    plant(*change)
    assert found_in(name, POSITIONS)

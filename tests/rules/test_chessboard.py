"""The orthodox games, with python-chess for a second opinion."""

from contextlib import closing
from random import Random

import chess.variant
import pytest

from harness.diff.build import Build
from harness.diff.conventions import CONVENTIONS
from harness.diff.editing import describe_move, removable, without
from harness.diff.probe import Probe
from harness.diff.situations import situations_for
from harness.engine.spec import EngineSpec
from harness.errors import IllegalMoveError, InputError, MalformedMoveError
from harness.game import Game
from harness.notation.moves import movetext
from harness.rules.catalog import load_variant
from harness.rules.general.move_order import in_seeded_order
from harness.rules.general.orthodox import ORTHODOX_GAMES
from harness.rules.sampling import closing_lines, random_fen
from harness.rules.variant import general_referee
from harness.store.linefile import parse_line
from tests.cli import write
from tests.sweeps import sampled

ARMIES = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
CASTLE = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "
PINNED_EN_PASSANT = "3k4/8/8/8/3p4/8/4P3/K2R4 w - - 0 1 moves e2e4 "


def play(name, entry):
    variant = load_variant(name)
    return Game.from_line(variant, parse_line(entry, variant))


@pytest.mark.parametrize(
    ("name", "entry", "result"),
    [
        ("chess", "f2f3 e7e5 g2g4 d8h4", "Black wins (checkmate)"),
        ("chess", "k7/2Q5/8/8/8/8/8/K7 b", "draw (stalemate)"),
        ("chess", "k7/8/8/8/8/8/8/KB6 b", "draw (insufficient-material)"),
        ("chess", "1r6/3k4/6B1/8/8/8/8/K7 w - - 0 111", "None"),
        ("chess", "4k3/8/8/8/8/8/8/R3K3 w - - 99 80", "None"),
        ("chess", "4k3/8/8/8/8/8/8/R3K3 w - - 99 80 moves a1a2", "draw (progress-clock)"),
        ("chess", SHUFFLE + "g1f3 g8f6 f3g1", "None"),
        ("chess", SHUFFLE * 2, "draw (repetition)"),
        ("chess", CASTLE + " moves " + "h1h2 e8e7 h2h1 e7e8 " * 2, "None"),
        ("antichess", "r7/8/8/8/8/8/8/R7 w moves a1a8", "Black wins (extinction)"),
        ("antichess", "8/2N5/8/8/8/8/7n/8 w - - 0 40", "None"),
        ("giveaway", "8/8/p7/p7/P7/8/8/8 b", "Black wins (stalemate)"),
        ("suicide", "8/8/p7/p7/P7/8/8/8 b", "White wins (stalemate)"),
        ("suicide", "8/8/8/p7/P7/8/8/8 b", "draw (stalemate)"),
        ("atomic", "3qk3/8/8/8/8/8/8/3RK3 w moves d1d8", "White wins (king-exploded)"),
        ("atomic", "k7/1Q6/8/8/8/8/8/K7 b - - 100 80", "White wins (checkmate)"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/R3K3[N] w - - 100 80", "draw (progress-clock)"),
        ("horde", "r3k3/8/8/8/8/8/P7/8 b moves a8a2", "Black wins (extinction)"),
        ("horde", "8/8/5N2/8/8/k7/8/8 b - - 0 185", "None"),
        ("3check", "4k3/8/8/8/8/8/8/R3K3 w - - 1+3 0 1 moves a1a8", "White wins (third-check)"),
        ("3check", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1 +1+2 moves a1a8", "None"),
        ("kingofthehill", "4k3/8/8/8/8/4K3/8/8 w moves e3e4", "White wins (king-on-hill)"),
        ("racingkings", "8/k6K/8/8/8/8/8/8 w moves h7h8", "None"),
        ("racingkings", "8/k6K/8/8/8/8/8/8 w moves h7h8 a7a8", "draw (race)"),
        ("racingkings", "8/k6K/8/8/8/8/8/8 w moves h7h8 a7a6", "White wins (race)"),
    ],
)
def test_endings(name, entry, result):
    child = load_variant("child", write("my.ini", f"[child:{name}]"))
    assert str(play(name, entry).outcome()) == result
    assert str(Game.from_line(child, parse_line(entry, child)).outcome()) == result


@pytest.mark.parametrize(
    ("line", "drawn"),
    [
        ("nMoveRule = 20", True),
        ("chess960 = true", True),
        ("stalemateValue = loss", False),
        ("knight = -\namazon = n", False),
    ],
)
def test_material_is_insufficient_only_under_the_rules_that_make_it_so(line, drawn):
    child = load_variant("child", write("my.ini", f"[child:chess]\n{line}"))
    assert bool(Game(child, "4k3/8/8/8/8/8/8/4KN2 w").outcome()) == drawn


@pytest.mark.parametrize("name", sampled(ORTHODOX_GAMES, 5))
def test_closing_lines_are_wins_that_leave_no_moves(name):
    variant = load_variant(name)
    games = [Game.from_line(variant, line) for line in closing_lines(variant)]
    assert games
    assert all(game.outcome().winner and not game.legal_moves() for game in games)
    assert set(games[0].referee.endings.usual_names.values()) <= {game.outcome().reason for game in games}


def test_a_draw_leaves_the_moves_listed():
    assert len(play("chess", SHUFFLE * 2).legal_moves()) == 20


def test_only_giveaway_castles_among_the_losing_games():
    assert "e1g1" in Game("giveaway", CASTLE).legal_moves()
    for name in ("antichess", "suicide"):
        assert Game(name).fen() == f"{ARMIES} w - - 0 1"
        assert "e1g1" not in Game(name, CASTLE).legal_moves()


def test_a_second_king_in_giveaway_leaves_castling_alone():
    game = play("giveaway", "8/P7/8/2p5/8/8/8/4K2R w K - 0 1 moves a7a8k c5c4")
    assert game.fen() == "K7/8/8/8/2p5/8/8/4K2R w K - 0 2"
    for each in (game, Game("giveaway", game.fen())):
        each.push("a8a7")
        each.push("c4c3")
        assert "e1g1" in each.legal_moves()


def test_castling_is_not_written_as_taking_the_rook():
    with pytest.raises(IllegalMoveError, match="e1g1"):
        Game("chess", CASTLE).push("e1h1")


def test_the_en_passant_square_is_written_only_when_a_pawn_attacks_it():
    pinned = play("chess", PINNED_EN_PASSANT)
    assert pinned.fen().split()[3] == "e3"
    assert "d4e3" not in pinned.legal_moves()
    assert play("chess", "e2e4 a7a6 e4e5 d7d5").fen().split()[3] == "d6"
    assert Game("chess", "4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1").fen().split()[3] == "-"


@pytest.mark.parametrize(
    ("name", "typed", "written"),
    [
        ("chess", ARMIES, f"{ARMIES} w - - 0 1"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/Q~3K3/pNQ b", "4k3/8/8/8/8/8/8/Q~3K3[QNp] b - - 0 1"),
        ("crazyhouse", f"{ARMIES} w KQkq - 0 1", f"{ARMIES}[] w KQkq - 0 1"),
        ("3check", f"{ARMIES} w KQkq - 0 1 +2+0", f"{ARMIES} w KQkq - 1+3 0 1"),
        ("giveaway", "K~7/8/8/8/8/8/p7/4K2R w K", "K7/8/8/8/8/8/p7/4K2R w K - 0 1"),
    ],
)
def test_fens_are_respelled(name, typed, written):
    assert Game(name, typed).fen() == written


@pytest.mark.parametrize(
    ("name", "fen", "cause"),
    [
        ("chess", "", "has 8 ranks, but this one has 1"),
        ("chess", Game().fen(), "has 8 ranks, but this one has 10"),
        ("chess", "4k3/8/8/8/8/8/8/4K2C w", "rank 1 has 'C'"),
        ("chess", "4k3/8/8/8/8/8/7/4K3 w", "rank 2, '7', does not have 8 squares"),
        ("chess", f"{ARMIES} x", "side to move"),
        ("chess", f"{ARMIES} w XYz", "has no rook"),
        ("chess", f"{ARMIES} w - e9", "en passant square e9"),
        ("chess", f"{ARMIES} w - - -1 1", "two counters"),
        ("chess", f"{ARMIES}[Q] w", "no pieces in hand"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w K", "right K has no rook"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w - e6", "en passant square e6"),
        ("chess", "4k3/8/8/8/8/8/8/3K3R w K", "add 960 to the variant's name"),
        ("chess", "4k3/8/8/8/8/8/8/4RK2 w", "Black's king is in check, with White to move"),
        (
            "chess",
            "P7/8/8/8/8/8/8/KK6 w",
            "one king, not 2; Black must .* not 0; White's pawn cannot stand on a8",
        ),
        ("3check", f"{ARMIES} w KQkq - 0 1", r"lacks the checks still to give"),
        ("3check", f"{ARMIES} w KQkq - 0+3 0 1", "over before the last move"),
        ("antichess", "8/8/8/8/8/8/8/R7 w", "Black has no pieces"),
        ("atomic", "8/8/8/8/8/8/8/K7 w", "Black must have one king"),
        ("crazyhouse", f"{ARMIES}[K] w", "a king cannot be in hand"),
        ("crazyhouse", "4k3/8/8/8/8/8/P~7/4K3 w", "a2 cannot be a promoted piece"),
        ("horde", "4k3/8/8/8/8/8/8/4K3 w", "White must have no king"),
        ("kingofthehill", "4k3/8/8/8/4K3/8/8/8 w", "over before the last move"),
        ("racingkings", "8/8/8/8/8/8/P7/k6K w", "pawn cannot stand"),
        ("racingkings", "8/8/8/8/8/8/8/kr5K w", "allow no checks"),
        ("racingkings", "k7/8/8/8/8/8/8/7K b", "over before the last move"),
    ],
)
def test_bad_fens_are_refused_with_the_cause(name, fen, cause):
    with pytest.raises(InputError, match=cause):
        Game(name, fen)


def test_moves_as_people_type_them():
    game = play("crazyhouse", "8/P5k1/8/8/8/8/8/4K2R[Pn] b K moves n@A3 E1-G1 g7g6 a7a8=Q")
    assert game.moves == ("N@a3", "e1g1", "g7g6", "a7a8q")
    assert movetext(game) == "1... N@a3 2. O-O Kg6 3. a8=Q"
    assert game.diagram().endswith("In hand: P")
    with pytest.raises(MalformedMoveError, match="not a move"):
        game.push("Nf3")


def test_only_a_check_is_marked_as_ending_the_game():
    assert movetext(play("antichess", "r7/8/8/8/8/8/8/R7 w moves a1a8")) == "1. Rxa8"
    assert movetext(play("3check", "4k3/8/8/8/8/8/8/R3K3 w - - 1+3 0 1 moves a1a8")) == "1. Ra8#"


@pytest.mark.parametrize(
    ("alias", "name"), [("three-check", "3check"), ("King of the Hill", "kingofthehill")]
)
def test_aliases(alias, name):
    assert load_variant(alias) == load_variant(name)


@pytest.mark.parametrize(
    ("name", "entry", "convention"),
    sampled(
        [
            ("atomic", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "insufficient-material"),
            ("antichess", "8/2b5/8/8/8/8/8/7B b - - 0 85", "insufficient-material"),
            ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[N] w - - 0 1", "insufficient-material"),
            ("atomic", "k7/1Q6/8/8/8/8/8/K7 b - - 100 80", "stalemate-on-the-clock"),
            ("chess", PINNED_EN_PASSANT + "d8d7 a1a2 d7d8 a2a1 " * 2, "unusable-en-passant"),
            (
                "crazyhouse",
                "7k/8/8/8/8/8/8/RR~2K3[] w moves a1a2 h8h7 b1a1 h7g7 a2b2 g7g8 b2b1 g8h8 e1e2 h8h7 e2e1 h7h8",
                "promoted-lookalike",
            ),
        ],
        6,
    ),
)
def test_each_known_difference_is_real_and_has_one_name(name, entry, convention):
    probe = Probe.of(game := play(name, entry))
    with closing(Build(EngineSpec(), game.variant)) as build:
        result = build.result(probe)
    conventions = CONVENTIONS
    assert [each.name for each in conventions if each.explains(probe, result)] == [convention]
    assert not any(each.explains(probe, game.turn) for each in conventions)


@pytest.mark.parametrize(
    ("name", "entry", "result"),
    [
        ("chess", SHUFFLE * 2, None),
        ("crazyhouse", "4k3/8/8/8/8/8/8/R3K3[N] w - - 99 80 moves N@c3", "draw"),
    ],
)
def test_conventions_do_not_excuse_a_real_fault(name, entry, result):
    game = play(name, entry)
    assert not any(each.explains(Probe.of(game), result) for each in CONVENTIONS)


@pytest.mark.parametrize("name", sampled(ORTHODOX_GAMES, 5))
def test_placements_stand_and_show_only_listed_situations(name):
    variant, rng = load_variant(name), Random(0)
    situations, seen = situations_for(variant), set()
    for _ in range(200):
        game = Game(variant, random_fen(variant, rng))
        seen.update(situations.shown(game), [outcome.reason] if (outcome := game.outcome()) else [])
    assert seen <= set(situations.possible)
    assert len(seen) > len(situations.possible) / 2


@pytest.mark.parametrize("name", sampled(ORTHODOX_GAMES, 5))
def test_python_chess_has_the_same_moves_notation_and_results(name):
    variant, rng, plies = load_variant(name), Random(1), 0
    few = [
        Game(variant, random_fen(variant, rng, (rng.randrange(3), rng.randrange(3)))).fen() for _ in range(60)
    ]
    for fen in [None] * 2 + few + [Game(variant, random_fen(variant, rng)).fen() for _ in range(20)]:
        game = Game(variant, fen)
        board = chess.variant.find_variant(name)(game.start_fen)
        if name == "giveaway":  # python-chess castles only with a side's one unpromoted king.
            board.promoted = board.kings & ~chess.BB_E1 & ~chess.BB_E8
        for _ in range(8 if fen else 150):
            assert list(in_seeded_order(game.referee, game.state)) == [
                move.uci() for move in board.legal_moves
            ]
            if outcome := game.outcome():
                break
            assert not board.is_insufficient_material()
            move, plies = rng.choice(game.legal_moves()), plies + 1
            assert game.san(move).strip("P+#") == board.san(board.parse_uci(move)).strip("+#")
            game.push(move)
            board.push_uci(move)
        if outcome and outcome.reason not in ("progress-clock", "repetition"):
            assert outcome.winner == {True: "red", False: "black", None: None}[board.outcome().winner]
    assert plies > 200


def test_removing_pieces_takes_away_what_depended_on_them():
    referee = general_referee(load_variant("crazyhouse"))
    fen = "4k3/8/8/3pP3/8/8/8/R3K2R[Qn] w KQ d6 0 1"
    assert removable(referee, fen) == [0, 7, 35, 36, 64, 65]
    assert without(referee, fen, [7, 35, 64]) == "4k3/8/8/4P3/8/8/8/R3K3[n] w Q - 0 1"
    assert [describe_move(referee, fen, move) for move in ("e1g1", "e5d6", "Q@a3", "a1a2", "b1b2", "z")] == [
        "castling",
        "en passant",
        "queen drop",
        "rook move",
        "move from an empty square",
        "text that is no move",
    ]

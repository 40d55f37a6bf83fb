"""What a survey concludes, from results that are made up and from rules whose truth is plain."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from harness import Game
from harness.analysis.faults import Fault, SolvedStart, find_faults, solved_start
from harness.analysis.key_effects import VariedRules, key_effects
from harness.analysis.piece_values import fit_piece_values
from harness.analysis.ranking import Contender, clear_losers, rank
from harness.analysis.short_wins import short_win
from harness.analysis.statistics import Estimate
from harness.analysis.survey import EQUAL, survey_of
from harness.analysis.tally import Tally
from harness.analysis.unwinnable import why_unwinnable
from harness.report.survey.conclusion import conclusion
from harness.report.survey.findings import findings
from harness.report.survey.tables import effect_tables
from harness.report.surveys import Comparison, Surveyed
from harness.report.text.survey import survey_text
from harness.rules import DRAW, Side, load_variant
from harness.store.records import UNFINISHED, GameRecord
from harness.store.specs import Evaluator
from harness.store.surveys import SurveyEntry
from tests.analysis.coverage import PLANTED, planted_games
from tests.cli import write

CHESS = load_variant("chess")
MATE_IN_TWO = "startFen = 4k/5/R4/1R3/K4 w - - 0 1"


def child(*keys):
    name = f"child{abs(hash(keys))}"
    return load_variant(name, write(f"{name}.ini", "\n".join([f"[{name}:gardner]", *keys])))


def contender(red, black, draws, *faults):
    return Contender(Tally(red, black, draws), red + black + draws, faults)


def compared(**contenders):
    blank = survey_of(CHESS, 1000, {})
    return Comparison(
        [
            Surveyed(name, replace(blank, contender=each), {}, place, SurveyEntry())
            for place, (name, each) in enumerate(contenders.items())
        ]
    )


def test_games_that_transpose_count_once():
    openings = ["g1f3 g8f6 b1c3", "b1c3 g8f6 g1f3", "g1f3 g8f6 b1a3", "g1f3 g8f6"]
    rests = ["b8c6", "b8c6", "b8c6", "b1c3 b8c6"]
    games = [
        GameRecord(n, CHESS.rules.start_fen, {}, tuple(opening.split()), moves, None, UNFINISHED, ())
        for n, (opening, rest) in enumerate(zip(openings, rests, strict=True))
        for moves in [tuple(f"{opening} {rest}".split())]
    ]
    assert survey_of(CHESS, 1000, {EQUAL: games}).figures["plies"].ids == [0, 2]


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        (["checkmateValue = draw"], "the rules"),
        (["startFen = 4k/p1p1p/PpPpP/1P1P1/K4 w - - 0 1"], "computed"),
        (["checkmateValue = draw", "stalemateValue = loss", MATE_IN_TWO], None),
        (["checkmateValue = draw", "nFoldValue = loss"], None),
        (["checkmateValue = draw", "materialCounting = blackdrawodds"], None),
        (["checkmateValue = draw", "flagPiece = k", "flagRegionWhite = a2"], None),
        ([MATE_IN_TWO], None),
    ],
)
def test_only_rules_without_a_win_are_unwinnable(keys, why):
    assert why_unwinnable(child(*keys)) == why


@pytest.mark.parametrize(("start", "plies"), [(MATE_IN_TWO, 3), ("startFen = 4k/1R3/R4/5/K4 b - - 0 1", 2)])
def test_the_referee_finds_a_short_win_under_rules_that_the_solver_lacks(start, plies):
    variant = child(start, "pass = true")
    winner, line = short_win(variant)
    game = Game(variant)
    for move in line:
        game.push(move)
    assert (winner, len(line), game.outcome().winner) == (Side.RED, plies, Side.RED)
    assert solved_start(variant, [], line) == SolvedStart(Side.RED, "computed", line)


def test_a_stored_line_is_not_taken_for_a_solution():
    assert solved_start(child("startFen = 4k/5/5/5/K4 w - - 0 1", "nMoveRule = 1"), [], ["a1a2"]) is None


@pytest.mark.parametrize(
    ("key", "bad", "unsure", "fault"),
    [
        ("red_score", (0.8, 0.65, 0.9), (0.8, 0.58, 0.9), Fault.UNBALANCED),
        ("red_score", (0.2, 0.1, 0.35), (0.2, 0.1, 0.42), Fault.UNBALANCED),
        ("draw_rate", (0.9, 0.75, 1), (0.9, 0.65, 1), Fault.DRAWISH),
        ("plies", (9, 6, 12), (9, 6, None), Fault.SHORT),
        ("skill", (0, -40, 40), (0, -90, 90), Fault.NO_SKILL),
    ],
)
def test_a_fault_needs_its_whole_interval(key, bad, unsure, fault):
    assert find_faults(None, {key: Estimate(*bad)}, 40, 40) == [fault]
    assert find_faults(None, {key: Estimate(*unsure)}, 40, 40) == []


def test_faults_that_have_no_interval():
    assert find_faults(None, {}, 3, 40) == [Fault.FEW_LINES] and find_faults(None, {}, 3, 4) == []
    draw = SolvedStart(DRAW, "computed")
    assert find_faults(draw, {}, 3, 40, never_won=True) == [Fault.SOLVED_DRAW, Fault.NEVER_WON]


def test_ranks_tie_where_the_games_cannot_tell_and_put_faults_last():
    standings = rank(
        [
            contender(50, 50, 0, Fault.WON_BY_FORCE),
            contender(30, 20, 150),
            contender(100, 80, 20),
            contender(95, 85, 20),
            contender(100, 100, 0, Fault.SHORT),
            contender(0, 0, 200, Fault.UNWINNABLE),
        ]
    )
    assert [each.rank for each in standings] == [5, 3, 1, 1, 4, 6]
    assert [each.tied_with for each in standings] == [None, None, 3, None, None, None]


def test_the_games_that_are_asked_for_part_a_tie_and_half_of_them_do_not():
    def standings(games):
        fifth = games // 5
        return rank([contender(2 * fifth, 2 * fifth, fifth), contender(3 * fifth, fifth, fifth)])

    more = standings(20)[1].more_games
    assert [standings(20 + games)[1].rank for games in (0, more // 2, more + more // 2)] == [1, 1, 2]


def test_a_loser_is_dropped_only_beside_a_better_rule_set():
    even, lopsided = contender(40, 40, 0), contender(78, 2, 0, Fault.UNBALANCED)
    solved, close = contender(40, 40, 0, Fault.WON_BY_FORCE), contender(50, 30, 0)
    assert clear_losers([even, lopsided, solved, close]) == {1, 2}
    assert clear_losers([lopsided, solved]) == {1}
    assert clear_losers([solved, solved]) == set()


def test_the_verdict_names_the_best_the_measure_and_what_is_wrong():
    found = conclusion(
        compared(
            dull=contender(30, 20, 150),
            odd=contender(180, 20, 0, Fault.UNBALANCED),
            fair=contender(95, 85, 20),
        )
    )
    assert found.headline == "fair is the best of 3 rule sets"
    assert found.reasons[0].endswith(": fair and dull.") and "In fair it is 42% (" in found.reasons[1]
    dull, odd = found.others.values()
    assert dull.startswith("dull is playable, but clearly behind: the weaker side wins 10% (")
    assert odd.startswith("odd is unbalanced: White scores 90% (")


def test_the_verdict_on_a_tie_and_on_rule_sets_that_all_have_faults():
    tie = compared(one=contender(12, 4, 4), other=contender(8, 8, 4))
    assert conclusion(tie).headline == "other and one tie for the best of 2 rule sets"
    more = tie.standings[tie.rule_sets[0]].more_games
    assert f"cannot yet tell other from one. That would take about {more} more" in conclusion(tie).reasons[-1]
    faulty = compared(
        bad=contender(200, 0, 0, Fault.UNBALANCED), poor=contender(150, 50, 0, Fault.UNBALANCED)
    )
    assert conclusion(faulty).headline == "None of the 2 rule sets looks playable, and poor comes closest"


def test_games_that_belie_a_solution_are_pointed_out():
    solved = SolvedStart(Side.RED, "proof")
    survey = replace(survey_of(CHESS, 1000, {}), solved=solved, contender=contender(1, 9, 0))
    assert (
        findings(survey)[1] == "The players miss the solution: 1 of their 10 different games had its result."
    )
    assert len(findings(replace(survey, contender=contender(9, 1, 0)))) == 1


@pytest.mark.parametrize("width", [40, 80, 200])
def test_the_text_fits_the_terminal(width, monkeypatch):
    monkeypatch.setattr(Surveyed, "evaluator", Evaluator())
    names = [f"gardner-mustCapture-true-nMoveRule-{number}" for number in range(7)]
    text = survey_text(compared(**dict.fromkeys(names, contender(10, 10, 5))), width)
    assert max(map(len, text.splitlines())) <= width and "Lead changes" in text


def varied(plies):
    """Rule sets of two keys, whose games last so long on average."""
    for a, b in product("01", repeat=2):
        length = Estimate(plies(int(a), int(b)), plies(int(a), int(b)) - 4, plies(int(a), int(b)) + 4)
        yield {"a": a, "b": b}, {"red_score": None, "draw_rate": None, "skill": None, "plies": length}


def test_a_keys_own_effect_and_an_interaction():
    rule_sets = [VariedRules.of("", *each) for each in varied(lambda a, b: 50 + 20 * a - 30 * a * b)]
    (a, b), [both] = key_effects(rule_sets), key_effects(rule_sets, keys_at_once=2)
    assert [each.estimates["plies"] for each in (a, b, both)] == [
        Estimate(5, 1, 9),
        Estimate(-15, -19, -11),
        Estimate(-30, -38, -22),
    ]
    assert [each.clear for each in (a, b, both)] == [(), ("plies",), ("plies",)]


@pytest.mark.parametrize(("together", "tables"), [(0, 1), (30, 2)])
def test_the_tables_say_which_effects_stand_out(together, tables):
    blank, rule_sets = survey_of(CHESS, 1000, {}), []
    for settings, estimates in varied(lambda a, b: 50 + 20 * a + together * a * b):
        figures = blank.figures | {"plies": replace(blank.figures["plies"], estimate=estimates["plies"])}
        rule_sets.append(Surveyed("", replace(blank, figures=figures), {}, 0, SurveyEntry(settings=settings)))
    found = effect_tables(Comparison(rule_sets))
    assert len(found) == tables and "Beyond luck: a 0 to 1 raises the length" in found[0].note
    assert ("No two keys clearly act together" in found[0].note) == (not together)


@pytest.mark.parametrize(("pawns", "unit"), [("p", "p"), ("n", "n"), ("x", "p"), ("", "p")])
def test_piece_values_are_in_pawns_or_else_in_the_weakest_piece(pawns, unit):
    values = fit_piece_values(list(planted_games(Random(1), "ordinary", 150)), pawns)
    assert values.unit == unit
    for piece, each in values.relative.items():
        assert each.value == pytest.approx(values.elo[piece].value / values.elo[unit].value)
        assert each.low <= PLANTED[piece] / PLANTED[unit] <= each.high

"""A survey's figures as JSON. docs/survey.md lists the keys."""

from collections.abc import Mapping
from typing import Any

from harness.analysis.faults import SolvedStart
from harness.analysis.key_effects import Effect
from harness.analysis.statistics import Estimate
from harness.analysis.survey import SurveyFigures
from harness.commands.base import variant_fields
from harness.game import Game
from harness.report.survey.findings import favoured_side, findings
from harness.report.surveys import Comparison, Surveyed
from harness.report.text.games import line_text
from harness.rules import DRAW, Variant


def rule_set_json(each: Surveyed, comparison: Comparison) -> dict[str, Any]:
    standing, leader = comparison.standings[each], comparison.leader_of(each)
    return {
        **figures_json(each.survey),
        "rank": standing.rank,
        "tied_with": leader and leader.survey.variant.name,
        "more_games": standing.more_games,
        "dropped": each.entry.dropped,
        "settings": each.entry.settings,
    }


def figures_json(survey: SurveyFigures) -> dict[str, Any]:
    thin, values = [key for key, figure in survey.figures.items() if figure.is_thin], survey.piece_values
    return {
        **variant_fields(survey.variant),
        "stanza": survey.variant.stanza,
        "playable": not survey.contender.faults,
        "faults": survey.contender.faults,
        "solved": survey.solved and _solved_json(survey.solved, survey.variant),
        "games": survey.contender.tally.games,
        "repeated_games": survey.repeated_games,
        **_with_intervals(survey.estimates),
        "too_few_games": thin if values.elo else [*thin, "piece_values"],
        "endings": {reason: len(ids) for reason, ids in survey.endings.items()},
        **_by_piece("piece_values", values.elo),
        "piece_unit": values.unit,
        **_by_piece("relative_piece_values", values.relative),
        "piece_names": survey.piece_names,
        "endgames": [
            {"material": each.material, "games": len(each.ids), **vars(each.tally)}
            for each in survey.endgames
        ],
        "favours": favoured_side(survey),
        "findings": findings(survey),
    }


def effect_json(effect: Effect) -> dict[str, Any]:
    changes = [{"key": each.key, "from": each.before, "to": each.after} for each in effect.changes]
    named = {"changes": changes} if changes[1:] else changes[0]
    return {**named, **_with_intervals(effect.estimates), "clear": effect.clear}


def _solved_json(solved: SolvedStart, variant: Variant) -> dict[str, Any]:
    return {
        "value": solved.value,
        "basis": solved.basis,
        "plies": len(solved.line) if solved.line and solved.value != DRAW else None,
        "line": solved.line,
        "line_san": line_text(Game(variant), solved.line),
    }


def _with_intervals(estimates: Mapping[str, Estimate | None]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, estimate in estimates.items():
        found[key] = estimate and estimate.value
        found[f"{key}_interval"] = estimate and [estimate.low, estimate.high]
    return found


def _by_piece(key: str, values: Mapping[str, Estimate]) -> dict[str, Any]:
    return {
        key: {piece: each.value for piece, each in values.items()},
        f"{key}_interval": {piece: [each.low, each.high] for piece, each in values.items()},
    }

"""The data that the page's scripts read."""

import hashlib
from typing import Any

import msgspec

from harness.analysis.chain_values import ChainValues
from harness.drawing.boards import board_kind
from harness.game import Game
from harness.report.contents import ReportContents
from harness.report.frames import Frames, packed
from harness.report.games import GAMES_IN_A_BUNDLE, first_move_number
from harness.report.openings import OpeningRow, OpeningValue
from harness.report.puzzles import puzzles_payload
from harness.report.rulesets import VariantEvidence
from harness.report.runs import ShownRun
from harness.report.strategy import Strategy
from harness.report.terms import board_legend
from harness.report.text.games import opening_text
from harness.report.tree_payload import packed_tree
from harness.rules import Variant
from harness.store.specs import Spec

#: The most endpoints of best play that get a shortcut.
MAX_SURVIVORS = 6
#: A proof that takes more characters than this goes into a file beside the page.
MAX_BUNDLE = 1_000_000
PROOF_FOLDER = "proof-data"


class Shelf(list[str]):
    """The bundles of games and proofs. They come last in the file, so the page is drawn without them."""

    def put(self, bundle: str) -> int:
        self.append(bundle)
        return len(self) - 1


def payload(report: ReportContents, opens_at: str, shelf: Shelf) -> dict[str, Any]:
    return {
        "opensAt": opens_at,
        "gamesInBundle": GAMES_IN_A_BUNDLE,
        "runs": [
            _run(run, rules, index, shelf)
            for index, rules in enumerate(report.rule_sets)
            for run in rules.runs
        ],
        "designs": [msgspec.to_builtins(board_kind(rules.variant).design) for rules in report.rule_sets],
        "starts": [_start(rules.variant) for rules in report.rule_sets],
        "games": packed([run.index.rows for run in report.runs]),
        "trees": [list(map(packed_tree, rules.trees)) for rules in report.rule_sets],
        "chains": [rules.table and _chain(rules, rules.table) for rules in report.rule_sets],
    }


def _start(variant: Variant) -> dict[str, Any]:
    return board_kind(variant).picture(Game(variant).state)._asdict()


def _file_of(strategy: Strategy) -> str | None:
    is_large = len(strategy.bundle) > MAX_BUNDLE
    digest = hashlib.sha256(strategy.bundle.encode()).hexdigest()[:16] if is_large else None
    return digest and f"{PROOF_FOLDER}/{digest}.js"


def proof_files(report: ReportContents) -> dict[str, str]:
    """The text of each file that goes beside the page."""
    strategies = (each for run in report.runs for each in run.strategies.values())
    files = ((_file_of(each), each.bundle) for each in strategies)
    return {file: f'window.proofBundle = "{bundle}";\n' for file, bundle in files if file}


def _strategy(strategy: Strategy, shelf: Shelf) -> dict[str, Any]:
    place = {"file": file} if (file := _file_of(strategy)) else {"bundle": shelf.put(strategy.bundle)}
    return {"size": strategy.size, "plies": strategy.plies, **place}


def _run(run: ShownRun[Spec], rules: VariantEvidence, design: int, shelf: Shelf) -> dict[str, Any]:
    proofs = {}
    for outcome in run.outcomes:
        for held in outcome.certificates():
            name, opening = outcome.certificate_name(held), opening_text(run.variant, outcome.line)
            claim = {"attacker": held or outcome.attacker, "wins": not held, "opening": opening}
            twin = outcome.certificate_name(held.other) if held and held.other in outcome.held else None
            proofs[name] = _strategy(run.strategies[name], shelf) | claim | {"twin": twin}
    return {
        "key": run.key,
        "rules": rules.name,
        "design": design,
        "note": run.variant.refereeing_note,
        "legend": board_legend(run.variant),
        "unit": run.unit,
        "bundles": list(map(shelf.put, run.index.bundles)),
        "proofs": proofs,
        "puzzles": puzzles_payload(run, rules.runs),
    }


def _chain(rules: VariantEvidence, table: ChainValues) -> str:
    """Node n has frame n. An endpoint has the number under which `endpoints` lists its proof and games."""
    chain, frames = table.chain, Frames(rules.variant)
    places = {node.opening: place for place, node in enumerate(chain.nodes)}
    states: dict[tuple[str, ...], Any] = {(): frames.referee.start()}
    frames.add_start(states[()])
    for node in chain.nodes[1:]:
        before, move = states[node.opening[:-1]], node.opening[-1]
        states[node.opening] = frames.referee.play(before, move)
        frames.add_move(before, move, states[node.opening], over=node.outcome is not None)
    nodes = [
        {
            "children": [places[child.opening] for child in node.children],
            "value": table.values[node],
            "proven": table.proven[node] is not None,
            "basis": table.basis(node),
            "endpoint": chain.numbers.get(node.twin),
            "mirror": node.mirror,
            "outcome": node.outcome and str(node.outcome),
        }
        for node in chain.nodes
    ]
    labels = {budget.key: budget.label for budget in rules.openings.budgets}
    endpoints = [
        {
            "proof": row.proof and _cell(row.proof),
            "games": [{"budget": labels[key], **_cell(cell)} for key, cell in reversed(row.games.items())],
        }
        for row in (rules.openings.rows.get(line, OpeningRow(0, "")) for line in chain.openings())
    ]
    return packed(
        {
            "design": msgspec.to_builtins(board_kind(rules.variant).design),
            "number": first_move_number(states[()]),
            "frames": frames.columns(),
            "nodes": nodes,
            "endpoints": endpoints,
            "survivors": [
                [places[node.opening[:ply]] for ply in range(1, len(node.opening) + 1)]
                for node in table.survivors[:MAX_SURVIVORS]
            ],
        }
    )


def _cell(cell: OpeningValue) -> dict[str, object]:
    return {"value": cell.value, "link": cell.link, "detail": cell.detail}

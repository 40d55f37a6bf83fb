"""An opening tree in the compact form that assets/tree.js reads. Node n has frame n."""

from typing import Any

from harness.analysis.known_values import is_proven
from harness.analysis.opening_tree import Branch
from harness.report.frames import Frames, packed
from harness.report.games import first_move_number
from harness.report.text.layout import sentences
from harness.report.trees import ShownTree, verdict_text
from harness.rules import DRAW, Side


def packed_tree(shown: ShownTree) -> str:
    root, frames = shown.tree.root, Frames(shown.variant)
    places = {branch: place for place, branch in enumerate(root.walk())}
    parents = {child: branch for branch in places for child in branch.children}
    frames.add_start(root.state)
    for branch in list(places)[1:]:
        is_over = not branch.children and frames.referee.outcome(branch.state) is not None
        frames.add_move(parents[branch].state, branch.moves[-1], branch.state, over=is_over)
    return packed(
        {
            "number": first_move_number(root.state),
            "frames": frames.columns(),
            "nodes": [
                _node(each) | {"children": [places[child] for child in each.children]} for each in places
            ],
            "finding": shown.finding,
            "about": sentences(f"{shown.title}.", shown.left_out),
        }
    )


def _node(branch: Branch) -> dict[str, Any]:
    score, ply = branch.score, len(branch.moves)
    ending = (game for game in branch.games if not branch.children or len(game.record.moves) == ply)
    return {
        "games": len(branch.games),
        "results": [branch.results[value] for value in (Side.RED, DRAW, Side.BLACK, None)],
        "score": score and [round(100 * each) for each in (score.value, score.low, score.high)],
        "value": branch.known.value,
        "basis": branch.known.basis,
        "proven": is_proven(branch.known),
        "playable": branch.playable,
        "verdict": verdict_text(branch),
        "ends": [[game.run, game.record.id] for game in ending],
    }

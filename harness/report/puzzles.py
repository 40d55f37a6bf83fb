"""A run's puzzles, in the form that assets/puzzle.js reads.

Frame 0 is the puzzle's position. Each turn lists its legal moves, and each of those has `move`, `wins`, the
`frames` of itself and of any reply, and then the next `turn` or the words of the game's `ending`.
"""

from collections.abc import Sequence
from typing import Any

from harness.game import Game
from harness.proof.puzzles import Answer, Puzzle
from harness.report.frames import Frames, packed
from harness.report.games import first_move_number
from harness.report.runs import ShownRun
from harness.report.text.puzzles import meaning, origin, task
from harness.rules import Line, Variant
from harness.rules.words.results import why_it_ended
from harness.store.specs import PuzzlesSpec, Spec


def puzzles_payload(run: ShownRun[Spec], others: Sequence[ShownRun[Spec]]) -> dict[str, Any] | None:
    """`others` are the report's runs under the same rules, which may have the puzzles' games."""
    if not isinstance(run.spec, PuzzlesSpec):
        return None
    entries = [
        {
            "task": task(run.variant, puzzle),
            "fen": puzzle.fen,
            "plies": puzzle.plies,
            "origin": origin(puzzle),
            "game": _link_to_game(puzzle, others),
            "bundle": _bundle(run.variant, puzzle),
        }
        for puzzle in run.puzzles
    ]
    return {"depth": run.spec.depth, "claim": meaning(run.spec), "entries": entries}


def _link_to_game(puzzle: Puzzle, runs: Sequence[ShownRun[Spec]]) -> str | None:
    for run in (each for each in runs if each.folder.as_posix().endswith(puzzle.source)):
        for game in (each for each in run.games if each.id == puzzle.game):
            line = Line(game.start, game.moves[: puzzle.ply])
            if Game.from_legal_line(run.variant, line).fen() == puzzle.fen:
                return f"{run.link('game', game.id)}&ply={puzzle.ply}"
    return None


def _bundle(variant: Variant, puzzle: Puzzle) -> str:
    frames, start = Frames(variant), Game(variant, puzzle.fen).state
    referee, turns, waiting = frames.referee, dict[int, list[object]](), [(0, start)]
    frames.add_start(start)

    def shown(state: Any, answer: Answer) -> object:
        numbers, ending = [], None
        for move in filter(None, [answer.move, answer.reply]):
            numbers.append(len(frames))
            outcome = referee.outcome(after := referee.play(state, move))
            frames.add_move(state, move, after, over=bool(outcome))
            ending = outcome and why_it_ended(variant, outcome.winner, outcome.reason, referee.turn(after))
            state = after
        turn = answer.turn if answer.wins else None
        if turn is not None:
            waiting.append((turn, state))
        return {"move": answer.move, "wins": answer.wins, "frames": numbers, "turn": turn, "ending": ending}

    while waiting:
        number, state = waiting.pop()
        if number not in turns:
            turns[number] = [shown(state, answer) for answer in puzzle.turns[number].answers]
    return packed({"frames": frames.columns(), "number": first_move_number(start), "turns": turns})

"""A checked certificate, whole, in the compact form that assets/proof.js reads.

The nodes are numbered in the order in which a depth-first walk meets them. Each move has a frame and a link:
0 for the next new node, n for the node n before that, or -n if it ends the game as `endings[n - 1]` says.
"""

from dataclasses import dataclass

from harness.game import Game
from harness.proof.certificate import Certificate
from harness.report.frames import Frames, packed
from harness.report.games import first_move_number
from harness.rules.words.results import why_it_ended


@dataclass(frozen=True)
class Strategy:
    size: int
    #: The plies of the longest defence, in a win.
    plies: int
    bundle: str


def strategy(certificate: Certificate) -> Strategy:
    variant, opening = certificate.variant, Game.from_line(certificate.variant, certificate.line)
    frames, numbers, endings = Frames(variant), {0: 0}, dict[str, int]()
    referee, walked, links = frames.referee, list[tuple[int, int]](), list[int]()
    frames.add_game(opening, over=not certificate.nodes)

    def ending(state: object) -> int:
        outcome = referee.outcome(state)
        assert outcome
        words = why_it_ended(variant, outcome.winner, outcome.reason, referee.turn(state))
        return -endings.setdefault(words, len(endings) + 1)

    stack = [(0, opening.state)] if certificate.nodes else []
    while stack:
        (node, state), new = stack.pop(), []
        walked.append((len(numbers) - numbers[node], len(certificate.nodes[node])))
        for move, child in certificate.nodes[node]:
            frames.add_move(state, move, after := referee.play(state, move), over=child is None)
            if child is None:
                links.append(ending(after))
            elif child in numbers:
                links.append(len(numbers) - numbers[child])
            else:
                links.append(0)
                numbers[child] = len(numbers)
                new.append((child, after))
        stack += reversed(new)
    if not certificate.nodes:
        ending(opening.state)
    bundle = {
        "frames": frames.columns(),
        "number": first_move_number(opening.states[0]),
        "given": len(certificate.line.moves),
        # For each node in turn: how far before the next new one it is, and its number of moves.
        "walked": walked,
        "links": links,
        "endings": list(endings),
    }
    heights = certificate.heights() if certificate.wins else []
    return Strategy(certificate.size, heights[0] if heights else 0, packed(bundle))

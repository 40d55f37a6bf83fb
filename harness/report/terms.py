"""The terms that a page uses, for a reader who has never met them."""

from harness.rules import Variant

TURNS = (
    "A turn is one player's whole action: a move, or a flip with its placing and any step or strike. "
    "Counts of turns and of flips take in both players', so a game of 80 turns has 40 for each."
)
FLIP_MOVES = (
    "A flip is written in three parts: flip, the piece that came up, and its placing, such as R@c2. "
    "Rc2-c4 is a move, Rc2xc4 a capture, and pass leaves a placed piece where it is. Capitals are Red's "
    "pieces: K general, A advisor, B elephant, N horse, R chariot, C cannon and P soldier."
)
#: By a family's kind of board.
_TERMS = {
    "rules": {
        "Ply": "One move by one side.",
        "Nodes, budget": "The positions that a player looks at for each move. With more, it plays better.",
        "Endpoint": "The first position, on a line of compulsory captures from the start, with none to make.",
        "Proof": "An answer to every defence, checked move by move against the rules.",
    },
    "flip": {
        "Turn": TURNS,
        "Pool": "The pieces that still lie face down. A flip draws one of them by chance.",
        "Place, step, strike": "What a piece of your own may do once placed: nothing, move, or even capture.",
        "Easy, normal, hard": "Three computer players, from the weakest to the strongest.",
        "Flip bonus": "How eager those players are to flip a piece when nobody has for some turns.",
        "Moves": FLIP_MOVES,
    },
}


def terms(variant: Variant) -> dict[str, str]:
    return {variant.sides.red: "The side at the bottom of the board.", **_TERMS[variant.family.board]}


def board_legend(variant: Variant) -> str:
    """What a reader of a game needs to be told of its moves and its picture."""
    if variant.family.has_chance:
        pool = "Below the board lies the pool: the face-down pieces, which the players cannot see."
        return f"{TURNS} {pool} {FLIP_MOVES}"
    return ""

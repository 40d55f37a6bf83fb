"""The terms that a page uses, for a reader who has never met them."""

FLIP_MOVES = (
    "A flip is written in three parts: flip, the piece that came up, and its placing, such as R@c2. "
    "Rc2-c4 is a move, Rc2xc4 a capture, and pass leaves a placed piece where it is. Capitals are Red's "
    "pieces: K general, A advisor, B elephant, N horse, R chariot, C cannon and P soldier."
)
#: By a family's kind of board.
TERMS = {
    "rules": {
        "Red": "The side that moves first.",
        "Ply": "One move by one side.",
        "Nodes, budget": "The positions that a player looks at for each move. With more, it plays better.",
        "Endpoint": "The first position, on a line of compulsory captures from the start, with none to make.",
        "Proof": "An answer to every defence, checked move by move against the rules.",
    },
    "flip": {
        "Pool": "The pieces that still lie face down. A flip draws one of them by chance.",
        "Place, step, strike": "What a piece of your own may do once placed: nothing, move, or even capture.",
        "Easy, normal, hard": "Three computer players, from the weakest to the strongest.",
        "Flip bonus": "How eager those players are to flip a piece when nobody has for some turns.",
        "Moves": FLIP_MOVES,
    },
}

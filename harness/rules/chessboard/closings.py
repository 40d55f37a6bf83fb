"""A last move for each way to win an 8x8 variant. Random play would seldom find most of them."""

from harness.rules.lines import Line

_MATE = Line("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", ("a1a8",))
_LAST_PIECE_TAKEN = Line("r7/8/8/8/8/8/8/R7 w - - 0 1", ("a1a8",))
_SMALLER_ARMY_BLOCKED = Line("8/8/8/p7/8/P7/8/7R w - - 0 1", ("a3a4",))
#: Black wins this in antichess and giveaway, and loses it in suicide.
_LARGER_ARMY_BLOCKED = Line("8/8/p7/p7/8/P7/8/8 w - - 0 1", ("a3a4",))
_LOSING_CHESS = (_LAST_PIECE_TAKEN, _SMALLER_ARMY_BLOCKED, _LARGER_ARMY_BLOCKED)

CLOSINGS: dict[str, tuple[Line, ...]] = {
    "chess": (_MATE,),
    "antichess": _LOSING_CHESS,
    "giveaway": _LOSING_CHESS,
    "suicide": _LOSING_CHESS,
    "atomic": (_MATE, Line("3qk3/8/8/8/8/8/8/3RK3 w - - 0 1", ("d1d8",))),
    "crazyhouse": (Line("6k1/5ppp/8/8/8/8/8/4K3[R] w - - 0 1", ("R@a8",)),),
    "horde": (
        Line("6k1/5ppp/8/8/8/8/8/R7 w - - 0 1", ("a1a8",)),
        Line("r3k3/8/8/8/8/8/P7/8 b - - 0 1", ("a8a2",)),
    ),
    "3check": (
        Line("6k1/5ppp/8/8/8/8/8/R3K3 w - - 3+3 0 1", ("a1a8",)),
        Line("4k3/8/8/8/8/8/8/R3K3 w - - 1+3 0 1", ("a1a8",)),
    ),
    "kingofthehill": (_MATE, Line("4k3/8/8/8/8/4K3/8/8 w - - 0 1", ("e3e4",))),
    "racingkings": (
        Line("8/7K/8/8/8/8/k7/8 w - - 0 1", ("h7h8",)),
        Line("8/k7/8/8/8/8/7K/8 b - - 0 1", ("a7a8",)),
    ),
}

"""A Betza string in words.

>>> in_words("mRcpR")
'slides orthogonally without capturing, or captures orthogonally over exactly one piece'
>>> in_words("FfW")
'steps diagonally, or steps forward'
"""

from collections import defaultdict
from dataclasses import replace

from harness.rules.stanza import betza
from harness.rules.stanza.betza import UNLIMITED, Gait, Step, Stride
from harness.rules.words.phrases import listed

_LEAPS = {(2, 1): "like a knight", (3, 1): "like a camel (3,1)", (3, 2): "like a zebra (3,2)"}
_HOPS = {Gait.HOPPER: "over exactly one piece", Gait.GRASSHOPPER: "to the square just behind the first piece"}


def in_words(moves: str) -> str:
    groups: defaultdict[Stride, set[Step]] = defaultdict(set)
    for stride in betza.parse(moves):
        long, short = sorted(map(abs, stride.step), reverse=True)
        groups[replace(stride, step=(long, short))].add(stride.step)
    ways = [_group(shape, steps) for shape, steps in groups.items()]
    for way in [way for way in ways if "orthogonally" in way]:
        if (twin := way.replace("orthogonally", "diagonally")) in ways:
            ways.remove(twin)
            ways[ways.index(way)] = way.replace("orthogonally", "orthogonally or diagonally")
    return ", or ".join(ways) or "never moves"


def _group(stride: Stride, steps: set[Step]) -> str:
    """`stride` has the longer and the shorter side of the leap for its step."""
    long, short = stride.step
    hops, rides = stride.gait in _HOPS, stride.reach > 1
    verb = "hops" if hops else "slides" if rides and long == 1 else "steps" if long == 1 else "leaps"
    if not stride.moves:
        verb = "captures" if hops else f"captures as it {verb}"
    unit = "squares" if long == 1 else "times"
    parts = [
        verb,
        _LEAPS.get(stride.step) or (f"{long} squares" if long > 1 else ""),
        _directions(steps, long, short),
        _HOPS.get(stride.gait, ""),
        "again and again in one direction" if rides and long > 1 else "",
        f"up to {stride.reach} {unit}" if 1 < stride.reach < UNLIMITED else "",
        "unless a piece is in its way" if stride.gait is Gait.LAME else "",
        "without capturing" if not stride.captures else "",
        "from where it starts" if stride.initial else "",
    ]
    return " ".join(filter(None, parts))


def _directions(steps: set[Step], long: int, short: int) -> str:
    every = {(x * a, y * b) for x, y in ((long, short), (short, long)) for a in (1, -1) for b in (1, -1)}
    line = "orthogonally" if not short else "diagonally" if long == short else ""
    if steps == every:
        return line
    parts = {
        "forward": {step for step in every if step[1] > 0},
        "backward": {step for step in every if step[1] < 0},
        "most nearly forward": {step for step in every if step[1] > abs(step[0])},
        "most nearly backward": {step for step in every if -step[1] > abs(step[0])},
        "sideways": {step for step in every if abs(step[0]) > abs(step[1])},
        "to the right": {step for step in every if step[0] > 0},
        "to the left": {step for step in every if step[0] < 0},
    }
    names, left = [], set(steps)
    for name, part in parts.items():
        if part & left and part <= steps:
            names.append(name)
            left -= part
    names += (
        f"{abs(x)} {'right' if x > 0 else 'left'} and {abs(y)} {'up' if y > 0 else 'down'}"
        for x, y in sorted(left)
    )
    return f"{line} {listed(names, 'or')}" if long == short else listed(names, "or")

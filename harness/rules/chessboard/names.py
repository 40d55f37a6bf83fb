"""The 8x8 variants under the engine's names, and what else people call them.

>>> engine_name("Three-check"), engine_name("koth"), engine_name("antixiangqi")
('3check', 'kingofthehill', 'antixiangqi')
"""

import re

NAMES = (
    "chess",
    "antichess",
    "giveaway",
    "suicide",
    "atomic",
    "crazyhouse",
    "horde",
    "3check",
    "kingofthehill",
    "racingkings",
)
_SPELLINGS = {
    **{name: name for name in NAMES},
    "standard": "chess",
    "threecheck": "3check",
    "koth": "kingofthehill",
    "zh": "crazyhouse",
    "chess960": "fischerandom",
    "fischerrandom": "fischerandom",
}


def engine_name(name: str) -> str:
    """The engine's name for an 8x8 variant. Any other name is returned as it is."""
    return _SPELLINGS.get(re.sub(r"[-_ ]", "", name.lower()), name)

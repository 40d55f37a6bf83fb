"""Rule sets so small that their endings can be solved in several ways, and the ways compared."""

from harness import load_variant
from tests.cli import write

_SMALL = "maxFile = d\nmaxRank = 4\ncastling = false\ndoubleStep = false\npromotionRegionWhite = *4\n"
STANZAS = f"""
[tictactoe]
maxFile = 3
maxRank = 3
immobile = p
startFen = 3/3/3[PPPPPpppp] w - - 0 1
pieceDrops = true
connectN = 3
stalemateValue = draw

[tiny:chess]
{_SMALL}startFen = rk2/p3/3P/2KR w - - 0 1

[hasty:tiny]
nMoveRule = 3

[relentless:tiny]
perpetualCheckIllegal = true

[blast:atomic]
{_SMALL}startFen = rk2/p3/3P/2KR w - - 0 1

[giving:antichess]
{_SMALL}promotionPieceTypes = rk
startFen = rk2/p3/3P/2KR w - - 0 1

[lopsided:tiny]
customPiece1 = a:rRfF
promotionPieceTypes = a
startFen = ak2/p3/3P/2KA w - - 0 1

[passers:chess]
maxFile = c
maxRank = 6
castling = false
doubleStepRegionBlack = *5
promotionRegionWhite = *6
promotionPieceTypes = r
startFen = 1k1/ppp/3/3/PPP/1K1 w - - 0 1

[odds:tiny]
materialCounting = blackdrawodds

[loopy:chess]
maxFile = c
maxRank = 4
castling = false
doubleStep = false
promotionRegionWhite = *4
promotionPieceTypes = r
pieceDrops = true
capturesToHand = true
dropLoop = true
nMoveRule = 0
mustDrop = true
dropRegionWhite = *3
startFen = 2k/3/3/K2[P] b - - 0 1

[endless:tiny]
nFoldRule = 0
nMoveRule = 0

[pinned:chess]
castling = false
flagPiece = k
flagRegionWhite = a4 a6

[checks:tiny]
checkCounting = true
startFen = 1k2/4/4/2KR w - - 2+2 0 1
"""


def small_game(name):
    return load_variant(name, write("small.ini", STANZAS))


def rules(name):
    """As options of a command."""
    return "--ini", write("small.ini", STANZAS), "--variant", name, "--jobs", 1

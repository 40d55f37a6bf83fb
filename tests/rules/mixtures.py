"""Seeded random stanzas, which mix the keys in ways that no published variant does."""

from random import Random

from harness.errors import InputError
from harness.rules.catalog import Catalog
from harness.rules.protocol import Side
from harness.rules.stanza.ini import parse_ini
from harness.rules.stanza.resolve import built_in_rules, region_key
from harness.rules.stanza.values import EVERYWHERE

PARENTS = [
    "chess",
    "chess",
    "chess",
    "gardner",
    "losalamos",
    "capablanca",
    "crazyhouse",
    "giveaway",
    "extinction",
    "atomic",
    "nocheckatomic",
    "makruk",
    "shatranj",
    "seirawan",
    "fischerandom",
    "berolina",
    "spartan",
    "grand",
    "minishogi",
    "judkins",
    "kyotoshogi",
    "dobutsu",
    "xiangqi",
    "minixiangqi",
    "janggi",
    "breakthrough",
    "placement",
    "3check",
    "horde",
    "threekings",
    "shako",
]
ATOMS = [
    "W",
    "F",
    "D",
    "A",
    "N",
    "H",
    "C",
    "Z",
    "G",
    "K",
    "R",
    "B",
    "Q",
    "W2",
    "F3",
    "NN",
    "nN",
    "nA",
    "nD",
    "nZ",
    "pR",
    "pB",
    "gR",
    "gB",
]
DIRECTIONS = ["", "", "", "f", "b", "v", "s", "fs", "fh", "bh", "ff", "fr", "lf", "hr", "l"]


def betza(rng):
    """Terms with different atoms, of which at most one rides: the engine blurs riders that share a line."""
    leaps = rng.sample(ATOMS[:10], rng.randint(0, 2))
    others = [atom for atom in ATOMS[10:] if atom.strip("n23")[0] not in leaps]
    atoms = [*leaps, *rng.sample(others, rng.randint(not leaps, 1))]
    return "".join(rng.choice(["", "", "m", "c"]) + rng.choice(DIRECTIONS) + atom for atom in atoms)


def ideas(rng, rules):
    """Each is one rule that a designer might add, as its lines."""
    royal = rules.letters.get("king")
    letters = sorted(set(rules.letters.values()) & set(rules.start_fen.split()[0].lower()) - {royal})
    one, other = rng.sample(letters, 2) if len(letters) > 1 else letters * 2
    some = "".join(rng.sample(letters, rng.randint(1, min(3, len(letters)))))
    last, value = rules.ranks, rng.choice(["win", "loss", "draw"])
    kind = next(kind for kind, letter in rules.letters.items() if letter == one)
    lower, upper = (" ".join(f"*{n}" for n in ranks) for ranks in (range(1, last), range(2, last + 1)))
    ordinary = f"king = -\ncommoner = {royal}\ncastlingKingPiece = {royal}\n" if royal else ""
    mortal = f"{ordinary}extinctionValue = loss\nextinctionPieceTypes = {royal or one}\n"
    return [
        f"customPiece9 = {one}:{betza(rng)}",
        f"customPiece10 = {other}:{betza(rng)}",
        f"customPiece11 = {one}:{betza(rng)}\npawnTypes = {one}",
        f"king = {royal}:{rng.choice(['KN', 'N', 'WD', 'FfW', 'mKcW', 'KmQ'])}" if royal else "",
        f"{region_key(Side.RED, kind)} = {lower}\n{region_key(Side.BLACK, kind)} = {upper}",
        "mustCapture = true",
        "checking = false",
        "flyingGeneral = true",
        "makpongRule = true",
        "pieceDrops = true\ncapturesToHand = true",
        f"pieceDrops = true\ncapturesToHand = true\ndropRegionWhite = {lower}\ndropChecks = false",
        f"pieceDrops = true\ncapturesToHand = true\ndropNoDoubled = {one}\ndropLoop = true",
        "pieceDrops = true\ncapturesToHand = true\nmustDrop = true\nfirstRankPawnDrops = true",
        "immobilityIllegal = true\nmandatoryPawnPromotion = false",
        f"promotionRegionWhite = *{last - 1} *{last}\npromotionRegionBlack = *1 *2",
        f"promotionPieceTypes = {some}\npromotionLimit = {some[0]}:2",
        f"promotedPieceType = {one}:{other}\nmandatoryPiecePromotion = {rng.choice(['true', 'false'])}",
        f"promotedPieceType = {one}:{other}\npieceDemotion = true\npiecePromotionOnCapture = true",
        f"doubleStepRegionWhite = *2 *3\ntripleStepRegionWhite = *2\ntripleStepRegionBlack = *{last - 1}",
        "enPassantRegion = -",
        "chess960 = true",
        "oppositeCastling = true",
        "castlingWins = Kq" if "KQkq" in rules.start_fen else "",
        f"{mortal}blastOnCapture = true",
        f"{mortal}blastOnCapture = true\nblastImmuneTypes = {one}",
        f"{mortal}extinctionPseudoRoyal = true",
        f"{mortal}wallingRule = duck",
        f"{mortal}flipEnclosedPieces = {rng.choice(['ataxx', 'reversi'])}",
        f"wallingRule = {rng.choice(['past', 'edge', 'static', 'arrow'])}",
        f"petrifyOnCaptureTypes = {some}",
        f"mutuallyImmuneTypes = {some}",
        f"{rng.choice(['pass', 'passWhite', 'passOnStalemate'])} = true",
        f"extinctionValue = {value}\nextinctionPieceTypes = {rng.choice([some, '*'])}",
        f"extinctionValue = {value}\nextinctionPieceTypes = *\n"
        "extinctionPieceCount = 2\nextinctionClaim = true",
        f"flagPiece = {rng.choice([one, royal or other, '*'])}\n"
        f"flagRegionWhite = *{last}\nflagRegionBlack = *1\n"
        + rng.choice(["", "flagMove = true", "flagPieceSafe = true", "flagPieceCount = 2"]),
        "checkCounting = true",
        f"connectN = 3\nconnectPieceTypes = {one}\nconnectHorizontal = false\nconnectValue = {value}",
        f"checkmateValue = {value}",
        f"stalemateValue = {value}\nstalematePieceCount = {rng.choice(['true', 'false'])}",
        f"materialCounting = {rng.choice(['unweighted', 'janggi', 'whitedrawodds'])}",
        f"nMoveRule = 4\nnMoveRuleTypes = {some}",
        f"nFoldRule = 2\nnFoldValue = {value}\nnFoldValueAbsolute = {rng.choice(['true', 'false'])}",
        "perpetualCheckIllegal = true\nnFoldRule = 2",
        f"countingRule = {rng.choice(['makruk', 'cambodian', 'asean'])}",
        "bikjangRule = true\npass = true",
    ]


def meets_an_engine_fault(rules):
    """Whether it has one of the mixtures of docs/engine-faults.md that ordinary games seldom come to."""
    royal, passes = "king" in rules.letters, any([*rules.passing.values(), *rules.pass_on_stalemate.values()])
    kings = {side: rules.regions.get((side.other, "king"), EVERYWHERE) for side in Side}
    fenced = any(kings[side] & region and kings[side] - region for (side, _), region in rules.regions.items())
    checks_matter = rules.diagonal_lines or rules.check_counting or not (rules.checking and rules.drop_checks)
    return any(
        [
            royal and fenced and checks_matter,
            rules.walling_rule and "king" in rules.betza,
            rules.flying_general and "K" in rules.start_fen.partition("[")[2].partition("]")[0],
            rules.extinction_pseudo_royal and rules.castling and {"*", "rook"} & rules.extinction_piece_types,
            rules.extinction_pseudo_royal and (rules.walling_rule or rules.petrify_on_capture_types),
            not royal and rules.chess960,
            not royal and rules.promoted_types and passes,
            rules.captures_to_hand and rules.blast_on_capture and "pawn" not in rules.letters,
            rules.captures_to_hand and rules.piece_demotion and any(rules.promotion_piece_types.values()),
        ]
    )


def mixture(seed):
    """The text of a stanza called `mixture`, and its variant. One that the harness refuses is drawn again."""
    rng = Random(f"mixture {seed}")
    while True:
        parent = rng.choice(PARENTS)
        chosen = rng.sample(ideas(rng, built_in_rules(parent)), rng.randint(2, 4))
        lines = dict(line.split(" = ") for idea in chosen for line in idea.splitlines())
        text = f"[mixture:{parent}]\n" + "".join(f"{key} = {value}\n" for key, value in lines.items())
        try:
            variant = Catalog(parse_ini(text, "mixture.ini")).load("mixture")
        except InputError:
            continue
        if not meets_an_engine_fault(variant.rules):
            return text, variant

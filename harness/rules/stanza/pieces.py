"""The kinds of piece. A kind is named by the key that gives it a letter, such as `shogiPawn`."""

PAWN, KNIGHT, BISHOP, ROOK, FERS, SILVER, BERS = "pawn", "knight", "bishop", "rook", "fers", "silver", "bers"
SHOGI_PAWN, SOLDIER, HORSE, ELEPHANT, CANNON = "shogiPawn", "soldier", "horse", "elephant", "cannon"
JANGGI_CANNON, JANGGI_ELEPHANT, WAZIR = "janggiCannon", "janggiElephant", "wazir"
KING, COMMONER = "king", "commoner"
#: Stands for every kind, in the keys that take it.
ANY = "*"

#: How each named kind moves, in Betza notation.
NAMED = {
    PAWN: "fmWfcF",
    KNIGHT: "N",
    BISHOP: "B",
    ROOK: "R",
    "queen": "Q",
    FERS: "F",
    "alfil": "A",
    "fersAlfil": "FA",
    SILVER: "FfW",
    "aiwok": "RNF",
    BERS: "RF",
    "archbishop": "BN",
    "chancellor": "RN",
    "amazon": "QN",
    "knibis": "mNcB",
    "biskni": "mBcN",
    "kniroo": "mNcR",
    "rookni": "mRcN",
    SHOGI_PAWN: "fW",
    "lance": "fR",
    "shogiKnight": "fN",
    "gold": "WfF",
    "dragonHorse": "BW",
    "clobber": "cW",
    "breakthrough": "fmWfF",
    "immobile": "",
    CANNON: "mRcpR",
    JANGGI_CANNON: "pR",
    SOLDIER: "fWsW",
    HORSE: "nN",
    ELEPHANT: "nA",
    JANGGI_ELEPHANT: "nZ",
    "banner": "RcpRnN",
    WAZIR: "W",
    "commoner": "K",
    "centaur": "KN",
}
CUSTOM = tuple(f"customPiece{number}" for number in range(1, 26))
#: In the engine's order. Where a stanza gives one letter twice, the later kind gets it.
KINDS = (*NAMED, *CUSTOM, KING)

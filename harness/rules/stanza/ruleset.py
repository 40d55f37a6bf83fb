"""A rule set: what a stanza and its ancestors resolve to. Each key is declared here, and nowhere else.

The defaults are those of a stanza with no parent. Files and ranks are counted from 1, as a stanza has them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from harness.rules.protocol import (
    CHO_AND_HAN,
    RED_AND_BLACK,
    SENTE_AND_GOTE,
    WHITE_AND_BLACK,
    Side,
    SideNames,
)
from harness.rules.stanza.keys import Key, Sides, key, switch
from harness.rules.stanza.pieces import (
    ANY,
    HORSE,
    JANGGI_CANNON,
    KING,
    NAMED,
    PAWN,
    ROOK,
    SHOGI_PAWN,
    SOLDIER,
    WAZIR,
)
from harness.rules.stanza.values import (
    BOOLEAN,
    COUNT,
    EVERYWHERE,
    FEN,
    FILE,
    NOWHERE,
    PIECE,
    PIECE_COUNTS,
    PIECE_LETTERS,
    PIECE_PAIRS,
    PIECE_VALUES,
    PIECES,
    PIECES_IN_ORDER,
    RANK,
    REGION,
    RESULT,
    RIGHTS,
    TEXT,
    Region,
    Scope,
    Value,
    choice,
    number,
    whole_ranks,
)

RED, BLACK = Side
APART, EITHER = Sides.APART, Sides.EITHER
Kinds = frozenset[str]
NONE: Kinds = frozenset()
PAWNS: Kinds = frozenset([PAWN])
CHESS_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


@dataclass(frozen=True)
class RuleSet:
    # The board and the pieces

    files: int = key("maxFile", FILE, 8, "The last file.")
    ranks: int = key("maxRank", RANK, 8, "The last rank.")
    start_fen: str = key("startFen", FEN, CHESS_FEN, "The start position. `*` is a wall.")
    #: Each kind of piece in play, with its letter. The keys are `pawn`, `customPiece1` and their like.
    letters: Mapping[str, str] = field(default_factory=dict)
    #: The moves of the custom pieces, and of a king that has moves of its own.
    betza: Mapping[str, str] = field(default_factory=dict)
    #: Where a side's pieces of a kind may go, if not everywhere. The keys are `mobilityRegionWhiteRook` etc.
    regions: Mapping[tuple[Side, str], Region] = field(default_factory=dict)
    king_type: str = key(
        "kingType",
        choice(KING, WAZIR, "knight"),
        KING,
        "The named piece that the king moves like.",
        built_in=True,
    )
    synonyms: Mapping[str, str] = key(
        "pieceSynonyms", PIECE_LETTERS, {}, "A second letter for a piece, which SAN uses.", built_in=True
    )
    soldier_promotion_rank: int = key(
        "soldierPromotionRank", RANK, 1, "The rank from which a soldier may also step sideways."
    )
    diagonal_lines: Region = key(
        "diagonalLines",
        REGION,
        NOWHERE,
        "Between these squares, wazirs, soldiers, rooks and janggi cannons also move diagonally.",
    )

    # Pawns and promotion

    double_step: bool = key("doubleStep", BOOLEAN, True, "Pawns may step two squares.")
    double_step_region: Mapping[Side, Region] = key(
        "doubleStepRegion",
        REGION,
        {RED: whole_ranks(2), BLACK: whole_ranks(7)},
        "Where pawns may step two squares from, and where other pieces have their `i` moves.",
        APART,
    )
    triple_step_region: Mapping[Side, Region] = key(
        "tripleStepRegion", REGION, NOWHERE, "Where pawns may step three squares from.", APART
    )
    en_passant_region: Mapping[Side, Region] = key(
        "enPassantRegion", REGION, EVERYWHERE, "Where a side may land as it captures en passant.", EITHER
    )
    en_passant_types: Mapping[Side, Kinds] = key(
        "enPassantTypes", PIECES, PAWNS, "The pieces that capture en passant. Pawns always do.", EITHER
    )
    promotion_region: Mapping[Side, Region] = key(
        "promotionRegion",
        REGION,
        {RED: whole_ranks(8), BLACK: whole_ranks(1)},
        "Where pieces promote.",
        APART,
    )
    promotion_pawn_types: Mapping[Side, tuple[str, ...]] = key(
        "promotionPawnTypes",
        PIECES_IN_ORDER,
        (PAWN,),
        "The pieces that promote as pawns do. A promoted one goes to the hand as the last of them.",
        EITHER,
    )
    promotion_piece_types: Mapping[Side, Kinds] = key(
        "promotionPieceTypes", PIECES, NONE, "What a pawn may become.", EITHER
    )
    mandatory_pawn_promotion: bool = key(
        "mandatoryPawnPromotion", BOOLEAN, True, "A pawn that enters the promotion region must promote."
    )
    promotion_limit: Mapping[str, int] = key(
        "promotionLimit", PIECE_COUNTS, {}, "No promotion to a piece of which the side has this many."
    )
    sittuyin_promotion: bool = switch(
        "sittuyinPromotion",
        "A pawn promotes in a move of its own, in place or by a step, where it attacks nothing.",
    )
    promoted_types: Mapping[str, str | None] = key(
        "promotedPieceType",
        PIECE_PAIRS,
        {},
        "What a piece may become, as in shogi, by a move into, within or out of the promotion region.",
    )
    mandatory_piece_promotion: bool = switch(
        "mandatoryPiecePromotion", "Such a promotion, or a demotion, is compulsory."
    )
    piece_promotion_on_capture: bool = switch(
        "piecePromotionOnCapture", "Such a promotion, or a demotion, needs a capture."
    )
    piece_demotion: bool = switch("pieceDemotion", "A promoted piece turns back in the same way.")

    # Castling and gating

    castling: bool = key("castling", BOOLEAN, True, "Castling is allowed.")
    chess960: bool = switch("chess960", "Castling is written as the king taking its own rook.")
    castling_rank: int = key("castlingRank", RANK, 1, "The rank of castling, from a side's own edge.")
    castling_kingside_file: int = key("castlingKingsideFile", FILE, 7, "Where the king lands, kingside.")
    castling_queenside_file: int = key("castlingQueensideFile", FILE, 3, "Where the king lands, queenside.")
    castling_king_file: int = key("castlingKingFile", FILE, 5, "Which king castles, if there are several.")
    castling_rook_kingside_file: int = key(
        "castlingRookKingsideFile", FILE, 12, "`K` in a FEN means the first rook from this file inward."
    )
    castling_rook_queenside_file: int = key("castlingRookQueensideFile", FILE, 1, "The same for `Q`.")
    castling_king: Mapping[Side, str] = key(
        "castlingKingPiece", PIECE, KING, "The piece that castles as the king.", EITHER
    )
    castling_rooks: Mapping[Side, Kinds] = key(
        "castlingRookPieces",
        PIECES,
        frozenset([ROOK]),
        "The pieces that it castles with.",
        EITHER,
        older={"castlingRookPiece": (RED, BLACK)},
    )
    castling_dropped_piece: bool = switch(
        "castlingDroppedPiece", "A king and a corner rook that were dropped may castle."
    )
    opposite_castling: bool = switch(
        "oppositeCastling", "Nobody may castle on the wing where the other side has."
    )
    gating: bool = key(
        "gating", BOOLEAN, False, "The FEN's castling field also marks pieces that have not moved."
    )
    seirawan_gating: bool = key(
        "seirawanGating",
        BOOLEAN,
        False,
        "A piece from the hand may enter on the square that one of those leaves.",
    )
    cambodian_moves: bool = switch(
        "cambodianMoves", "An unmoved king may leap like a knight, and an unmoved fers two ahead."
    )

    # Captures and checks

    must_capture: bool = key("mustCapture", BOOLEAN, False, "A side that has a legal capture must make one.")
    checking: bool = key("checking", BOOLEAN, True, "A move may give check.")
    flying_general: bool = key("flyingGeneral", BOOLEAN, False, "Kings may not face each other along a line.")
    makpong_rule: bool = switch("makpongRule", "A king in check may move only to take the checker.")
    blast_on_capture: bool = key(
        "blastOnCapture",
        BOOLEAN,
        False,
        "A capture also removes the capturer and its neighbours, except pawns.",
    )
    blast_immune_types: Kinds = key("blastImmuneTypes", PIECES, NONE, "The pieces that survive a blast.")
    mutually_immune_types: Kinds = key(
        "mutuallyImmuneTypes", PIECES, NONE, "The pieces that cannot capture their own kind."
    )
    petrify_on_capture_types: Kinds = key(
        "petrifyOnCaptureTypes", PIECES, NONE, "The pieces that turn into a wall as they capture."
    )
    petrify_blast_pieces: bool = switch(
        "petrifyBlastPieces", "The neighbours that a blast removes turn into walls."
    )
    flip_enclosed_pieces: str | None = key(
        "flipEnclosedPieces",
        choice("reversi", "ataxx", "quadwrangle", "none"),
        None,
        "Which enemy pieces change sides when a piece arrives: those it encloses, or its neighbours.",
    )

    # Drops

    piece_drops: bool = key(
        "pieceDrops", BOOLEAN, False, "A piece in hand may be dropped in place of a move."
    )
    free_drops: bool = switch("freeDrops", "The hand never runs out.", built_in=True)
    captures_to_hand: bool = switch("capturesToHand", "A captured piece goes to the capturer's hand.")
    drop_loop: bool = switch("dropLoop", "A promoted piece stays promoted when it is captured.")
    two_boards: bool = switch(
        "twoBoards", "The hand is fed from a second board. Here that board never sends a piece."
    )
    must_drop: bool = key("mustDrop", BOOLEAN, False, "A side that has a legal drop must make one.")
    must_drop_type: str = key("mustDropType", PIECE, ANY, "The piece for which that holds.")
    drop_region: Mapping[Side, Region] = key(
        "dropRegion",
        REGION,
        EVERYWHERE,
        "Where a side may drop.",
        APART,
        older={"whiteDropRegion": (RED,), "blackDropRegion": (BLACK,)},
    )
    drop_checks: bool = key("dropChecks", BOOLEAN, True, "A drop may give check.")
    drop_promoted: bool = switch("dropPromoted", "A piece may be dropped promoted.")
    first_rank_pawn_drops: bool = switch("firstRankPawnDrops", "Pawns may be dropped on the first rank.")
    promotion_zone_pawn_drops: bool = switch(
        "promotionZonePawnDrops", "Pawns may be dropped in the promotion region."
    )
    sittuyin_rook_drop: bool = switch("sittuyinRookDrop", "Rooks are dropped on the first rank only.")
    drop_opposite_colored_bishop: bool = switch(
        "dropOppositeColoredBishop", "Drops must leave the bishops shared between the two colours."
    )
    drop_no_doubled: str = key(
        "dropNoDoubled",
        PIECE,
        ANY,
        "This piece may not be dropped on a file that holds one of the side's own.",
    )
    drop_no_doubled_count: int = key("dropNoDoubledCount", COUNT, 1, "How many of them close a file.")
    enclosing_drop: str | None = key(
        "enclosingDrop",
        choice("reversi", "ataxx", "quadwrangle", "snort", "anyside", "top", "none"),
        None,
        "A drop must enclose an enemy, touch a friend, touch no enemy, slide in from any edge, or fall.",
    )
    enclosing_drop_start: Region = key(
        "enclosingDropStart",
        REGION,
        NOWHERE,
        "These squares are filled first, whatever `enclosingDrop` says.",
    )
    immobility_illegal: bool = switch(
        "immobilityIllegal", "No piece may go to a square from which it could never move."
    )

    # Walls and passing

    walling_rule: str | None = key(
        "wallingRule",
        choice("arrow", "duck", "edge", "past", "static", "none"),
        None,
        "Each move also puts up a wall: a move away, anywhere in place of the last, at an edge, on the "
        "square just left, or anywhere.",
    )
    walling_region: Mapping[Side, Region] = key(
        "wallingRegion", REGION, EVERYWHERE, "Where a side may put up walls.", Sides.BOTH_WINS
    )
    wall_or_move: bool = switch("wallOrMove", "A turn is a wall or a move, and not both.")
    passing: Mapping[Side, bool] = key(
        "pass", BOOLEAN, False, "A side may pass. Two passes end the game.", EITHER
    )
    pass_on_stalemate: Mapping[Side, bool] = key(
        "passOnStalemate", BOOLEAN, False, "A side may pass only when it has no other move.", EITHER
    )

    # Endings on the board

    checkmate_value: Value = key("checkmateValue", RESULT, Value.LOSS, "The result for a side that is mated.")
    stalemate_value: Value = key(
        "stalemateValue", RESULT, Value.DRAW, "The result for a side that is stalemated."
    )
    stalemate_piece_count: bool = key(
        "stalematePieceCount", BOOLEAN, False, "`stalemateValue` goes to the smaller army; equal armies draw."
    )
    shogi_pawn_drop_mate_illegal: bool = switch(
        "shogiPawnDropMateIllegal", "A side that mates by dropping a shogi pawn loses."
    )
    shatar_mate_rule: bool = switch(
        "shatarMateRule",
        "Mate by a knight loses. Mate draws unless a knight, rook or bers gave one of the last checks.",
    )
    extinction_value: Value | None = key(
        "extinctionValue",
        choice("win", "loss", "draw", "none", convert=Value),
        None,
        "The result for a side that runs out of pieces.",
    )
    extinction_piece_types: Kinds = key(
        "extinctionPieceTypes", PIECES, NONE, "Running out of any one of them counts. `*` is the whole army."
    )
    extinction_piece_count: int = key(
        "extinctionPieceCount", COUNT, 0, "Being down to this many is running out."
    )
    extinction_opponent_piece_count: int = key(
        "extinctionOpponentPieceCount", COUNT, 0, "The other side must still have this many."
    )
    extinction_claim: bool = key(
        "extinctionClaim", BOOLEAN, False, "It needs one more while the side that has run out is to move."
    )
    extinction_pseudo_royal: bool = switch(
        "extinctionPseudoRoyal",
        "A piece that a side cannot spare may not be left in check. "
        "Without blasts, only mate then ends the game.",
    )
    duple_check: bool = switch("dupleCheck", "An attack on all the counted pieces at once is a check.")
    flag_region: Mapping[Side, Region] = key(
        "flagRegion",
        REGION,
        NOWHERE,
        "A side wins by reaching these squares.",
        EITHER,
        older={"whiteFlag": (RED,), "blackFlag": (BLACK,)},
    )
    flag_piece: Mapping[Side, str] = key("flagPiece", PIECE, ANY, "The piece that must reach them.", EITHER)
    flag_piece_count: int = key("flagPieceCount", COUNT, 1, "How many must reach them.")
    flag_piece_blocked_win: bool = key(
        "flagPieceBlockedWin", BOOLEAN, False, "One is enough when other pieces fill the rest of the region."
    )
    flag_move: bool = key("flagMove", BOOLEAN, False, "The other side then has one more move.")
    flag_piece_safe: bool = key(
        "flagPieceSafe",
        BOOLEAN,
        False,
        "They must not be attacked. With `flagMove`, surviving a move will do.",
    )
    check_counting: bool = key(
        "checkCounting", BOOLEAN, False, "A side wins by giving as many checks as the FEN says, as in `3+3`."
    )
    castling_wins: str = key(
        "castlingWins", RIGHTS, "", "Castling in one of these ways wins, and losing all of them loses."
    )
    connect_n: int = key("connectN", COUNT, 0, "So many pieces in an unbroken line end the game.")
    connect_nxn: int = key("connectNxN", COUNT, 0, "A solid square of pieces with this side ends the game.")
    collinear_n: int = key("collinearN", COUNT, 0, "So many pieces on one line, with any gaps, end the game.")
    connect_region1: Mapping[Side, Region] = key(
        "connectRegion1",
        REGION,
        NOWHERE,
        "A chain of pieces from here to the second region ends the game.",
        APART,
    )
    connect_region2: Mapping[Side, Region] = key(
        "connectRegion2", REGION, NOWHERE, "The second region.", APART
    )
    connect_piece_types: Kinds | None = key(
        "connectPieceTypes", PIECES, None, "The pieces that connect, if not all."
    )
    connect_horizontal: bool = key(
        "connectHorizontal", BOOLEAN, True, "Lines and chains may run along ranks."
    )
    connect_vertical: bool = key("connectVertical", BOOLEAN, True, "They may run along files.")
    connect_diagonal: bool = key("connectDiagonal", BOOLEAN, True, "They may run along diagonals.")
    connect_value: Value = key(
        "connectValue", RESULT, Value.WIN, "The result for the side that has connected."
    )
    bikjang_rule: bool = switch("bikjangRule", "Facing kings must be parted, or a pass ends the game.")
    adjudicate_full_board: bool = switch("adjudicateFullBoard", "A full board ends the game.")
    material_counting: str | None = key(
        "materialCounting",
        choice("janggi", "unweighted", "whitedrawodds", "blackdrawodds", "none"),
        None,
        "Who gets a game that would be drawn: by janggi's points, the larger army, White or Black.",
    )

    # Endings by the clock and by repetition

    n_move_rule: int = key(
        "nMoveRule", number(0, 5000), 50, "Full moves without progress that draw. 0 is off."
    )
    n_move_rule_types: Mapping[Side, Kinds] = key(
        "nMoveRuleTypes",
        PIECES,
        PAWNS,
        "Their moves are progress unless they can be taken back. So are captures, drops and promotions.",
        EITHER,
    )
    n_fold_rule: int = key(
        "nFoldRule", number(0, 100), 3, "The occurrence of a position that ends the game. 0 is off."
    )
    n_fold_value: Value = key(
        "nFoldValue", RESULT, Value.DRAW, "The result of a repetition, for the side to move."
    )
    n_fold_value_absolute: bool = key("nFoldValueAbsolute", BOOLEAN, False, "That result is White's instead.")
    perpetual_check_illegal: bool = key(
        "perpetualCheckIllegal", BOOLEAN, False, "A side that checks throughout a repetition loses."
    )
    chasing_rule: str | None = key(
        "chasingRule",
        choice("axf", "none"),
        None,
        "A side that chases one piece throughout a repetition loses, and checks past ten hold the clock.",
    )
    move_repetition_illegal: bool = switch(
        "moveRepetitionIllegal", "A side loses by moving a piece to and fro, as in modern janggi."
    )
    counting_rule: str | None = key(
        "countingRule",
        choice("makruk", "cambodian", "asean", "none"),
        None,
        "An endgame is drawn unless it is won within a count that depends on the material.",
    )

    # The harness's own key, which no engine is given

    referee: str = key(
        "referee",
        choice("auto", "harness", "engine"),
        "auto",
        "Who referees. `auto` is the harness, except in the few mixtures of keys that only the engine knows.",
    )

    # No rules

    variant_template: str = key("variantTemplate", TEXT, "fairy", "For XBoard.", cosmetic=True)
    piece_to_char_table: str = key("pieceToCharTable", TEXT, "-", "For XBoard.", cosmetic=True)
    pocket_size: int = key("pocketSize", COUNT, 0, "For XBoard.", cosmetic=True)
    piece_value_mg: str = key(
        "pieceValueMg", PIECE_VALUES, "", "The engine's values for the middle game.", cosmetic=True
    )
    piece_value_eg: str = key(
        "pieceValueEg", PIECE_VALUES, "", "The engine's values for the endgame.", cosmetic=True
    )

    @property
    def scope(self) -> Scope:
        return Scope(self.letters, self.synonyms, self.files, self.ranks)

    def moves_of(self, kind: str) -> str:
        """In Betza notation."""
        if kind in self.betza:
            return self.betza[kind]
        return NAMED.get(self.king_type if kind == KING else kind, "K")

    @property
    def has_generals(self) -> bool:
        """Whether `k` is a general, as in xiangqi and janggi, which also gives other pieces their names."""
        is_king = self.letters.get(KING) == "k" and self.king_type == WAZIR
        return is_king or self.letters.get(WAZIR) == "k"

    @property
    def sides(self) -> SideNames:
        """Its pieces tell which game it is of a kind with."""
        if self.has_generals:
            return CHO_AND_HAN if JANGGI_CANNON in self.letters else RED_AND_BLACK
        if SOLDIER in self.letters and HORSE in self.letters:
            return RED_AND_BLACK
        return SENTE_AND_GOTE if SHOGI_PAWN in self.letters and PAWN not in self.letters else WHITE_AND_BLACK

    @property
    def can_run_out(self) -> bool:
        """Whether extinction can end a game. Only a blast can take a pseudo-royal piece."""
        return bool(self.extinction_value) and (self.blast_on_capture or not self.extinction_pseudo_royal)

    @property
    def has_connections(self) -> bool:
        return any([self.connect_n, self.connect_nxn, self.collinear_n, *self.connect_region1.values()])

    @property
    def has_passes(self) -> bool:
        return any([*self.passing.values(), *self.pass_on_stalemate.values()])

    @property
    def has_hands(self) -> bool:
        """Whether a FEN has a field for the pieces in hand."""
        return (self.piece_drops or self.seirawan_gating) and not self.free_drops


#: Each declared key, by the name of its field.
KEYS: dict[str, Key] = {each.name: each.metadata["key"] for each in fields(RuleSet) if each.metadata}

"""What sets each 8x8 variant apart, beyond what its python-chess board knows."""

from dataclasses import dataclass

import chess
import chess.variant

from harness.rules.protocol import Reason

_ARMIES = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
_WITHOUT_CASTLING = f"{_ARMIES} w - - 0 1"


@dataclass(frozen=True)
class Rules:
    name: str
    board_type: type[chess.Board]
    start_fen: str
    #: How the variant's own rule ends a game, if it has one.
    goal: Reason | None = None
    #: The colours that have one king, which may not be left in check.
    royal: tuple[chess.Color, ...] = (chess.WHITE, chess.BLACK)
    castling: bool = True
    pawns: bool = True
    drops: bool = False

    @property
    def counts_checks(self) -> bool:
        return self.goal is Reason.THIRD_CHECK

    @property
    def explosions(self) -> bool:
        return self.goal is Reason.KING_EXPLODED

    @property
    def race(self) -> bool:
        return self.goal is Reason.RACE

    @property
    def material_can_run_out(self) -> bool:
        """A bare king can still climb the hill, win the race or eat the horde."""
        return self.goal not in (Reason.KING_ON_HILL, Reason.RACE) and len(self.royal) != 1

    def pawn_squares(self, colour: chess.Color) -> chess.Bitboard:
        """Where a pawn may stand. The horde, the one kingless army to face a king, starts on rank 1."""
        if not self.pawns:
            return chess.BB_EMPTY
        is_horde = bool(self.royal) and colour not in self.royal
        return chess.BB_ALL & ~(chess.BB_RANK_8 if is_horde else chess.BB_BACKRANKS)


def _rules() -> list[Rules]:
    boards, start = chess.variant, chess.STARTING_FEN
    return [
        Rules("chess", chess.Board, start),
        Rules("antichess", boards.AntichessBoard, _WITHOUT_CASTLING, Reason.EXTINCTION, (), castling=False),
        Rules("giveaway", boards.GiveawayBoard, start, Reason.EXTINCTION, ()),
        # python-chess would castle in suicide, but the engine never does.
        Rules("suicide", boards.SuicideBoard, _WITHOUT_CASTLING, Reason.EXTINCTION, (), castling=False),
        Rules("atomic", boards.AtomicBoard, start, Reason.KING_EXPLODED),
        Rules("crazyhouse", boards.CrazyhouseBoard, boards.CrazyhouseBoard.starting_fen, drops=True),
        Rules("horde", boards.HordeBoard, boards.HordeBoard.starting_fen, Reason.EXTINCTION, (chess.BLACK,)),
        Rules("3check", boards.ThreeCheckBoard, boards.ThreeCheckBoard.starting_fen, Reason.THIRD_CHECK),
        Rules("kingofthehill", boards.KingOfTheHillBoard, start, Reason.KING_ON_HILL),
        Rules(
            "racingkings",
            boards.RacingKingsBoard,
            boards.RacingKingsBoard.starting_fen,
            Reason.RACE,
            castling=False,
            pawns=False,
        ),
    ]


RULES = {rules.name: rules for rules in _rules()}

"""The ways in which a game of a rule set can end."""

from harness.rules.general.pieces import Pieces
from harness.rules.general.position import Position
from harness.rules.protocol import Reason, Side
from harness.rules.stanza.pieces import ANY, KING
from harness.rules.stanza.ruleset import RuleSet


def reasons(rules: RuleSet, pieces: Pieces, start: Position) -> list[Reason]:
    kings = sum((pieces.code(side, KING) or "?") in start.board + start.hand for side in Side)
    counted = rules.extinction_piece_types if rules.can_run_out else frozenset()
    general = {rules.scope.kind("k")} if rules.has_generals else set()
    bare = general and kings == len(Side) and ANY in counted and rules.extinction_piece_count == 1
    possible = {
        Reason.EXTINCTION: counted - general and not bare,
        Reason.GENERAL_LOST: counted & general and not kings,
        Reason.BARE_GENERAL: bare,
        Reason.FLAG: any(rules.flag_region.values()),
        Reason.CASTLING: rules.castling_wins,
        Reason.CHECK_COUNT: rules.check_counting,
        Reason.CONNECTION: rules.has_connections,
        Reason.BIKJANG: rules.bikjang_rule,
        Reason.DOUBLE_PASS: rules.has_passes and not rules.wall_or_move,
        Reason.FULL_BOARD: rules.adjudicate_full_board,
        Reason.CHECKMATE: (kings and rules.checking) or rules.extinction_pseudo_royal,
        Reason.PAWN_DROP_MATE: rules.shogi_pawn_drop_mate_illegal,
        Reason.KNIGHT_MATE: rules.shatar_mate_rule,
        Reason.NIOL: rules.shatar_mate_rule,
        Reason.STALEMATE: True,
        Reason.PROGRESS_CLOCK: rules.n_move_rule,
        Reason.COUNTING: rules.counting_rule,
        Reason.REPETITION: rules.n_fold_rule,
        Reason.PERPETUAL_CHECK: rules.n_fold_rule and kings and rules.perpetual_check_illegal,
        Reason.PERPETUAL_CHASE: rules.n_fold_rule and rules.chasing_rule,
        Reason.MOVE_REPETITION: rules.n_fold_rule and rules.move_repetition_illegal,
    }
    return [reason for reason, can_happen in possible.items() if can_happen]

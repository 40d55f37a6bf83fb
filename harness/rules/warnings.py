"""Stanzas that load and play, but do not do what they seem to."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from harness.errors import suggestion
from harness.rules.general.pieces import kind_name
from harness.rules.general.placement import obtainable
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import Side
from harness.rules.stanza import betza
from harness.rules.stanza.ini import Entry, Stanza
from harness.rules.stanza.pieces import COMMONER, KINDS, KING, WAZIR
from harness.rules.stanza.resolve import KEY_NAMES, region_key
from harness.rules.stanza.ruleset import KEYS, RuleSet
from harness.rules.stanza.values import FILE, FILE_LETTERS, REGION, Value

#: The key at fault, and what is wrong.
Doubt = tuple[str, str]

_SHORTEST_CYCLE_PLIES = 4
#: By the field that they depend on: how to switch it on, and the fields that do nothing while it is off.
_NEEDS = {
    "blast_on_capture": ("without `blastOnCapture = true`", "blast_immune_types petrify_blast_pieces"),
    "extinction_value": (
        "without an extinctionValue of win, loss or draw",
        "extinction_piece_types extinction_piece_count extinction_opponent_piece_count extinction_claim",
    ),
    "n_fold_rule": (
        "with `nFoldRule = 0`: no repetition ends the game",
        "n_fold_value perpetual_check_illegal move_repetition_illegal",
    ),
    "piece_drops": ("without `pieceDrops = true`", "must_drop drop_promoted drop_no_doubled enclosing_drop"),
    "walling_rule": ("without a wallingRule", "walling_region"),
    "gating": ("without `gating = true`", "seirawan_gating cambodian_moves"),
}


def repeated_keys(stanzas: Iterable[Stanza]) -> Iterator[Doubt]:
    for stanza in stanzas:
        last = {entry.key: entry for entry in stanza.entries}
        for entry in stanza.entries:
            if entry.value != last[entry.key].value:
                yield entry.key, f"{entry.key} is also given at {entry.where}, which this line overrides."


def foreign_keys(keys: Iterable[str]) -> Iterator[Doubt]:
    for key in keys:
        hint = suggestion(key, sorted(KEY_NAMES), otherwise="Only an engine that knows it can play this.")
        yield key, f"{key} is not a key that the harness knows. {hint}"


def warnings_for(referee: GeneralReferee, written: Mapping[str, Entry]) -> list[Doubt]:
    """What misleads in a rule set. `written` holds the keys that its author wrote.

    An inherited detail of a rule that the author plainly switched off misleads nobody, and is let be.
    """
    rules = referee.rules
    found = [
        *_kings(referee, written),
        *_regions(referee, written),
        *_idle_keys(rules, written),
        *_extinction(rules),
        *_off_the_board(rules, written),
        *_unread_moves(rules, written),
        *(
            ("startFen", f"In the start position, {doubt}. That is left out.")
            for doubt in referee.start_doubts
            if "startFen" in written
        ),
    ]
    if rules.stalemate_piece_count and rules.stalemate_value is Value.DRAW:
        message = "stalematePieceCount does nothing with `stalemateValue = draw`: there is no win to award."
        found.append(("stalematePieceCount", message))
    plies = _SHORTEST_CYCLE_PLIES * (rules.n_fold_rule - 1)
    if 0 < 2 * rules.n_move_rule <= plies and not rules.captures_to_hand:
        message = (
            f"nFoldRule never ends a game: {rules.n_fold_rule} occurrences take {plies} plies, "
            f"and nMoveRule draws after {2 * rules.n_move_rule}."
        )
        found.append(("nFoldRule", message))
    if outcome := referee.outcome(referee.start()):
        found.append(("startFen", f"The game is over before the first move: {outcome}."))
    return found


def _off_the_board(rules: RuleSet, written: Collection[str]) -> Iterator[Doubt]:
    """Such a region or file is often left over from a larger board."""
    board = {(file, rank) for file in range(rules.files) for rank in range(rules.ranks)}
    corner = f"{FILE_LETTERS[rules.files - 1]}{rules.ranks}"
    for field, key in KEYS.items():
        for name, sides in key.spellings():
            value = getattr(rules, field)[sides[0]] if key.sides else getattr(rules, field)
            is_outside = key.type is REGION and value and board.isdisjoint(value)
            if name in written and (is_outside or (key.type is FILE and value > rules.files)):
                yield name, f"{name} lies off the board, which ends at {corner}."


def _kings(referee: GeneralReferee, written: Collection[str]) -> Iterator[Doubt]:
    rules, start = referee.rules, referee.start()
    kings = sum(code in start.board + start.hand for code in referee.maker.kings.codes.values())
    name = "general" if rules.has_generals else "king"
    if rules.flying_general and kings < len(Side):
        message = (
            f"flyingGeneral does nothing without a king on each side: only two royal {name}s are kept "
            "from facing. Write `flyingGeneral = false`."
        )
        yield "flyingGeneral", message
    if kings:
        return
    if not rules.extinction_pseudo_royal and (
        rules.checkmate_value is not Value.LOSS or "checkmateValue" in written
    ):
        yield "checkmateValue", f"checkmateValue does nothing without a royal {name}: nobody is ever mated."
    for key, in_force in (
        ("perpetualCheckIllegal", rules.perpetual_check_illegal),
        ("checkCounting", rules.check_counting),
    ):
        if in_force:
            yield key, f"{key} does nothing without a royal {name}: there is no check."


def _regions(referee: GeneralReferee, written: Collection[str]) -> Iterator[Doubt]:
    rules, pieces = referee.rules, referee.pieces
    in_play = {(pieces[code].side, pieces[code].kind) for code in obtainable(referee)}
    general = rules.scope.kind("k") if rules.has_generals else None
    for side in Side:
        for kind in KINDS:
            if (key := region_key(side, kind)) not in written or (side, kind) in in_play:
                continue
            if general and kind in (KING, WAZIR) and kind not in rules.letters:
                why = f"the general is a {general}. Write {region_key(side, general)}"
            else:
                why = f"{rules.sides[side]} starts with no {kind_name(rules, kind)}"
            yield key, f"{key} does nothing, since {why}."
        due = region_key(side, WAZIR)
        loose = (side, WAZIR) not in rules.regions and (side, KING) in rules.regions
        is_new = general == WAZIR and WAZIR in written and (side, WAZIR) in in_play
        if is_new and loose and due not in written:
            message = (
                f"{rules.sides[side]}'s general may leave the palace, since a wazir does not inherit it. "
                f"List its squares in {due}, or write - there."
            )
            yield WAZIR, message


def _idle_keys(rules: RuleSet, written: Collection[str]) -> Iterator[Doubt]:
    default = RuleSet()
    # These also say which pieces are pseudo-royal.
    in_use = {"extinction_piece_types", "extinction_piece_count"} if rules.extinction_pseudo_royal else set()
    for needed, (why, fields) in _NEEDS.items():
        for field in [] if getattr(rules, needed) else fields.split():
            for key, _ in KEYS[field].spellings() if getattr(rules, field) != getattr(default, field) else ():
                if key in written and field not in in_use:
                    yield key, f"{key} does nothing {why}."


def _extinction(rules: RuleSet) -> Iterator[Doubt]:
    if rules.extinction_value and not rules.extinction_piece_types:
        yield "extinctionValue", "extinctionValue does nothing without extinctionPieceTypes."
    elif rules.extinction_value and KING in rules.extinction_piece_types and not rules.extinction_piece_count:
        name, ordinary = ("general", WAZIR) if rules.has_generals else (KING, COMMONER)
        letter = rules.letters.get(KING, "k")
        message = (
            f"A royal {name} is never captured, so {letter} in extinctionPieceTypes ends no game. "
            f"Add `king = -` and `{ordinary} = {letter}`."
        )
        yield "extinctionPieceTypes", message


def _unread_moves(rules: RuleSet, written: Collection[str]) -> Iterator[Doubt]:
    for kind, moves in rules.betza.items():
        if kind in written and (terms := betza.unread(moves)):
            unread = " or ".join(terms)
            yield kind, f"The engine makes no move of {unread} in {moves}, so the referee makes none."

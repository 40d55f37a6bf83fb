"""What a rule set asks of the engine, of the referee, and of any program with an allow-list."""

from collections.abc import Collection, Iterator

from harness.rules.protocol import Side
from harness.rules.stanza.pieces import ANY, KINDS, KING, PAWN
from harness.rules.stanza.resolve import region_key
from harness.rules.stanza.ruleset import KEYS, RuleSet

TWO_DUTIES = (
    "mustDrop with mustCapture crashes the engine wherever a side could both drop and capture, "
    "as each waits for the other."
)


def crashes(rules: RuleSet) -> Iterator[tuple[str, str]]:
    """Each key that would crash or hang the engine, with the reason."""
    ordinary = "Make it an ordinary piece: `king = -`, with `commoner = k` or, for a general, `wazir = k`."
    if KING in rules.letters:
        for key, in_force in (
            ("blastOnCapture", rules.blast_on_capture),
            ("flipEnclosedPieces", rules.flip_enclosed_pieces),
        ):
            if in_force:
                yield key, f"{key} with a royal king crashes the engine. {ordinary}"
        for key, kinds in heirs(rules).items():
            letters, start = {rules.letters[kind] for kind in {KING, *kinds}}, rules.start_fen.split()[0]
            crowded = any(
                sum(start.count(case(letter)) for letter in letters) > 1 for case in (str.upper, str.lower)
            )
            if kinds and (crowded or rules.captures_to_hand):
                yield key, f"promotion to a second royal king crashes the engine. {ordinary}"
    if any(ANY in kinds for kinds in rules.promotion_piece_types.values()):
        yield "promotionPieceTypes", "promotion to `*` crashes the engine. List the pieces."
    if has_two_duties(rules) and (rules.captures_to_hand or rules.must_drop_type != ANY):
        yield "mustDrop", TWO_DUTIES


def has_two_duties(rules: RuleSet) -> bool:
    """Whether both drops and captures are compulsory. That is safe as long as they are never due at once."""
    return rules.must_capture and rules.must_drop and rules.has_hands


def heirs(rules: RuleSet) -> dict[str, set[str]]:
    """The kinds that can promote to a royal king, by the key that lets them."""
    crowned = any(KING in kinds for kinds in rules.promotion_piece_types.values())
    pawns = {PAWN}.union(*rules.promotion_pawn_types.values()) & rules.letters.keys()
    heirs = {kind for kind in rules.letters if rules.promoted_types.get(kind) == KING}
    return {"promotionPieceTypes": pawns if crowned else set(), "promotedPieceType": heirs}


def beyond_the_referee(rules: RuleSet) -> list[str]:
    """The keys whose effect, in this mixture, only the engine knows. It then referees its own games.

    In ordinary play with any of these, the engine departs from what the keys mean. docs/engine-faults.md
    has a case of each, which `referee = harness` shows.
    """
    if rules.referee != "auto":
        return ["referee = engine"] if rules.referee == "engine" else []
    placement, _, rights, *_ = [*rules.start_fen.split(), "", ""]
    walls, flips = rules.walling_rule, rules.flip_enclosed_pieces
    castles = rules.castling and rights[:1].isalpha()
    mixtures = {
        "wallingRule with pieceDrops": walls and rules.piece_drops,
        "wallingRule with promotedPieceType": walls and any(map(rules.promoted_types.get, rules.letters)),
        "wallingRule with seirawanGating": walls and rules.seirawan_gating,
        "wallingRule with sittuyinPromotion": walls and rules.sittuyin_promotion,
        "wallingRule with pass": walls and rules.has_passes,
        "wallingRule with chess960": walls and rules.chess960 and castles,
        "wallingRule = duck with petrifyOnCaptureTypes": walls == "duck" and rules.petrify_on_capture_types,
        "flipEnclosedPieces with castling": flips and castles,
        "flipEnclosedPieces with gating": flips and rules.gating,
        "flipEnclosedPieces with extinctionPseudoRoyal": flips and rules.extinction_pseudo_royal,
        "blastImmuneTypes with extinctionPseudoRoyal": rules.blast_on_capture
        and rules.extinction_pseudo_royal
        and rules.blast_immune_types,
        "enclosingDrop = anyside": rules.enclosing_drop == "anyside",
        "enclosingDrop = reversi with walls in startFen": rules.enclosing_drop == "reversi"
        and "*" in placement,
        "connectRegion1": any(rules.connect_region1.values()),
    }
    return [keys for keys, in_force in mixtures.items() if in_force]


def keys_beyond(rules: RuleSet, base: RuleSet, allowed: Collection[str]) -> list[str]:
    """The keys, other than those `allowed`, in which the rules differ from `base`."""
    keys = [kind for kind in KINDS if _piece(rules, kind) != _piece(base, kind)]
    if "mobilityRegion" not in allowed:
        pieces = ((side, kind) for kind in rules.letters for side in Side)
        keys += [region_key(*each) for each in pieces if rules.regions.get(each) != base.regions.get(each)]
    real = ((field, key) for field, key in KEYS.items() if not (key.cosmetic or key.built_in))
    keys += [key.name for field, key in real if _in_play(rules, field) != _in_play(base, field)]
    return [key for key in keys if key not in allowed]


def _piece(rules: RuleSet, kind: str) -> tuple[str, str] | None:
    return (rules.letters[kind], rules.moves_of(kind)) if kind in rules.letters else None


def _in_play(rules: RuleSet, field: str) -> object:
    """A field's value, less any kinds of piece that the rules do not have."""

    def trimmed(value: object) -> object:
        if isinstance(value, frozenset | tuple):
            return {each for each in value if each not in KINDS or each in rules.letters}
        return {side: trimmed(each) for side, each in value.items()} if isinstance(value, dict) else value

    return trimmed(getattr(rules, field))

"""A rule set in words."""

from harness.rules.general.referee import GeneralReferee


def describe(referee: GeneralReferee, *, fewer_pieces: bool = False) -> list[str]:
    return []

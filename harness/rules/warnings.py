"""Stanzas that load and play, but do not do what they seem to."""

from collections.abc import Iterable, Mapping

from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.ini import Entry, Stanza


def repeated_keys(stanzas: Iterable[Stanza]) -> list[tuple[str, str]]:
    return []


def warnings_for(referee: GeneralReferee, written: Mapping[str, Entry]) -> list[tuple[str, str]]:
    return []

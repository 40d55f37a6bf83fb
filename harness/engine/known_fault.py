"""What a fault of the engine is called."""

from dataclasses import dataclass


@dataclass(frozen=True)
class KnownFault:
    name: str
    #: A sentence that says what the engine does wrong.
    words: str

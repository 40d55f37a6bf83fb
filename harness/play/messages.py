"""Reading what a browser sends, none of which is trusted."""

import json
import re
import secrets
from typing import Any, TypeVar

from harness.play.limits import Refusal

T = TypeVar("T")

EMOTES = {
    "hello": "Hello",
    "well-played": "Well played",
    "thinking": "Let me think",
    "wow": "Wow",
    "oops": "Oops",
    "hurry": "Your move",
    "thanks": "Thanks",
    "good-game": "Good game",
}
_TOKEN = re.compile(r"[\w-]{22}", re.ASCII)
_KINDS = {str: "text", int: "a whole number"}


def new_token() -> str:
    """128 random bits."""
    return secrets.token_urlsafe(16)


def is_token(value: object) -> bool:
    return isinstance(value, str) and bool(_TOKEN.fullmatch(value))


class Message:
    def __init__(self, data: bytes, max_bytes: int) -> None:
        if len(data) > max_bytes:
            raise Refusal(f"A message may have at most {max_bytes:,} bytes.", 413)
        try:
            self._fields: Any = json.loads(data.decode())
        except (ValueError, RecursionError):
            self._fields = None
        if not isinstance(self._fields, dict):
            raise Refusal("A message must be a JSON object.")

    def optional(self, name: str, kind: type[T]) -> T | None:
        return None if self._fields.get(name) is None else self.required(name, kind)

    def required(self, name: str, kind: type[T]) -> T:
        value = self._fields.get(name)
        if type(value) is not kind:
            raise Refusal(f"The message needs {name}, as {_KINDS[kind]}.")
        return value

    def player(self) -> str:
        if not is_token(token := self.required("player", str)):
            raise Refusal("That is not a player's token.")
        return token

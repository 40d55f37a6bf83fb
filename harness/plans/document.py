"""YAML read as nodes that remember their lines. Nothing is ever constructed from a tag."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

from harness import shipped
from harness.errors import InputError, quoted, suggestion
from harness.textfile import MEGABYTE, read_text

MAX_PLAN_BYTES = MEGABYTE
MAX_NESTING = 10
#: YAML's escapes can spell these, but no path can hold them.
_UNUSABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Item:
    """One value in a YAML file."""

    node: yaml.Node
    path: Path

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.node.start_mark.line + 1}"

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    def text(self) -> str:
        if not self.is_scalar or not self.node.value:
            raise self.error("expected a single value here")
        if _UNUSABLE.search(self.node.value):
            raise self.error(f"{quoted(self.node.value)} holds an escape that is no character of a text")
        return str(self.node.value)

    def sequence(self) -> list["Item"]:
        """The members of a list. Anything else is a list of one."""
        if isinstance(self.node, yaml.SequenceNode):
            return [Item(node, self.path) for node in self.node.value]
        return [self]

    def key_items(self) -> list["Item"]:
        """The keys of a mapping, unchecked. Anything else has none."""
        is_mapping = isinstance(self.node, yaml.MappingNode)
        return [Item(key, self.path) for key, _ in self.node.value] if is_mapping else []

    def mapping(self, keys: Collection[str], what: str) -> dict[str, "Item"]:
        """The members of a mapping, whose keys must be among `keys`. In a key, - and _ are the same."""
        if self.is_scalar and self.node.tag.endswith(":null"):
            return {}
        if not isinstance(self.node, yaml.MappingNode):
            raise self.error(f"expected `key: value` here. A {what} is one of {', '.join(keys)}.")
        members = {}
        for key_node, value_node in self.node.value:
            item = Item(key_node, self.path)
            key = item.word(keys, what)
            if key in members:
                raise item.error(f"{key} is given twice")
            members[key] = Item(value_node, self.path)
        return members

    def word(self, choices: Collection[str], what: str) -> str:
        word = self.text().replace("-", "_")
        if word not in choices:
            raise self.error(f"{quoted(self.text())} is not a {what}. {suggestion(word, choices)}")
        return word


def read_document(path: Path) -> Item:
    text = read_text(path, MAX_PLAN_BYTES, ours=path.parent == shipped.PLANS)
    # YAML refuses a tab at the end of a line, where it cannot mean anything.
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    try:
        _check_nesting(text, path)
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = " Use spaces, not tabs." if "\\t" in str(error.problem) else ""
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}.{hint}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None
    if root is None:
        raise InputError(f"{path} is empty")
    return Item(root, path)


def _check_nesting(text: str, path: Path) -> None:
    depth = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise InputError(f"{path}, line {line}: nested past {MAX_NESTING} levels")

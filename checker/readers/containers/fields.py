"""Fields that the formats of containers write alike."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from checker.core.facts import Setting, Word
from checker.core.nodes import Node
from checker.core.source import Source, Text
from checker.readers.embedded import BRACES, EXPRESSION, TEMPLATE, inline_script, split
from checker.repo.tree import Tree
from checker.shell.evaluate.wrappers import as_setting
from checker.shell.values import join, unknown

Expander = Callable[[Text, bool], Word]  # it is also told whether the text is a script
_SCRIPT_TEMPLATE = rf"{EXPRESSION}|(?!\{{\{{(?:\.|json)){BRACES}"  # `{{.Id}}` is for a program that the script runs
# Compose's splitter ends a line at an operator outside quotes. The first alternatives pass over what holds none.
_OPERATOR = re.compile(
    r"""<[^<>\s]*>|\\.|'[^']*'|"(?:[^"\\]|\\.)*"|\$\([^()]*\)|`[^`]*`|(?P<end>(?<!\S)\d+>|[;&|<>])""", re.DOTALL
)


def templates(is_script: bool) -> str:
    """A pattern for what a tool that renders the file may fill in."""
    return _SCRIPT_TEMPLATE if is_script else TEMPLATE


def items_of(node: Node | None, *keys: str) -> Sequence[Node]:
    found = node.get(*keys) if node else None
    return found.items if found else ()


def text_of(node: Node | None, *keys: str) -> str:
    """Empty for what is absent, null or no scalar."""
    found = node.get(*keys) if node else None
    return found.text if found and found.text and found.data is not None else ""


class Fields:
    """Reads the nodes of a container, which a merge may have brought from other files than `source`."""

    def __init__(self, source: Source, tree: Tree, expand: Expander) -> None:
        self._source, self._tree, self._expand = source, tree, expand

    def source_of(self, node: Node) -> Source:
        return self._source if node.path == self._source.path else self._tree.source(node.path)

    def value(self, node: Node, is_script: bool = False) -> Word:
        if node.text is None:
            return unknown("value", node.span)
        if re.search(r"[$\s]|\{\{", node.text) or not node.text.isprintable():
            return self._expand(node.embedded(self.source_of(node)), is_script)
        return node.word

    def words(self, node: Node | None, before: Sequence[Word] = (), continues: bool = True) -> list[Word]:
        """The words of a list or of a line. Those `before` it may make one of them a script."""
        words = self._listed(items_of(node), before)
        if node and text_of(node):
            line = self.value(node)
            ends = (found.start() for found in _OPERATOR.finditer(line.text) if found["end"])
            words += split(line, next(ends, len(line.text)), continues)
        return words

    def _listed(self, items: Sequence[Node], before: Sequence[Word]) -> list[Word]:
        """An item of several lines is no shell and no option, so it is expanded only once the script is known."""
        short = {item: self.value(item) for item in items if "\n" not in (item.text or "")}
        script = inline_script([*before, *(short.get(item) or item.word for item in items)])
        return [
            self.value(item, True) if index == script else short.get(item) or self.value(item)
            for index, item in enumerate(items, len(before))
        ]

    def settings(self, block: Node) -> Iterator[Setting]:
        """From a mapping, a list of `NAME=VALUE`, or a list of mappings with a `name` and a `value`."""
        for name, value in block.entries.items():
            if value.text is not None and (value.style or value.data is not None):
                yield Setting(name, self.value(value), block.keys[name].inside)
        for item in block.items:
            key, given = item.get("name"), item.get("value")
            if key and key.text:
                yield Setting(key.text, self.value(given) if given else unknown(key.text, key.span), key.inside)
            elif item.text and (setting := as_setting(self.value(item))):
                yield setting

    def image(self, node: Node) -> Word | None:
        """The whole name, or else a repository and a tag as charts write them."""
        names = [self.value(name) for name in image_nodes(node)]
        if len(names) == 2:
            names = [join([names[0], Word(":", names[1].span, literal=False), names[1]], names[1].span)]
        return names[0] if names and not re.search(r"\s|\.(?:png|jpe?g|svg|gif|webp)$", names[0].text) else None


def image_nodes(node: Node) -> list[Node]:
    image = node.get("image")
    if image and (whole := image if image.text else image.get("name")) and whole.text and whole.data is not None:
        tag = node.get("tag") if ":" not in whole.text else None
        return [whole, tag] if tag and tag.text else [whole]
    repository, tag = (image or node).get("repository"), (image or node).get("tag")
    return [repository, tag] if repository and tag and repository.text and tag.text else []

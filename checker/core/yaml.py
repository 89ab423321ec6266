"""A YAML file: its documents, and what is wrong with it."""

from __future__ import annotations

import re
from functools import cache

import yaml

from checker.core.errors import LimitError
from checker.core.facts import ReadFault, Related
from checker.core.nodes import Node
from checker.core.source import Source, Span
from checker.core.structs import Struct
from checker.core.yaml_blocks import compose_block
from checker.core.yaml_events import compose

YAML = (".yaml", ".yml")


class YamlFile(Struct):
    documents: tuple[Node, ...]
    faults: tuple[ReadFault, ...]  # codes: yaml-invalid, yaml-duplicate-key, limit
    broken: bool = False

    @property
    def root(self) -> Node | None:
        return self.documents[0] if self.documents else None


@cache
def read_yaml(source: Source) -> YamlFile:
    """Never raises: what is wrong with the file is in `faults`."""
    try:
        composed = (source.block and compose_block(source.path, source.block)) or compose(source.path, source.text)
        return YamlFile(tuple(document.node for document in composed.documents), tuple(composed.faults))
    except LimitError as error:
        fault = ReadFault("limit", Span(source.path), "yaml", str(error))
    except (yaml.YAMLError, UnicodeEncodeError) as error:
        fault = _invalid(source, error)
    return YamlFile((), (fault,), broken=True)


def _invalid(source: Source, error: Exception) -> ReadFault:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        at, related = min(error.problem_mark.index, len(source.text)), []
        if error.context and error.context_mark and error.context_mark.index != at:
            begun = min(error.context_mark.index, len(source.text))
            related.append(Related(source.span(begun, begun + 1), error.context))
        message = " ".join(filter(None, (error.problem, error.context)))
        code = "limit" if "nesting depth" in message else "yaml-invalid"
        return ReadFault(code, source.span(at, at + 1), "syntax", message, tuple(related))
    found = re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]", source.text)
    at, char = (found.start(), ord(found[0])) if found else (0, 0)
    message = f"byte 0x{char & 0xFF:02X} is not UTF-8" if 0xDC80 <= char <= 0xDCFF else f"U+{char:04X} is not allowed"
    return ReadFault("yaml-invalid", source.span(at, at + 1), "encoding", message)

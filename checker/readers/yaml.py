"""A YAML file: its documents, and what is wrong with it."""

from __future__ import annotations

import re

import yaml

from checker.errors import LimitError
from checker.facts import Problem, Related
from checker.readers.nodes import Node
from checker.readers.yaml_events import compose
from checker.readers.yaml_lines import read_lines
from checker.source import Source, Span
from checker.structs import Struct

YAML = (".yaml", ".yml")


class YamlFile(Struct):
    documents: tuple[Node, ...]
    problems: tuple[Problem, ...]  # codes: yaml-invalid, yaml-duplicate-key, limit
    broken: bool = False

    @property
    def root(self) -> Node | None:
        return self.documents[0] if self.documents else None


def read_yaml(source: Source) -> YamlFile:
    """Never raises: what is wrong with the file is in `problems`."""
    return source.memo(_read)


def _read(source: Source) -> YamlFile:
    if root := read_lines(source.path, source.text):
        return YamlFile((root,), ())
    problems: list[Problem] = []
    try:
        return YamlFile(tuple(compose(source.path, source.text, problems)), tuple(problems))
    except LimitError as error:
        problem = Problem("limit", Span(source.path), "yaml", str(error))
    except (yaml.YAMLError, UnicodeEncodeError) as error:
        problem = _invalid(source, error)
    return YamlFile((), (problem,), broken=True)


def _invalid(source: Source, error: Exception) -> Problem:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        at, related = min(error.problem_mark.index, len(source.text)), []
        if error.context and error.context_mark and error.context_mark.index != at:
            begun = min(error.context_mark.index, len(source.text))
            related.append(Related(source.span(begun, begun + 1), error.context))
        message = " ".join(filter(None, (error.problem, error.context)))
        code = "limit" if "nesting depth" in message else "yaml-invalid"
        return Problem(code, source.span(at, at + 1), "syntax", message, tuple(related))
    found = re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]", source.text)
    at, char = (found.start(), ord(found[0])) if found else (0, 0)
    message = f"byte 0x{char & 0xFF:02X} is not UTF-8" if 0xDC80 <= char <= 0xDCFF else f"U+{char:04X} is not allowed"
    return Problem("yaml-invalid", source.span(at, at + 1), "encoding", message)

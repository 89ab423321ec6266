"""YAML that Helm, Jinja, Terraform or a like tool fills in first."""

from __future__ import annotations

import re

from checker.core.enclosed import enclosed
from checker.core.facts import Launch
from checker.core.source import Source
from checker.core.yaml import YAML, read_yaml
from checker.shell.values import plain, unknown

_TERRAFORM = r"%\{~? *(?:if|else|endif|for|endfor)\b[^{}]*\}"
_DIRECTIVE = rf"(?<!\$){enclosed('{{', '}}')}|{enclosed('{%', '%}')}|{enclosed('{#', '#}')}|{_TERRAFORM}"
_LINE_OF_DIRECTIVES = rf"(?m)^[ \t]*(?:(?>{_DIRECTIVE})\}}?[ \t]*+)+\r?$"
_CONTROL = re.compile(r"%\{|\{[%#]|\{\{[-~ ]*(?:[#/]|(?:if|else|end|range|with|define)\b|\$\w+ :?=)")


def is_template(source: Source) -> bool:
    """Whether a file is YAML only once it has been filled in. Braces in a value excuse no fault elsewhere."""
    if not (source.path.endswith(YAML) and read_yaml(source).faults and re.search(_DIRECTIVE, source.text, re.DOTALL)):
        return False
    if "/templates/" in f"/{source.path}" or re.search(r"(?m)^ {0,2}(?:\{\{[- /]|\{%|\{#)", source.text):
        return True
    masked = re.sub(_DIRECTIVE, "x", re.sub(_LINE_OF_DIRECTIVES, "", source.text))
    return read_yaml(source).broken and not read_yaml(Source.compact(source.path, masked)).broken


def as_yaml(template: Source) -> Source:
    """The template with every branch taken and each value written as `${{...}}`. All else keeps its place."""

    def blank(found: re.Match[str]) -> str:
        return re.sub(r"[^\r\n]", " ", found[0])

    def value(found: re.Match[str]) -> str:
        is_value = not _CONTROL.match(found[0]) and "\n" not in found[0] and len(found[0]) >= len("${{}}")
        return "${{" + _name(found[0]) + "}}" if is_value else blank(found)

    text = re.sub(_LINE_OF_DIRECTIVES, blank, template.text)
    return Source.compact(template.path, re.sub(rf"\{{\{{\{{[^{{}}]*\}}\}}\}}|{_DIRECTIVE}", value, text))


def _name(directive: str) -> str:
    """What a directive says, cut or padded so that `${{...}}` around it is as long, and safe in any YAML scalar."""
    room = len(directive) - len("${{}}")
    return re.sub(r"[^\w.]", "_", directive.strip("{}-~ $."))[:room].ljust(room)


def as_guessed(launch: Launch) -> Launch:
    """A template may leave out any word of a launch, and may add others."""
    words = (plain(word)._replace(maybe=True) for word in launch.argv)
    return launch._replace(argv=(*words, unknown("template", launch.span)), assumed=True)

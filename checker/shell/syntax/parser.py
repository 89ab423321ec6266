"""From text to a `Script`, with what is wrong with it."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from checker.core.facts import ReadFault, Word
from checker.core.source import Source, Span, Text
from checker.shell.syntax.grammar import Parser
from checker.shell.syntax.scanner import ParseError
from checker.shell.syntax.slips import missing_dollars
from checker.shell.syntax.texts import Spliced, Without
from checker.shell.syntax.tree import Script

_OTHER_INTERPRETER = r"#!(?!.*\b(?:ba|da|a)?sh\b)[ \t]*/"
_TEMPLATE = r"\{\{|\{%[-+ ]|(?<![%\w])<%[= ]|\A\s*#compdef"
_TEMPLATE_NAMES = (".j2", ".jinja", ".jinja2", ".tpl", ".tmpl", ".template", ".in", ".zsh", ".ksh", ".bats")


@cache
def parse(text: Text) -> Script:
    return parse_once(text)


@lru_cache(maxsize=16)
def parse_built(pieces: tuple[Word, ...], span: Span) -> Script:
    """Text that a script builds. Most of it differs from one run of the script to the next, so little is kept."""
    return parse_once(Spliced(pieces, span))


def parse_once(text: Text) -> Script:
    """For a text that is not likely to be asked for again, so that its tree is not kept."""
    read = Without(text, 0, len(text.text), r"\r(\n)") if "\r\n" in text.text else text
    parser = Parser(read)
    fatal = []
    try:
        parser.script()
    except ParseError as error:
        fatal.append(error.fault)
    except RecursionError:
        fatal.append(ReadFault("limit", text.span(0, 0), "nesting", "the script nests too deeply to be read"))
    faults = [*parser.faults.values(), *fatal]
    if faults and _is_foreign(text, parser, bool(fatal)):
        faults = [fault._replace(certain=fault.code == "limit") for fault in faults]
    if isinstance(text, Source) and (form := _form_fault(text, parser)):
        faults.insert(0, form._replace(certain=form.certain and not _is_foreign(text, parser, False)))
    names = frozenset(filter(str.isidentifier, parser.expanded))
    if type(text) is not Spliced:  # text that a script builds is judged where it is written
        faults += missing_dollars(text, tuple(parser.finished), names)
    return Script(tuple(parser.finished), tuple(faults), bool(fatal), names)


def _is_foreign(text: Text, parser: Parser, broken: bool) -> bool:
    """Whether bash may never see this text as it stands: it is for another shell, or is a template."""
    if text.path.endswith(_TEMPLATE_NAMES) or re.match(_OTHER_INTERPRETER, text.text):
        return True
    # `docker inspect -f '{{.Id}}'` makes no template of a script, and neither does a comment.
    code = re.sub(r"""(?m)'[^'\n]*'|"[^"\n]*"|(?:^|\s)#(?!compdef).*""", "", text.text)
    return bool(re.search(_TEMPLATE, code)) or (broken and ("${{" in text.text or "expand_aliases" in code))


def _form_fault(source: Source, parser: Parser) -> ReadFault | None:
    """The first reason why bash cannot run the file as it is saved."""
    if source.encoding != "utf-8":
        name = source.encoding.upper()[:6]
        message = f"the file is saved as {name}, which bash cannot read; save it as UTF-8"
        return ReadFault("shell-syntax", source.span(0, 0), "encoding", message)
    if isinstance(parser.source, Without) and (at := _harmful_return(parser, parser.source)) is not None:
        message = "lines end in CRLF, and bash takes the carriage return as part of the command; save the file with LF"
        return ReadFault(
            "shell-syntax", parser.span(at, at)._replace(start=parser.span(at, at).start - 1), "CRLF", message
        )
    if "\r" in source.text.rstrip() and "\n" not in source.text:
        at = source.text.index("\r")
        message = "lines end in a bare carriage return, so bash reads the file as one line; save it with LF"
        return ReadFault("shell-syntax", source.span(at, at + 1), "CR", message)
    space = re.search(r"""(?m)^[^#"'\n]*?(\xa0)""", source.text) if "\xa0" in source.text else None
    if space and not any(start <= space.start(1) < end for start, end in parser.documents):
        message = "this is a no-break space, which bash does not split words at; type a plain one"
        return ReadFault("shell-syntax", source.span(*space.span(1)), "no-break space", message, certain=False)
    if source.bom:
        shebang = source.text.startswith("#!")
        effect = "hides `#!`" if shebang else "becomes part of the first command"
        message = f"a byte order mark {effect}; save the file as UTF-8 without one"
        return ReadFault("shell-syntax", source.span(0, 0), "byte order mark", message, certain=shebang)
    return None


def _harmful_return(parser: Parser, read: Without) -> int | None:
    """A carriage return does no harm at the end of a comment, or as data in a here-document."""
    comment_ends = {end for start, end in parser.comments.items() if start or not read.text.startswith("#!")}
    for at in read.gaps:
        if at not in comment_ends and not any(start <= at < end for start, end in parser.documents):
            return at
    return None

"""Writing an entry at the end of the log."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from checker.changelog.blocks import blocks
from checker.changelog.log import Log, log_of
from checker.errors import UsageError
from checker.readers.yaml import Seq, read_yaml
from checker.source import Edit, Source

if TYPE_CHECKING:
    from checker.snapshot import Snapshot

_RECENT = 20_000  # characters at the end of the log that show its habits


def append_entry(
    side: Snapshot,
    keys: Sequence[str],
    description: Sequence[str],
    link: str | None = None,
    scenarios: Sequence[str] = (),
) -> Edit | None:
    """None when the repository keeps no log. Without a link, the entry gets the placeholder."""
    log = log_of(side)
    path = log.entries_path(side)
    source = side.tree.find(path) if path else None
    if source is None:
        return None
    text = entry_text(log, keys, description, link or new_link(log, source), scenarios)
    return _at_end(source, text)


def entry_text(log: Log, keys: Sequence[str], description: Sequence[str], link: str, scenarios: Sequence[str]) -> str:
    lines = [f"- {log.keys_field}:", *(f"    - {_scalar(key)}" for key in keys)]
    if scenarios:
        lines += [f"  {log.scenarios_field}:", *(f"    - {_scalar(name)}" for name in scenarios)]
    lines += [f"  {log.description_field}:", *(f"    - {_quoted(line)}" for line in description)]
    return "\n".join([*lines, f"  {log.link_field}: {_scalar(link)}", ""])


def _quoted(text: str) -> str:
    """JSON's escapes are YAML's too, but JSON leaves some characters bare that YAML reads as line breaks."""
    return re.sub(
        "[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]",
        lambda found: "\\ufffd" if "\ud800" <= found[0] <= "\udfff" else f"\\u{ord(found[0]):04x}",
        json.dumps(text, ensure_ascii=False),
    )


def _scalar(text: str) -> str:
    root = read_yaml(Source("", f"- {text}")).root if re.fullmatch(r"[!-~]+", text) else None
    return text if root and root.data == [text] else _quoted(text)


def link_prefix(log: Log, source: Source) -> str | None:
    """What stands before the number in most of the latest links."""
    written = re.findall(rf"{re.escape(log.link_field)}:\s+[\"']?([^\s\"']+)", source.text[-_RECENT:])
    prefixes = Counter(link.rstrip("0123456789") for link in reversed(written) if link[-1].isdigit() and log.is_link(link))
    return prefixes.most_common(1)[0][0] if prefixes else None


def new_link(log: Log, source: Source, number: int | None = None) -> str:
    prefix = link_prefix(log, source)
    return log.placeholder if prefix is None else f"{prefix}{log.placeholder if number is None else number}"


def _at_end(source: Source, entry: str) -> Edit:
    text, end = source.text, len(source.text)
    if not any(re.match(r"-\s", block.text) for block in blocks(source)[-1:]):
        parsed = read_yaml(source)
        root = parsed.root
        if isinstance(root, Seq) and not root.items and not text[root.end :].strip():
            return Edit(source.span(root.start, end), entry.replace("\n", source.newline))
        if parsed.broken or (root is not None and root.text != ""):
            raise UsageError(f"{source.path} does not end in a list entry at the margin, so none can be appended")
    line_ends = text[len(text.rstrip()) :].count("\n")
    gap = "\n" * max(2 - line_ends, not text.endswith("\n")) if text.strip() else ""
    return Edit(source.span(end, end), (gap + entry).replace("\n", source.newline))

"""The formats of a check's report. Each is a module of this package, imported when it is asked for."""

from __future__ import annotations

from importlib import import_module

from checker.checks.findings import Report

FORMATS = ("text", "json", "sarif", "github")


def rendered(report: Report, form: str) -> str:
    text: str = import_module(f"checker.reports.{form}").render(report)
    return text

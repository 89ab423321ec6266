"""Every rule file is its own test."""

import pytest

from checker.config.loading import document
from checker.config.policy import Policy, shipped_rules
from checker.linter.examples import failures, support_files
from checker.repo.tree import WorkTree
from tests.support import ROOT

HOUSE = WorkTree(ROOT / "examples" / "house-rules", None, {})


@pytest.mark.parametrize("name", shipped_rules())
def test_shipped_rule(name):
    rule = shipped_rules()[name]
    assert [failure.message for failure in failures(rule, {})] == []
    assert rule.examples.passing
    assert list(document(rule.source).entries)[-1] == "examples"
    assert rule.file.rationale.strip()
    assert rule.file.remedy.strip()
    assert rule.source.path.endswith(f"{name}.yaml")


@pytest.mark.parametrize("name", Policy(HOUSE).own_rules)
def test_house_rule(name):
    rule = Policy(HOUSE).own_rules[name]
    assert [failure.message for failure in failures(rule, support_files(HOUSE))] == []
    assert rule.examples.passing


def test_the_house_rules_are_listed():
    listing = HOUSE.source("README.md").text
    paths = [rule.source.path for rule in Policy(HOUSE).own_rules.values()]
    assert len(paths) == 6
    assert [path for path in paths if f"({path})" not in listing] == []

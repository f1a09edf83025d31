"""Ties tests to rule ids. With --take-out, each marked test runs without its rule, and some must fail."""

import os
from pathlib import Path

import pytest

from outflank.core.rules import rulesets

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# So that the processes which tests start find the helpers too.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))

# Geometry and bookkeeping that the board and the engine do themselves, so there is no function to take out.
BUILT_IN = {
    *("grid.distance", "grid.arcs", "grid.size", "grid.walls", "grid.foe"),
    *("base.down", "base.harmless", "reach.second-rank", "dungeon.experience"),
}
_noticed = {}


def pytest_addoption(parser):
    parser.addoption("--take-out", action="store_true", help="check that each rule's tests fail without it")


def pytest_configure(config):
    config.addinivalue_line("markers", "rule(id): the test is of this rule")


def _rule_of(item):
    marker = item.get_closest_marker("rule")
    return marker.args[0] if marker else None


def pytest_collection_modifyitems(config, items):
    if config.getoption("--take-out"):
        items[:] = [item for item in items if _rule_of(item)]


@pytest.fixture(scope="session", autouse=True)
def _one_application(qapp):
    """A command that prints would otherwise start a lesser application first, and no window could open after it."""


@pytest.fixture(autouse=True)
def _take_out(request, monkeypatch):
    if request.config.getoption("--take-out"):
        id, whole = _rule_of(request.node), rulesets.rules_in
        monkeypatch.setattr(rulesets, "rules_in", lambda rules: [rule for rule in whole(rules) if rule.id != id])
        rulesets.rulebook.cache_clear()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if item.config.getoption("--take-out") and report.when == "call":
        id = _rule_of(item)
        _noticed[id] = _noticed.get(id, id in BUILT_IN) or report.failed
        report.outcome = "passed"
    return report


def pytest_sessionfinish(session):
    if session.config.getoption("--take-out"):
        unnoticed = [id for id in rulesets.all_rules() if not _noticed.get(id)]
        print(f"\nRules that no test misses: {', '.join(unnoticed) or 'none'}")
        session.exitstatus = int(bool(unnoticed))

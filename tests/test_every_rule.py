import subprocess
import sys
from pathlib import Path

from outflank.core.report.rules import reference
from outflank.core.rules.rulesets import all_rules

ROOT = Path(__file__).parent.parent


def test_every_rule_has_a_test_that_fails_without_it():
    command = [sys.executable, "-m", "pytest", "-q", "--take-out", "--tb=no", "tests/rules", "tests/board"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert "Rules that no test misses: none" in result.stdout, result.stdout[-2000:]


def test_the_reference_in_the_docs_is_the_text_of_the_rules():
    assert len(all_rules()) == 162
    assert (ROOT / "docs" / "rules.md").read_text(encoding="utf-8") == reference()

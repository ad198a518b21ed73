"""The mutation runs count only wrong replies as catches, and their lists fit today's source."""

import sys

import pytest

from tests.mutation import c_library, online_rules, trial
from tests.mutation.mutants import EQUIVALENT, shown_equivalent
from tests.mutation.trial import Outcome, Trial


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    return Trial(online_rules.PORT, tmp_path_factory.mktemp("trial"), only=["core"])


@pytest.mark.parametrize(
    "script, outcome",
    [
        ("print('ok swrong')", Outcome.CAUGHT),
        ("no_such_name", Outcome.CRASHED),
        ("import no_such_module", Outcome.CRASHED),
        ("print('ok [3 i1', end=''); raise IndexError", Outcome.CRASHED),
    ],
)
def test_only_a_wrong_reply_is_a_catch(core, script, outcome):
    assert core.outcome([sys.executable, "-c", script]) is outcome


def test_a_hang_is_no_catch(core, monkeypatch):
    monkeypatch.setattr(trial, "PATIENCE", 0.1)
    assert core.outcome([sys.executable, "-c", "import time; time.sleep(60)"]) is Outcome.HUNG


def test_each_rule_and_each_explained_mutant_is_in_the_source():
    every = [*online_rules.mutants(), *c_library.mutants()]
    for listing in EQUIVALENT.iterdir():
        names = {mutant.name() for mutant in every if mutant.path.name == listing.stem}
        assert shown_equivalent(listing.with_suffix("")) <= names, listing.name

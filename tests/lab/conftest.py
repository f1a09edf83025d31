from contextlib import closing

import pytest

from outflank.core.play.game.game import Moment
from outflank.core.play.game.sides import odds_side
from outflank.core.play.lab.trial import Trial, Variant
from outflank.core.play.lab.workers import Workers


@pytest.fixture(scope="session")
def workers():
    with closing(Workers(2)) as pool:
        yield pool


@pytest.fixture
def fought(workers):
    """Runs a battle, or a list of variants, and gives the trial."""

    def run(what, fights, seed=1, pool=workers):
        variants = what if isinstance(what, list) else [Variant("", Moment(what))]
        trial = Trial(variants, odds_side(variants[0].start.battle), fights, seed)
        pool.run(trial)
        assert (trial.fault, trial.done) == ("", fights)
        return trial

    return run

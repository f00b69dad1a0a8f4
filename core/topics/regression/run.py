"""A regression run, from a scenario and perhaps a user's table."""

from collections.abc import Iterator

from ...learning.progress import Progress
from ...learning.regression.experiment import run_regression
from ...learning.regression.sources import from_table, simulated
from ...learning.regression.tasks import RegressionSetting
from ...readers.questions import Choices
from ...readers.samples import read_samples
from ...scenario import Scenario


def run(
    scenario: Scenario, upload: bytes | None, choices: Choices | None = None
) -> Iterator[Progress]:
    setting = scenario.fill(RegressionSetting)
    if upload is None:
        return run_regression(setting, simulated(setting))
    return run_regression(setting, from_table(read_samples(upload, choices), setting))

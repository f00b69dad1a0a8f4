"""A whole classification run, from the page's values to a stream of progress reports.

For each setting, method and seed, the run learns a prior from n training tasks (meta-training). It
then learns and scores a few *test tasks*, which each get a bound, and many *fresh tasks*, which
together bound the mean error. A *sweep* repeats all this at several values of n, m or the number of
swaps. `learning/classification` has the algorithms, and `results` the types that are filled.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from ...analysis.evaluation import sweep_values
from ...bounds.catalogue import BOUNDS
from ...learning.classification.adaptation import Learner, learn_from_prior, learn_plainly
from ...learning.classification.certificates import MetaBound, meta_bound
from ...learning.classification.maml import learn_by_maml, meta_train_maml
from ...learning.classification.meta_training import (
    OBJECTIVES,
    Curve,
    floor_of,
    meta_train,
    network_of,
    untrained_prior,
)
from ...learning.classification.network import Posteriors, Prior
from ...learning.classification.scoring import FreshScores, score_fresh_tasks, score_test_task
from ...learning.classification.tasks import (
    ClassificationSetting,
    Pools,
    draw_test_tasks,
    training_tasks,
)
from ...learning.progress import Progress
from ...readers.images import shipped_pools
from ...scenario import Scenario
from ...support.errors import InputError
from .parameters import META_LEARNERS, METHODS
from .results import Measured, MethodRun, PoolSummary, Row, Training

# One step may hold this many weights and activations, which take about 1.5 GB with Adam's state.
_MOST_NUMBERS = 2 * 10**7
_MOST_THREADS = 4  # More threads would only wait for Python's global lock.
# These methods train an ordinary network. All others learn a posterior over its weights.
_ORDINARY: dict[str, Learner] = {"plain": learn_plainly, "maml": learn_by_maml}


def run(scenario: Scenario, data: bytes | None = None) -> Iterator[Progress]:
    """Return the progress reports of a run, each of which holds a `Measured`.

    `data` holds a user's images from `Pools.packed`, in place of the shipped subset of MNIST. Raise
    an InputError at once if the run is too large.
    """
    pools = Pools.unpacked(data) if data else shipped_pools()
    return _Experiment(scenario, pools, is_shipped=not data).run()


def swept_settings(scenario: Scenario) -> dict[int | None, ClassificationSetting]:
    """Return each setting to train, by the swept value, which is None without a sweep."""
    setting = scenario.fill(ClassificationSetting)
    if not scenario.sweep:
        return {None: setting}
    values = sorted(map(int, sweep_values(scenario, with_current=False)))
    return {x: scenario.replace(**{scenario.sweep.name: x}).fill(type(setting)) for x in values}


def _check_size(scenario: Scenario, pools: Pools) -> None:
    """Raise an InputError if a setting needs more images than there are, or too much memory."""
    meta_trains = any(method in META_LEARNERS for method in scenario.methods)
    for setting in swept_settings(scenario).values():
        if meta_trains and setting.m > len(pools.meta_training):
            raise _too_few_images("m", setting.m, len(pools.meta_training), "meta-training")
        if setting.test_m > len(pools.adaptation):
            raise _too_few_images("test_m", setting.test_m, len(pools.adaptation), "new tasks")
        network = network_of(setting)
        activations = min(setting.batch, setting.m) * sum(network.widths)
        count = setting.n * (network.size + activations) if meta_trains else network.size
        if count > _MOST_NUMBERS:
            raise InputError(
                f"This run would need too much memory: one step would hold {count:,} numbers, and "
                f"at most {_MOST_NUMBERS:,} fit. Lower n, hidden, side or batch.",
                *("n", "hidden", "side", "batch"),
            )


def _too_few_images(name: str, wanted: int, images: int, use: str) -> InputError:
    """Return the error for a parameter that asks for more images than there are for this use."""
    return InputError(
        f"{name} must be at most {images:,}, the number of images for {use}, not {wanted:,}. "
        "For more, give metabounds classify the full MNIST with --data.",
        name,
    )


def _work(setting: ClassificationSetting, method: str) -> tuple[float, float, float]:
    """Return the rough costs of a meta-training step, of a test task and of a fresh task.

    They count samples seen, and only weight the stages of the progress bar.
    """
    step = setting.n * (min(setting.batch, setting.m) + 100.0) if method in META_LEARNERS else 0.0
    batch = min(max(setting.test_m / 4, min(setting.test_m, 50)), 256)
    learning = setting.adapt_steps * len(setting.kl_weights) * (batch + 30) / 2
    if method == "maml":
        step *= (setting.inner_steps + 1) / 5
        learning = setting.inner_steps * setting.test_m / 2
    draws = 0 if method in _ORDINARY else (setting.error_draws + 10_000) / 4
    return step, 2 * learning + draws + 200, learning + 1000


class _Experiment:
    """The state of one run: its plan, the results so far, and the work done."""

    def __init__(self, scenario: Scenario, pools: Pools, is_shipped: bool) -> None:
        _check_size(scenario, pools)
        summary = PoolSummary(
            len(pools.adaptation), len(pools.test), is_shipped, pools.has_copies()
        )
        self.scenario, self.pools, self.measured = scenario, pools, Measured(scenario, summary)
        self.plan = [
            (swept, setting, method)
            for swept, setting in swept_settings(scenario).items()
            for method in scenario.methods
        ]
        # A sweep reuses the latest result of a method and seed where nothing would change it.
        self.latest: dict[tuple[str, int], MethodRun] = {}
        self.so_far: Measured | None = None
        self.done, self.total = 0.0, 0.0
        for _, setting, method in self.plan:
            if self._needs_training(setting, method):
                counts = setting.steps + 1, setting.test_tasks, setting.fresh_tasks
                self.total += scenario.seeds * float(np.dot(counts, _work(setting, method)))

    def run(self) -> Iterator[Progress]:
        """Work through the plan and yield progress reports, of which the last holds the result."""
        seeds = range(self.scenario.seed, self.scenario.seed + self.scenario.seeds)
        for swept, setting, method in self.plan:
            trials = []
            for seed in seeds:
                if self._needs_training(setting, method):
                    trial = yield from self._trial(replace(setting, seed=seed), method, swept)
                    self.latest[method, seed] = trial
                trials.append(self.latest[method, seed])
                rows = (*self.measured.rows, Row(method, swept, tuple(trials)))
                self.so_far = Measured(self.scenario, self.measured.pools, rows)
            self.measured = replace(self.measured, rows=rows)
        yield Progress(1.0, "Done", self.measured, self.measured)

    def _needs_training(self, setting: ClassificationSetting, method: str) -> bool:
        """Return whether this setting can give the method another result than the one before.

        A baseline sees no training task, so a sweep over n or m trains it only once.
        """
        first, sweep = self.plan[0][1], self.scenario.sweep
        sweeps_swaps = bool(sweep and sweep.name == "swaps")
        return method in META_LEARNERS or setting is first or sweeps_swaps

    def _trial(
        self, setting: ClassificationSetting, method: str, swept: int | None
    ) -> Generator[Progress, None, MethodRun]:
        """Train and score one method with one seed, yielding reports, and return its results.

        The results are empty if the method's objective does not apply at this n and m.
        """
        prior = untrained_prior(network_of(setting), setting)
        name = METHODS[method]
        if self.scenario.sweep:
            name += f", {self.scenario.sweep.name} = {swept:,}"
        if self.scenario.seeds > 1:
            name += f", seed {setting.seed}"
        objective, meta = OBJECTIVES.get(method), None
        if objective and np.isnan(floor_of(objective, prior, setting)).any():
            return MethodRun(setting, self.measured.pools)
        if method in META_LEARNERS:
            meta = yield from self._meta_train(prior, setting, method, swept, name)
        # A task's matrices are too small to share out, so BLAS's threads take whole tasks instead.
        threads = min([_MOST_THREADS, *(library["num_threads"] for library in threadpool_info())])
        with threadpool_limits(1):
            trial = yield from self._new_tasks(prior, setting, method, name, threads)
        return replace(trial, meta=meta)

    def _meta_train(
        self,
        prior: Prior,
        setting: ClassificationSetting,
        method: str,
        swept: int | None,
        name: str,
    ) -> Generator[Progress, None, MetaBound | None]:
        """Train the prior in place, yielding a report at each step.

        Return the bound on the training tasks, or None if the method's objective is none of the
        catalogue's bounds. `name` says in the reports what is being trained.
        """
        network, tasks = network_of(setting), training_tasks(self.pools, setting)
        others = {id: kept for id, kept in self.measured.trainings.items() if id != method}

        def follow(curves: Iterator[Curve]) -> Iterator[Progress]:
            """Record the curve after each step, and yield a report that holds it."""
            work = _work(setting, method)[0]
            for step, curve in enumerate(curves):
                trainings = others | {method: Training(curve, swept, setting.seed)}
                self.measured = replace(self.measured, trainings=trainings)
                yield self._report(work, f"{name}: step {step:,} of {setting.steps:,}")

        if method not in OBJECTIVES:
            yield from follow(meta_train_maml(network, prior, tasks, setting))
            return None
        posteriors = Posteriors.at(prior, setting.n)
        yield from follow(meta_train(network, posteriors, tasks, OBJECTIVES[method], setting))
        return meta_bound(method, network, posteriors, tasks, setting) if method in BOUNDS else None

    def _new_tasks(
        self, prior: Prior, setting: ClassificationSetting, method: str, name: str, threads: int
    ) -> Generator[Progress, None, MethodRun]:
        """Learn and score the test tasks and the fresh tasks, yielding reports, and return that."""
        network, learn = network_of(setting), _ORDINARY.get(method, learn_from_prior)
        samples, tests = draw_test_tasks(self.pools, setting)
        _, test_work, fresh_work = _work(setting, method)
        outcomes = []
        for place, one in enumerate(samples.each()):
            yield self._report(0, f"{name}: new task {place + 1} of {len(samples)}")
            outcomes.append(
                score_test_task(learn, network, prior, samples[one], tests[one], setting, place)
            )
            self.done += test_work
        groups, count = [], 0
        for group in score_fresh_tasks(learn, network, prior, self.pools, setting, threads):
            groups.append(group)
            count += len(group)
            stage = f"{name}: fresh task {count:,} of {setting.fresh_tasks:,}"
            yield self._report(len(group) * fresh_work, stage)
        fresh = FreshScores.joined(groups) if groups else None
        return MethodRun(setting, self.measured.pools, tuple(outcomes), fresh=fresh)

    def _report(self, work: float, stage: str) -> Progress:
        """Count `work` more as done, and return the report to send."""
        self.done += work
        return Progress(min(self.done / self.total, 1.0), stage, self.measured, so_far=self.so_far)

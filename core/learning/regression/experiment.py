"""The regression run: for each seed, meta-train, adapt to the test tasks, and score."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from threadpoolctl import threadpool_limits

from ...support.arrays import Floats
from ..adam import Array
from ..progress import Progress, require_finite
from .adaptation import FITS_PER_PRIOR, adapt, anchors_of, predictive
from .environments import cauchy_oracle
from .maml import adapt_by_maml, meta_train_maml, untrained_start
from .meta_training import meta_train
from .network import Network
from .priors import deviations, from_hyper_prior
from .results import DOTS_DRAWN, Z_95, Curve, Curves, Example, Pictures, Predictions, Result, Score
from .setting import RegressionSetting
from .sources import TaskSource
from .tasks import Rows, Scaling, Stream, Task

_CURVE_POINTS = 50  # of a training curve, at most
_STEPS_JUDGED = 20  # the last steps, whose median loss shows whether training diverged
_FUNCTIONS_DRAWN = 15  # from the priors, for their picture


def run_regression(setting: RegressionSetting, source: TaskSource) -> Iterator[Progress]:
    # LAPACK's rounding depends on its threads, and training would magnify the difference.
    with threadpool_limits(1):
        yield from _run(setting, source)


def _run(setting: RegressionSetting, source: TaskSource) -> Iterator[Progress]:
    seeds = range(setting.seed, setting.seed + setting.seeds)
    tally = _Tally(setting, source)
    measured: dict[str, list[Floats]] = {method: [] for method in setting.methods}
    floors = []
    for seed in seeds:
        trial = _Trial(setting, source, seed, tally)
        yield from trial.meta_train()
        for method in setting.methods:
            measured[method].append((yield from trial.test(method)))
        if source.env == "cauchy":
            floors += [_rmse(cauchy_oracle(t.seen, t.unseen.x), t) for t in trial.split.test]
        if seed == seeds[0]:
            pictures = trial.pictures()
        scores = {method: Score(*np.stack(values, axis=1)) for method, values in measured.items()}
        floor = float(np.mean(floors)) if floors else None
        finished, diverged = range(seeds[0], seed + 1), list(tally.diverged)
        tally.so_far = Result(
            source.env, source.n, source.m, finished, scores, floor, pictures, diverged
        )
    yield Progress(1.0, "done", tally.curves, tally.so_far)


@dataclass
class _Tally:
    """A run's progress and curves so far. A unit of work is one step of one network per prior."""

    setting: RegressionSetting
    source: TaskSource
    done: int = 0
    so_far: Result | None = None
    diverged: list[int] = field(default_factory=list)
    drawn: dict[tuple[int, str], Curve] = field(default_factory=dict)

    @property
    def learners(self) -> list[str]:
        return [method for method in self.setting.methods if method != "scratch"]

    @property
    def curves(self) -> Curves:
        used = {"m": self.source.m, "test_tasks": self.source.test_tasks}
        return Curves(self.setting.steps, tuple(self.drawn.values()), used)

    def extend(self, seed: int, method: str, step: int, loss: float) -> None:
        old = self.drawn.get((seed, method), Curve(method, seed, (), ()))
        self.drawn[seed, method] = Curve(method, seed, (*old.steps, step), (*old.losses, loss))

    def report(self, seed: int, work: int, stage: str) -> Progress:
        s = self.setting
        training = len(self.learners) * s.steps * s.weight_draws
        fits = sum(1 if method == "maml" else s.fit_steps + 1 for method in s.methods)
        testing = fits * self.source.test_tasks * FITS_PER_PRIOR
        self.done += work
        which = f"seed {seed} ({seed - s.seed + 1} of {s.seeds}), " if s.seeds > 1 else ""
        share = self.done / (s.seeds * (training + testing))
        return Progress(share, which + stage, self.curves, so_far=self.so_far)


class _Trial:
    """One seed. Its methods share the tasks, the first particles and all random numbers."""

    def __init__(
        self, setting: RegressionSetting, source: TaskSource, seed: int, tally: _Tally
    ) -> None:
        self.setting, self.seed, self.tally = setting, seed, tally
        self.section, self.split = source.section, source.split(seed)
        self.scaling = Scaling.of(self.split.training)
        self.network = Network(self.section.line.shape[1], setting.hidden)
        random = Stream.PARTICLES.of(seed)
        self.untrained = from_hyper_prior(random, setting.particles, self.network.size)
        self.particles = {id: self.untrained.copy() for id in setting.methods if id != "maml"}
        self.start = untrained_start(self.untrained)  # MAML's
        # For each test task, its predictions along the section and at its unseen rows.
        self.on_section: list[Predictions] = [{} for _ in self.split.test]
        self.on_rows: list[Predictions] = [{} for _ in self.split.test]

    def meta_train(self) -> Iterator[Progress]:
        """The methods take their steps in turn, so that their curves grow together."""
        setting, methods = self.setting, self.tally.learners
        tasks = list(map(self._scaled, self.split.training))
        runs = [
            meta_train(method, self.network, self.particles[method], tasks, setting, self.seed)
            if method in self.particles
            else meta_train_maml(self.network, self.start, tasks, setting, self.seed)
            for method in methods
        ]
        recent, last = [], deque[tuple[float, ...]](maxlen=_STEPS_JUDGED)
        for step, losses in enumerate(zip(*runs, strict=True), 1):
            if step == 1:
                first = losses
            recent.append(losses)
            last.append(losses)
            if len(recent) * _CURVE_POINTS >= setting.steps or step == setting.steps:
                for method, loss in zip(methods, np.median(recent, axis=0).tolist(), strict=True):
                    self.tally.extend(self.seed, method, step, loss)
                recent.clear()
            stage = f"meta-training, step {step:,} of {setting.steps:,}"
            yield self.tally.report(self.seed, len(methods) * setting.weight_draws, stage)
        # Weights can blow up while the loss stays finite, since the noise level grows with them.
        if len(last) == _STEPS_JUDGED and np.any(np.median(last, axis=0) > np.add(first, 1)):
            self.tally.diverged.append(self.seed)

    def test(self, method: str) -> Generator[Progress, None, Floats]:
        """Gives the test tasks' RMSEs, and their coverages."""
        tasks, scores = self.split.test, []
        for index, task in enumerate(tasks):
            stage = f"testing {method}, new task {index + 1} of {len(tasks)}"
            for fitted in self._adapt(method, index, *self._scaled(task.seen)):
                ensemble = fitted
                yield self.tally.report(self.seed, FITS_PER_PRIOR, stage)
            mean, sd = self._predict(method, ensemble, task.unseen.x)
            inside = np.where(np.isnan(sd), np.nan, np.abs(task.unseen.y - mean) <= Z_95 * sd)
            scores.append((_rmse(mean, task), np.mean(inside)))
            self.on_rows[index][method] = mean, sd
            if not self.section.holds_others:
                self.on_section[index][method] = self._predict(method, ensemble, self.section.line)
        return np.array(scores).T

    def pictures(self) -> Pictures:
        training = self.split.training
        pooled = Rows(np.vstack([r.x for r in training]), np.hstack([r.y for r in training]))
        return Pictures(
            self.section,
            pooled[Stream.PICTURES.of(self.seed).permutation(len(pooled))[:DOTS_DRAWN]],
            self._functions(self.untrained),
            {
                id: self._functions(learned)
                for id, learned in self.particles.items()
                if id != "scratch"
            },
            list(map(Example, self.split.test, self.on_section, self.on_rows)),
        )

    def _scaled(self, rows: Rows) -> tuple[Array, Array]:
        return self.scaling.x(rows.x), self.scaling.y(rows.y)

    def _adapt(self, method: str, index: int, x: Array, y: Array) -> Iterable[Array]:
        if method not in self.particles:
            return [adapt_by_maml(self.network, self.start, x, y, self.setting)]
        particles = self.particles[method]
        anchors = anchors_of(Stream.ADAPTATION.of(self.seed, index), particles)
        return adapt(self.network, particles, anchors, x, y, self.setting)

    def _predict(self, method: str, ensemble: Array, x: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation, which is NaN for MAML's one ordinary network."""
        mean, sd = predictive(self.network, ensemble, self.scaling.x(x))
        require_finite(float(np.sum(mean + sd)), self.setting.steps)
        scale = self.scaling.y_sd if method in self.particles else np.nan
        return self.scaling.original(mean), scale * sd.astype(np.float64)

    def _functions(self, particles: Array) -> Floats:
        chosen = particles[np.arange(_FUNCTIONS_DRAWN) % len(particles)]
        weights = chosen[:, :1] + deviations(Stream.PICTURES.of(self.seed, 1), chosen, 1)
        values = self.network.predict(weights[:, 0], self.scaling.x(self.section.line))
        require_finite(float(values.sum()), self.setting.steps)
        return self.scaling.original(values)


def _rmse(predicted: Floats, task: Task) -> float:
    return float(np.sqrt(np.mean(np.square(predicted - task.unseen.y))))

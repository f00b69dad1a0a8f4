"""Tries the settings in turn, and confirms a suspicion on fresh training sets.

The settings to try, simplest first.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, islice, product
from typing import Any, cast

import numpy as np

from ...bounds.bound import Bound, Guarantee
from ...bounds.parameters import KL_VALUES
from ...bounds.user.function import BoundError
from ...problems.problem import Alternatives, Draws
from ...scenario import Scenario, bounds_of, is_simulated, posed_problem
from ...scenario.registry import PROBLEM, PROBLEMS, parameters_of
from ...scenario.setting import shared_names, typed_names
from ...support.errors import InputError
from ...support.parameters import Number
from ...support.user_code import UserCodeError
from ...support.workload import Computation
from ..applicability import cause, lacks_terms
from ..coverage import simulation_of
from ..evaluation import evaluate, point_needs
from .finding import Counterexample, Evidence, Finding, Shortfall, failures, shortfalls

_MOST_POINTS = 3000  # for one problem; each slider of a user's triples their number
# These change a bound and not the training sets, so one simulation serves them all.
_CONSTANTS: tuple[Alternatives, ...] = (
    ({"delta": 0.5}, {"delta": 1e-3}, {"delta": 1e-9}),
    ({"c1": 1.05, "c2": 1.05}, {"c1": 100, "c2": 100}),
)
CONSTANT_GROUPS = tuple(frozenset(axis[0]) for axis in _CONSTANTS)
Changes = Mapping[str, object]


@dataclass(frozen=True, eq=False)
class SearchPoint:
    """One problem, learner and pair of sizes, with the constants to try there."""

    start: Scenario
    changes: Changes
    steps: int  # how many choices set it apart from the page's defaults
    constants: Sequence[tuple[int, Changes]]  # each with its own count of choices

    @property
    def samples(self) -> int:
        n, m = (self.changes.get(name, self.start[name]) for name in ("n", "m"))
        assert isinstance(n, int) and isinstance(m, int)
        return n * m


@dataclass(frozen=True)
class Trial:
    point: SearchPoint
    place: int  # among the point's constants

    @property
    def constants(self) -> Changes:
        return self.point.constants[self.place][1]

    @property
    def complexity(self) -> tuple[int, int, int]:
        """Fewest choices, then fewest of them among the constants, then least data."""
        steps = self.point.constants[self.place][0]
        return self.point.steps + steps, steps, self.point.samples


def trials(starts: Sequence[Scenario], held: Collection[str], own: Scenario) -> list[Trial]:
    """From each problem's start, without a change to what is `held`, and at the user's `own`."""
    points = []
    for start in starts:
        is_other = start.problem != PROBLEM.default
        constants = list(_choices(_CONSTANTS, start, held))
        choices = _choices(posed_problem(start).extremes, start, held)
        points += [
            SearchPoint(start, changes, steps + is_other, constants)
            for steps, changes in islice(choices, _MOST_POINTS)
        ]
        names = [name for name in shared_names(start) if name not in (*held, "seed")]
        if start.problem == own.problem and (
            changes := {name: own[name] for name in names if own[name] != start[name]}
        ):
            points.append(SearchPoint(start, changes, len(changes) + is_other, [(0, {})]))
    found = [Trial(point, place) for point in points for place in range(len(point.constants))]
    return sorted(found, key=lambda trial: trial.complexity)


def _choices(
    axes: Sequence[Alternatives], start: Scenario, held: Collection[str]
) -> Iterator[tuple[int, Changes]]:
    """No alternative, then any one, then any two from different axes, and so on."""
    free = [
        [changes for changes in axis if any(start[k] != x for k, x in changes.items())]
        for axis in axes
        if not any(name in held for changes in axis for name in changes)
    ]
    for count in range(len(free) + 1):
        for chosen in combinations(free, count):
            for alternatives in product(*chosen):
                yield count, {name: x for changes in alternatives for name, x in changes.items()}


FALSE_ALARM = 1e-6  # the chance that a whole search accuses a bound that holds
SECONDS = Number[float](
    name="seconds", default=30.0, low=0, open=True, label="",
    help="The most time to spend on one problem, for each bound.",
)  # fmt: skip
_SUSPICIOUS = 0.02  # the p-value at which a first look earns a second
_FIRST_DRAWS, _FIRST_RUNS = 400, 100
_CONFIRMING_RUNS = 2000
# A point is left out if it is slower than this, and several times as slow as the defaults.
_SLOW_SECONDS, _SLOW_FACTOR = 0.1, 4
Seen = Mapping[str, Mapping[int, Evidence | None]]  # by bound, and by the constants' place


@dataclass
class _Tally:
    tried: Counter[str] = field(default_factory=Counter)  # by problem
    left_out: int = 0
    counterexample: Counterexample | None = None
    # Of a user's function, as messages.
    faults: dict[SearchPoint, str] = field(default_factory=dict)
    # For each problem, the simplest setting at which the bound has no value.
    valueless: dict[str, SearchPoint] = field(default_factory=dict)


class Search:
    """For the bounds of a scenario of `/coverage`, whose own setting is tried among the others.

    Args:
        held: Values that every setting keeps. Problems that lack one of them are not searched.
        seconds: The most time to spend on one problem, for each bound.
    """

    def __init__(
        self, scenario: Scenario, held: Changes | None = None, seconds: float = SECONDS.default
    ) -> None:
        if not scenario.bounds:
            raise InputError("bounds must name at least one bound to check.", "bounds")
        self._held = dict(held or {})
        self._bounds = [bounds_of(scenario)[id] for id in scenario.bounds]
        self._starts = _starts(scenario, self._held)
        self._trials = trials(self._starts, self._held, scenario)
        self._level = FALSE_ALARM / len(self._trials)  # Bonferroni
        self._allowance = seconds * len(self._bounds)
        self._tallies = {bound.id: _Tally() for bound in self._bounds}
        # By bound and by the constants' place, with None where the bound does not apply.
        self._suspicions: dict[SearchPoint, Mapping[str, Mapping[int, bool | None]]] = {}
        self._longest: dict[tuple[str, str], float] = {}

    def steps(self) -> Iterator[float]:
        """Does the work in short steps, and gives the share done after each."""
        spent: dict[str, float] = defaultdict(float)
        points = len({trial.point for trial in self._trials})
        for trial in self._trials:
            if not self._standing():
                return
            problem = trial.point.start.problem
            if spent[problem] > self._allowance:
                self._suspicions[trial.point] = {}
            started = time.monotonic()
            for _ in chain(self._try(trial), [None]):
                spent[problem] += time.monotonic() - started
                yield len(self._suspicions) / points  # first looks take nearly all the time
                started = time.monotonic()  # the caller's own time does not count

    def findings(self) -> list[Finding]:
        """One for each bound, as far as the steps have come."""
        return [
            Finding(
                bound, x.counterexample, dict(x.tried), x.left_out, self._held,
                tuple(x.faults.values()), _why_untested(bound, x, self._starts),
            )
            for bound, x in zip(self._bounds, self._tallies.values(), strict=True)
        ]  # fmt: skip

    def _standing(self) -> list[Bound]:
        return [bound for bound in self._bounds if not self._tallies[bound.id].counterexample]

    def _try(self, trial: Trial) -> Iterator[None]:
        point = trial.point
        if point not in self._suspicions:
            seen = yield from self._first_look(point)
            self._suspicions[point] = {
                id: {place: _is_suspicious(x) if x else None for place, x in found.items()}
                for id, found in seen.items()
            }
        for bound in self._standing():
            if not (_suits(bound, point) and _reads(bound, trial.constants)):
                continue
            tally, suspicions = self._tallies[bound.id], self._suspicions[point].get(bound.id)
            if point in tally.faults:
                continue
            if suspicions is None:
                tally.left_out += 1
            elif (is_suspicious := suspicions[trial.place]) is None:
                tally.valueless.setdefault(point.start.problem, point)
            else:
                try:
                    if is_suspicious:
                        tally.counterexample = yield from self._confirm(trial, bound)
                    tally.tried[point.start.problem] += 1
                except UserCodeError as error:
                    if error.is_fatal:
                        raise
                    tally.faults[point] = str(error)

    def _first_look(self, point: SearchPoint) -> Generator[None, None, Seen]:
        """Return what a few draws show at this point, yielding between the steps of that work.

        If a user's function fails here, the bounds that need it skip this point. A fatal failure,
        such as a call of `sys.exit`, ends the whole search instead.
        """
        bounds = [bound for bound in self._standing() if _suits(bound, point)]
        while bounds:
            try:
                return (yield from self._quick_look(point, bounds))
            except UserCodeError as error:
                if error.is_fatal:
                    raise
                ids = [error.id] if isinstance(error, BoundError) else [x.id for x in bounds]
                for id in ids:
                    self._tallies[id].faults[point] = str(error)
                bounds = [bound for bound in bounds if bound.id not in ids]
        return {}

    def _quick_look(
        self, point: SearchPoint, bounds: Sequence[Bound]
    ) -> Generator[None, None, Seen]:
        scenario = _briefly(point.start, point.changes)
        alike = {_work_for(bound): bound for bound in bounds}
        slow = {work for work, x in alike.items() if self._is_slow(scenario, point.start, x)}
        quick = [bound for bound in bounds if _work_for(bound) not in slow]
        constants = {
            place: changes
            for place, (_, changes) in enumerate(point.constants)
            if any(_reads(bound, changes) for bound in quick)
        }
        return (yield from _look(scenario, quick, constants))

    def _is_slow(self, scenario: Scenario, start: Scenario, bound: Bound) -> bool:
        key = start.problem, bound.id
        if key not in self._longest:
            usual = _seconds(_briefly(start, {}), bound)
            self._longest[key] = max(_SLOW_SECONDS, _SLOW_FACTOR * usual)
        return _seconds(scenario, bound) > self._longest[key]

    def _confirm(self, trial: Trial, bound: Bound) -> Generator[None, None, Counterexample | None]:
        """On the draws of the scenario's own seed, which are those that its link shows."""
        changes = {**trial.point.changes, **trial.constants, "bounds": [bound.id]}
        if is_simulated(trial.point.start) and not _has_delta(bound):
            changes["runs"] = _CONFIRMING_RUNS
        scenario = trial.point.start.replace(**changes)
        evidence = (yield from _look(scenario, [bound], {0: {}}))[bound.id][0]
        if evidence and evidence.is_significant(self._level):
            return Counterexample(scenario, evidence)
        return None


def search_for(scenario: Scenario, values: Changes, seconds: object) -> Search:
    """`values` name the bounds and the seed, in place of the scenario's. The others are held."""
    own = {name: x for name, x in values.items() if name in _asked_names(scenario)}
    held = {name: x for name, x in values.items() if name not in own and x is not None}
    return Search(scenario.replace(**own), held, SECONDS.parse(seconds))


def _asked_names(scenario: Scenario) -> list[str]:
    return ["bounds", "seed", *typed_names(scenario)]


def _starts(scenario: Scenario, held: Changes) -> list[Scenario]:
    """Each problem at its defaults, with the scenario's bounds and seed, and the held values."""
    suited = [
        id
        for id, problem in PROBLEMS.items()
        if held.keys() <= parameters_of(scenario.page, problem).keys()
    ]
    kept = {name: scenario[name] for name in ("page", *_asked_names(scenario))}
    ids = [held[PROBLEM.name]] if PROBLEM.name in held else suited or [PROBLEM.default]
    return [Scenario(**{**held, **kept, PROBLEM.name: id}) for id in ids]


def _why_untested(bound: Bound, tally: _Tally, starts: Sequence[Scenario]) -> dict[str, str]:
    """Return the cause for each problem in which the bound had a value at no setting."""
    causes = {}
    for start in (start for start in starts if not tally.tried[start.problem]):
        if lacks_terms(bound, start):
            causes[start.problem] = cause(bound, start)
        elif point := tally.valueless.get(start.problem):
            causes[start.problem] = cause(bound, _briefly(start, point.changes), on_draws=True)
    return causes


def _has_delta(bound: Bound) -> bool:
    return bound.guarantee is Guarantee.PROBABILITY


def _work_for(bound: Bound) -> Hashable:
    return bound.requires, bound.guarantee


def _suits(bound: Bound, point: SearchPoint) -> bool:
    """Not if the problem lacks its terms, or if a simpler setting gives it the same test."""
    problem = PROBLEMS[point.start[PROBLEM.name]]
    idle = bound.may_read.isdisjoint(KL_VALUES) and any(x in problem.priors for x in point.changes)
    return not idle and problem.supplies(bound.requires)


def _reads(bound: Bound, constants: Changes) -> bool:
    """Whether each of these choices matters to it. δ always does to a bound that has one."""
    reads = bound.may_read | {"delta"} if _has_delta(bound) else bound.may_read
    return all(reads & group for group in CONSTANT_GROUPS if group & constants.keys())


def _briefly(start: Scenario, changes: Changes) -> Scenario:
    """For a first look: fewer training sets, from another seed."""
    few = {"runs": _FIRST_RUNS} if is_simulated(start) else {}
    draws = few.get("runs", _FIRST_DRAWS)
    return start.replace(**{**changes, **few}, draws=draws, seed=start.seed + 1)


def _needs(scenario: Scenario, bounds: Sequence[Bound]) -> Iterable[Computation]:
    scenario = scenario.replace(bounds=[bound.id for bound in bounds])
    return [*point_needs(scenario), *simulation_of(scenario) * any(map(_has_delta, bounds))]


def _seconds(scenario: Scenario, bound: Bound) -> float:
    """Whatever is cached, so that the same settings are tried each time."""
    return sum(call.seconds() for call in _needs(scenario, [bound]))


def _look(
    scenario: Scenario, bounds: Sequence[Bound], constants: Mapping[int, Changes]
) -> Generator[None, None, Seen]:
    if not bounds:
        return {}
    done = None
    for call in _needs(scenario, bounds):
        done = call.run()  # the last gives the draws, if any bound has a δ
        yield
    rounding, runs, seen = posed_problem(scenario).rounding, scenario.get("runs", 0), {}
    names = (name for group in CONSTANT_GROUPS for name in group)
    varied: dict[str, Any] = {
        name: [x.get(name, scenario[name]) for x in constants.values()] for name in names
    }
    with np.errstate(all="ignore"):  # a user's function may overflow at the extremes
        results = evaluate(scenario.replace(bounds=[bound.id for bound in bounds]), **varied)
        for bound in bounds:
            found = (
                failures(bound, results, rounding, cast(Draws, done))
                if _has_delta(bound)
                else shortfalls(bound, results, rounding, runs)
            )
            seen[bound.id] = dict(zip(constants, found, strict=True))
    yield
    return seen


def _is_suspicious(evidence: Evidence) -> bool:
    if isinstance(evidence, Shortfall) and evidence.runs:
        evidence = replace(evidence, runs=_CONFIRMING_RUNS)
    return evidence.is_significant(_SUSPICIOUS)

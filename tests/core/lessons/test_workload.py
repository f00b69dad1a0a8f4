import json

from metabounds.core.lessons.lesson import parse_lesson
from metabounds.core.lessons.placeholders import filled
from metabounds.core.problems.bernoulli.environment import simulate_blocks


def step_quoting_failures(sizes):
    text = "".join(f"{{kl.failures@n={n}}}" for n in sizes)
    step = {"title": "s", "text": text, "question": "q", "answer": "a"}
    scenario = {"page": "dependence", "m": 1000, "block": 1}
    lesson = {"version": 1, "title": "T", "scenario": scenario, "steps": [step]}
    return parse_lesson(json.dumps(lesson).encode()).steps[0]


def test_quoted_simulations_count_as_slow_work():
    assert step_quoting_failures(range(9930, 10_001)).workload().seconds() > 5


def test_the_work_is_all_that_the_text_needs():
    step = step_quoting_failures(range(1, 70))
    list(step.workload().run())
    before = simulate_blocks.computed
    filled(step.text, step.scenario)
    assert (simulate_blocks.computed, step.workload().computations) == (before, ())

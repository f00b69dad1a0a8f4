"""A user's program, which calls every public name with every documented argument."""

import numpy as np
from metabounds.core import (
    BOUNDS,
    InputError,
    Scenario,
    add_bound,
    binary_kl,
    figure,
    kl_inverse,
    load_scenario,
    save_figure,
    table,
    to_plotly,
)

scenario = load_scenario(path="../scenarios/compare.json").replace(m=5, sweep="n=1,2")
assert scenario.m == 5 and scenario == scenario.replace()
rows = table(scenario=Scenario(m=5), parts=True)
assert np.allclose(rows["kl"], rows["train_loss"] + rows["kl_env_part"] + rows["kl_task_part"])

drawn = figure(scenario=Scenario(m=5, sweep="n=1,2"))
assert "kl" in {trace.uid for trace in to_plotly(figure=drawn).data}
for ending in ("pdf", "svg", "png", "html", "csv"):
    save_figure(figure=drawn, path=f"figure.{ending}", size="column", dpi=72)

for id in ("catoni", "kl", "pentina", "rothfuss", "cmi", "mi", "itmi"):
    bound = BOUNDS[id]
    assert bound.label and bound.citation and bound.conditions and isinstance(bound.caveat, str)
assert np.isclose(binary_kl(p=0.1, q=kl_inverse(p=0.1, c=0.2)), 0.2)


def own(x):
    assert np.all(x.c1 > 1) and np.all(x.c2 > 1) and np.all(x.chi_tasks <= x.chi_samples)
    assert np.allclose(x.kl_total, x.kl_env + x.n * x.kl_task)
    return x.train_loss / x.n, x.delta / x.m


add_bound(id="own", function=own, label="Mine")
found = table(Scenario(page="formulas", bounds=["own"], n=10, m=5, train_loss=0.1, delta=0.05))
assert np.isclose(found["own"][0], 0.12)

try:
    Scenario(n=0)
except InputError as error:
    assert isinstance(error, ValueError)
else:
    raise AssertionError("n = 0 was taken")

"""A small site, and readers of packed figures and of frames that do as the browser does."""

import base64
import json
import zlib

import numpy as np

from metabounds.core.site import pages, plan

LESSON = r"""# Small </script> lesson

## The problem
We bound $\hat e + \sqrt{\frac{K}{2n}}$, and <b>this</b> stays text.

## Curves
```figure
n: 20
m: 3
bounds: kl,catoni
sweep: n=1:30
points: 10
controls: m,show,bounds
```
The kl bound is {kl}.

{kl.formula}

### Question
What about m = 10?

### Answer
Ten samples give {kl @ m=10}.
```reveal
m: 10
```

## Bars
```figure
figure: parts
bounds: kl
controls: n,prior,caption
```
"""


def shrink(monkeypatch):
    """Few stops, so that a site builds in a second or two."""
    stops = {"n": (1, 20, 200), "m": (2, 100), "delta": (0.001, 0.05, 0.5)}
    monkeypatch.setattr(pages, "EXPLORER_STOPS", stops | {"c1": (1.1, 1.5, 5), "c2": (1.2, 2, 3)})
    monkeypatch.setattr(plan, "MOST_FIGURES", 12)


def parts_of(packed):
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def unpacked(packed):
    parts = parts_of(packed)

    def joined(value):
        if isinstance(value, dict):
            if "@" in value:
                return joined(parts[value["@"]])
            return {key: joined(item) for key, item in value.items()}
        return list(map(joined, value)) if isinstance(value, list) else value

    return joined(parts[-1])


def row_of(frames, table, values):
    """Return a table's row in encoded frames, with the sliders at these values."""
    stops = [frames["stops"][name] for name in table["over"]]
    place = tuple(each.index(values[name]) for name, each in zip(table["over"], stops, strict=True))
    counts = [len(each) for each in stops]
    if "values" in table:
        return table["values"][np.reshape(table["rows"], counts)[place]]
    precision = "float32" if "float32" in table else "float64"
    numbers = np.frombuffer(base64.b64decode(table[precision]), precision)
    return numbers.reshape(*counts, -1)[place].astype(float)


def curves_at(frames, values, key="y"):
    """Return each curve's y, or its x or label, in encoded frames at these sliders' values."""
    tables = {id: ({"x": frames["x"]} | curve).get(key) for id, curve in frames["curves"].items()}
    return {id: row_of(frames, table, values) for id, table in tables.items() if table}

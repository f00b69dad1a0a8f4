"""Seeded values for any parameter, from its declaration alone."""

import numpy as np

from core.ghosts import Ghosts
from core.parameters import LARGEST, Choice, Choices, Flag, Number, Numbers, Span, Text
from core.scenario import Scenario, parameters_of, salvage
from core.sweep import SweepParameter

TITLES = ("-x", "--title", "a=b&c;d|e", "unset", '$x$ <b>\\ "q" 5%', "=1+1", "漢字 😀", "#1, +2")


def number(rng, kind):
    low, high = kind.low, min(kind.high, LARGEST / 10)
    if getattr(kind, "open", False):
        low = max(np.nextafter(low, high), 1e-300) if low >= 0 else low
        high = np.nextafter(high, low)
    span = min(high - low, 1e6)
    usual = getattr(kind, "stops", ()) or [low + min(span, 1) * rng.random()]
    inside = low + span * rng.random() ** rng.choice([1, 8])
    value = rng.choice([low, high, inside, rng.choice(usual)], p=[0.15, 0.1, 0.3, 0.45])
    return round(value) if kind.whole else float(value)


def value(rng, kind, page, length):
    match kind:
        case Number():
            return number(rng, kind)
        case Numbers():
            return [number(rng, kind) for _ in range(min(length, kind.most))]
        case Choice():
            return str(rng.choice(list(kind.options)))
        case Choices():
            return [id for id in kind.options if rng.random() < 0.4]
        case Flag():
            return bool(rng.integers(2))
        case Span():
            low = rng.choice([0, -1, 10 ** rng.uniform(-6, 4)])
            return [float(low), float(low + 10 ** rng.uniform(-3, 4))]
        case Text():
            return str(rng.choice(TITLES))
        case Ghosts():
            return [{"n": int(rng.integers(1, 9))}, {}][: rng.integers(3)]
        case SweepParameter():
            name = str(rng.choice(Scenario(page=page).settings.swept))
            low, high = sorted(number(rng, parameters_of(page)[name]) for _ in "ab")
            return str(rng.choice([name, f"{name}={low!r}:{high!r}", f"{name}={high!r},{low!r}"]))
    return kind.plain(kind.default)


def scenario(page, seed, share=0.5):
    """That `share` of the page's parameters is drawn. Values that clash are left out."""
    rng = np.random.default_rng(seed)
    length = rng.integers(1, 5)
    values = {
        name: value(rng, kind, page, length)
        for name, kind in parameters_of(page).items()
        if name != "page" and (name in ("figure", "probs", "means") or rng.random() < share)
    }
    return salvage(Scenario(page=page), values)[0]

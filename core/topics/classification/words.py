"""What the page and the command say about a run's numbers."""

import math
from decimal import ROUND_CEILING, Decimal

from ...support.wording import DASH, counted, exact, listed, number
from .certificates import CERTIFICATES, HOLDOUT, META, UNSEEN
from .parameters import META_LEARNERS, METHODS
from .results import MeanWithMargin, Measured, Row

CHANCE = 0.9  # the error of a blind guess among ten digits


def fixed(value: float, decimals: int = 3) -> str:
    """Nothing below 1 is rounded up to it, since 1 is where a bound turns vacuous."""
    if math.isnan(value):
        return DASH
    text = f"{value:,.{decimals}f}"
    return number(value, decimals) if value < 1 <= round(value, decimals) else text


def at_most(certificate: float) -> str:
    """Rounded up, so that the digits claim no more than is proved."""
    if math.isnan(certificate):
        return DASH
    return str(Decimal(str(certificate)).quantize(Decimal("0.001"), ROUND_CEILING))


def with_margin(estimate: MeanWithMargin, percent: bool = False) -> str:
    """Mean ± margin. Errors are in percent, as in Table 4, and bounds are not, so cells say %."""
    decimals, scale, sign = (1, 100, "%") if percent else (3, 1, "")
    if math.isnan(estimate.mean):
        return DASH
    margin = "" if math.isnan(estimate.margin) else f" ± {scale * estimate.margin:,.{decimals}f}"
    return fixed(scale * estimate.mean, decimals) + margin + sign


def meta_bound_text(row: Row) -> str:
    value = row["meta_bound"].mean
    return number(value) + (" (vacuous)" if value >= 1 else "")


def intervals(measured: Measured) -> str:
    scenario = measured.scenario
    tasks = counted(scenario.test_tasks, "new task")
    if scenario.seeds > 1:
        return f"Means over {tasks}, with 95% intervals over {scenario.seeds} seeds."
    return (
        f"Means over {tasks}, with 95% intervals." if scenario.test_tasks > 1 else f"For {tasks}."
    )


def guarantee(measured: Measured) -> str:
    """Return what a test bound promises, and for which images."""
    return (
        "Each task's own test bound fails with probability at most δ = "
        f"{exact(measured.scenario.delta)}. It covers that one task, on the adaptation pool of "
        f"{counted(measured.pools.adaptation, 'image')} that its samples came from."
    )


def fresh_basis(measured: Measured) -> str:
    """Return the number of tasks behind each certificate, and its δ."""
    scenario = measured.scenario
    tasks, delta = counted(scenario.fresh_tasks, "fresh task"), exact(scenario.delta)
    means = f" Means over {scenario.seeds} seeds." * (scenario.seeds > 1)
    return f"Each certificate uses {tasks}, and fails with probability at most δ = {delta}.{means}"


def certified_rows(measured: Measured) -> list[Row]:
    """Return the rows that were scored on fresh tasks, and so have certificates."""
    return [row for row in measured.rows if row.trials[0].fresh]


def headline(measured: Measured) -> str:
    """Return the run's main guarantee in two sentences, with its δ and the images that it covers.

    It is that of the first meta-learner, since the best of several certificates would not hold
    with probability 1 − δ. It is for unseen images, unless the pools allow no such certificate.
    """
    rows, scenario = certified_rows(measured), measured.scenario
    row = next((row for row in rows if row.method in META_LEARNERS), rows[0])
    kind, images = UNSEEN, "on unseen images"
    if not row.has(UNSEEN.id):
        kind, images = HOLDOUT, f"on the test pool's {counted(measured.pools.test, 'image')} only"
    chance = f"with probability 1 − δ, where δ = {exact(scenario.delta)}"
    limit, error = at_most(row[kind.id].mean), fixed(row[kind.error].mean)
    basis = f"This holds {chance}, and the measured error is {error}."
    if scenario.seeds > 1:
        basis = (
            f"This is the mean of {len(row.trials)} seeds' certificates, each of which holds "
            f"{chance}, and the measured error is {error}."
        )
    where = f" at {scenario.sweep.name} = {row.swept:,}" if scenario.sweep else ""
    return (
        f"{METHODS[row.method]}{where}: after {counted(scenario.test_m, 'sample')} of a new task, "
        f"the error {images}, averaged over such tasks, is at most {limit}. {basis}"
    )


def what_is_covered(measured: Measured) -> list[str]:
    """Return a paragraph on the certificate for unseen images, and one on the others' pools."""
    pools = measured.pools
    image = "MNIST image" if pools.is_shipped else "image"
    adaptation = f"the adaptation pool's {counted(pools.adaptation, image)}"
    unseen = (
        "The unseen-image certificate covers new images that are drawn like the test pool's, with "
        "the same mix of classes. It assumes that the pool's images are independent draws, and "
        f"that a new task learns from {adaptation}."
    )
    if pools.has_copies:
        unseen = (
            "There is no certificate for unseen images, because an image occurs in two pools, or "
            "twice in the test pool. Remove the copies to get one."
        )
    others = f"The hold-out certificate covers only the test pool's {counted(pools.test, image)}."
    if any(row.has(META.id) for row in measured.rows):
        others += (
            f" The meta certificate uses training samples alone, and covers only {adaptation}."
        )
    return [unseen, others]


def why_no_meta(measured: Measured) -> list[str]:
    if any(row.has(META.id) for row in measured.rows):
        return []
    return ["An ordinary network has no KL value, and so no meta certificate."]


def why_vacuous(measured: Measured) -> list[str]:
    """One line, if a meta bound is vacuous."""
    for row in measured.rows:
        if (meta := row.trials[0].meta) and row["meta_bound"].mean >= 1:
            price = f"{meta.inputs.kl_env[0]:,.0f}"
            return [
                f"The meta bound is vacuous: its tasks chose the prior, at K = {price} nats. "
                "Fresh tasks come later, so their K is 0."
            ]
    return []


def certificate_warnings(measured: Measured) -> list[str]:
    notes = []
    weak = [row for row in measured.rows if all(not row[x.id].mean < CHANCE for x in CERTIFICATES)]
    if weak := [row for row in weak if row.has(HOLDOUT.id)]:
        notes.append(
            f"No certificate is better than a blind guess (0.9): {_named(measured, weak)}."
        )
    if above := [row for row in measured.rows if row["test_error"].mean > row[HOLDOUT.id].mean]:
        notes.append(
            f"The test error is above the hold-out certificate: {_named(measured, above)}. It is a "
            f"mean over {counted(measured.scenario.test_tasks, 'task')}, and the certificate "
            "bounds the mean over all tasks."
        )
    return notes


def warnings(measured: Measured) -> list[str]:
    """About objectives that do not apply, and test bounds that say nothing."""
    rows = measured.rows
    unmet = [row for row in rows if not row.applies]
    vacuous = [row for row in rows if row["test_bound"].mean >= 1]
    weak = [row for row in rows if CHANCE <= row["test_bound"].mean < 1]
    findings = (
        (unmet, "Not trained, since the objective needs n and m of 2 or more"),
        (vacuous, "The test bound is vacuous"),
        (weak, "The test bound is no better than a blind guess (0.9)"),
    )
    return [f"{text}: {_named(measured, found)}." for found, text in findings if found]


def unfair_baseline(measured: Measured) -> list[str]:
    methods = {row.method for row in measured.rows}
    return [
        f"{METHODS['scratch']} aims at a low bound, not a low error, and so fits its samples "
        f"poorly. For the error without meta-learning, add the method {METHODS['plain']}."
    ] * ("scratch" in methods and "plain" not in methods)


def command_notices(measured: Measured) -> list[str]:
    """Return what `metabounds classify` says beside its table, with the main guarantee first."""
    notices = []
    if certified_rows(measured):
        notices += [headline(measured), *what_is_covered(measured), fresh_basis(measured)]
        notices += [*why_no_meta(measured), *certificate_warnings(measured)]
    if any(row.has("test_bound") for row in measured.rows):
        notices.append(guarantee(measured))
    notices += [f"{intervals(measured)} Each _ci is half an interval's width.", *warnings(measured)]
    if (finished := len(measured.rows[-1].trials)) < measured.scenario.seeds:
        notices.append(f"The last row has only the first {finished} of those seeds.")
    notices += unfair_baseline(measured)
    if vacuous := [row for row in measured.rows if row["meta_bound"].mean >= 1]:
        notices.append(f"The meta bound is vacuous (1 or more): {_named(measured, vacuous)}.")
    return notices + (why_vacuous(measured) if certified_rows(measured) else [])


def _named(measured: Measured, rows: list[Row]) -> str:
    """These rows' methods, with the swept values unless all of a method's rows are meant."""
    names = []
    for method in dict.fromkeys(row.method for row in rows):
        values = [f"{row.swept}" for row in rows if row.method == method]
        sweep, count = measured.scenario.sweep, sum(row.method == method for row in measured.rows)
        where = f" at {sweep.name} = {', '.join(values)}" if sweep and len(values) < count else ""
        names.append(METHODS[method] + where)
    return listed(names)

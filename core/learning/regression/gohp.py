"""Guan & Lu's Algorithm 2, GOHP: learn priors from n tasks, and a new task from those priors.

A *particle* φ is one Gaussian prior over a network's weights (see `network`). Meta-training moves
the particles by Stein variational gradient descent (SVGD) towards the density that minimises the
paper's bound, whose logarithm is λ ln 𝒫(φ) + Σ w ln Z plus a constant. Here 𝒫 is the hyper-prior, λ
is its weight, and the sum is over the tasks. Z = E exp(−γ·ê) says how well networks drawn from φ
fit a task, where ê is their mean negative log-likelihood on its m samples. The method PACOH differs
only in the numbers w and γ.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...bounds.pac_bayes import gibbs_weight, pacoh_weight
from ...support.arrays import Floats, Integers
from ..optimisers import Adam, Array, svgd_direction
from ..progress import require_finite
from .network import Network, deviations, hyper_prior_score
from .tasks import MOST_TASK_ROWS, RegressionSetting, Stream

LAST_SHARE_OF_RATE = 0.1  # The learning rate falls geometrically to this share of its first value.
_PAIRS = 2  # Each prior gives this many pairs of opposite anchors.
FITS_PER_PRIOR = 2 * _PAIRS
# Adam's first step on a new task has this tuned size, in units of the prior's standard deviations.
_FIT_LEARNING_RATE = 0.05
_ROWS_AT_ONCE = 256


def weighting(method: str, n: int, m: Integers, c1: float) -> tuple[Floats, Floats]:
    """Return each task's w and γ, where `m` holds the tasks' sizes.

    GOHP has γ = m and a w that depends on its bound's constant `c1`. PACOH has γ = √m.
    """
    if method == "pacoh":
        return pacoh_weight(n, m), np.sqrt(m)
    return gibbs_weight(m, c1), m.astype(float)


def log_z(
    network: Network,
    particles: Array,
    offsets: Array,
    x: Array,
    y: Array,
    sizes: Integers,
    w: Array,
    gamma: Array,
) -> tuple[Array, Array]:
    """Return ln Z by particle and task, and the gradient of Σ w ln Z in the particles.

    Z is estimated as a mean over sampled networks, whose weights are a particle's mean plus its
    `offsets`. The tasks' rows follow each other in `x` and `y`, and `sizes` says how many each has.
    """
    each_row, gradient = network.log_likelihood(particles[:, :1] + offsets, x, y)
    per_row = gamma / sizes.astype(gamma.dtype)
    exponents = per_row * np.add.reduceat(each_row, np.cumsum(sizes) - sizes, axis=-1)
    top = exponents.max(axis=1, keepdims=True)
    # The floor keeps float32 clear of subnormal numbers, which are very slow.
    terms = np.exp(np.maximum(exponents - top, -30))
    total = terms.sum(axis=1, keepdims=True)
    slopes = gradient(np.repeat(w * per_row * terms / total, sizes, axis=-1))
    # A weight's derivative is 1 in its prior's mean, and half its offset in the log-variance.
    of_particles = np.stack([slopes.sum(axis=1), (slopes * offsets).sum(axis=1) / 2], axis=1)
    return (top + np.log(total / offsets.shape[1]))[:, 0], of_particles


def meta_train(
    method: str,
    network: Network,
    particles: Array,
    tasks: Sequence[tuple[Array, Array]],
    setting: RegressionSetting,
    seed: int,
) -> Iterator[float]:
    """Move the `particles` in place by SVGD with Adam, on a random batch of tasks at each step.

    Yield each step's mean of −ln Z / γ, which is a loss per sample. Each task is a pair of
    standardised x and y.
    """
    random = Stream.META_TRAINING.of(seed)
    n, batch = len(tasks), min(setting.tasks_per_step, len(tasks))
    sizes = np.minimum([len(y) for _, y in tasks], MOST_TASK_ROWS)
    w, gamma = np.array(weighting(method, n, sizes, setting.c1), np.float32)
    flat = particles.reshape(len(particles), -1)
    optimiser = Adam([flat], setting.learning_rate)
    for step in range(setting.steps):
        chosen = random.choice(n, batch, replace=False)
        rows = zip(*(_some_rows(random, *tasks[index]) for index in chosen), strict=True)
        x, y = map(np.concatenate, rows)
        offsets = deviations(random, particles, setting.weight_draws)
        values, scores = log_z(
            network, particles, offsets, x, y, sizes[chosen], w[chosen] * (n / batch), gamma[chosen]
        )
        scores += setting.hyper_prior_weight * hyper_prior_score(particles)
        loss = -float(np.mean(values / gamma[chosen]))
        # Adam squares the scores, and would silently stop moving if that overflowed.
        require_finite(loss + float(np.square(scores).max()), step + 1)
        decay = LAST_SHARE_OF_RATE ** (step / setting.steps)
        optimiser.learning_rate = setting.learning_rate * decay
        optimiser.step([-svgd_direction(flat, scores.reshape(flat.shape))])
        yield loss


def _some_rows(random: np.random.Generator, x: Array, y: Array) -> tuple[Array, Array]:
    """Return a task's rows, or a random `MOST_TASK_ROWS` of them if it has more."""
    if len(y) <= MOST_TASK_ROWS:
        return x, y
    chosen = random.choice(len(y), MOST_TASK_ROWS, replace=False)
    return x[chosen], y[chosen]


def anchors_of(random: np.random.Generator, particles: Array) -> Array:
    """Return the *anchors*: draws of weights from each prior, where the fits to a task start.

    They come in opposite pairs, so that their mean is exactly the prior's.
    """
    offsets = deviations(random, particles, _PAIRS)
    return np.asarray(particles[:, :1] + np.concatenate([offsets, -offsets], axis=1))


def fit_loss(
    network: Network, anchors: Array, sd: Array, moves: Array, x: Array, y: Array, weight: float
) -> tuple[float, Array]:
    """Return the loss that `adapt` minimises, and its gradient in `moves`.

    The loss is weight·‖moves‖²/2 − ln p(y | x, anchors + sd·moves). `moves` is each network's
    offset from its anchor, in units of the prior's standard deviations `sd`.
    """
    each_row, gradient = network.log_likelihood(anchors + sd * moves, x, y)
    loss = weight * float(np.vdot(moves, moves)) / 2 - float(each_row.sum())
    return loss, weight * moves - sd * gradient(1.0)


def adapt(
    network: Network,
    particles: Array,
    anchors: Array,
    x: Array,
    y: Array,
    setting: RegressionSetting,
) -> Iterator[Array]:
    """Fit an ensemble to one new task, and yield its weights at the start and after each step.

    Each network is a maximum a posteriori fit, under its prior moved to centre on its anchor. Far
    from the samples, the fits stay as different as their anchors, which gives the uncertainty of a
    prediction.
    """
    sd, moves = np.exp(particles[:, 1:] / 2), np.zeros_like(anchors)
    optimiser = Adam([moves], _FIT_LEARNING_RATE)
    yield anchors
    for step in range(setting.fit_steps):
        loss, gradient = fit_loss(network, anchors, sd, moves, x, y, setting.fit_prior_weight)
        require_finite(loss, step + 1)
        optimiser.learning_rate = _FIT_LEARNING_RATE * (1 - step / setting.fit_steps)
        optimiser.step([gradient])
        yield anchors + sd * moves


def predictive(network: Network, ensemble: Array, x: Array) -> tuple[Array, Array]:
    """Return the mean and the standard deviation of y at x, under the mixture of the networks.

    The standard deviation includes both the networks' disagreement and their noise levels.
    """
    ensemble = ensemble.reshape(-1, network.size)
    pieces = np.split(x, range(_ROWS_AT_ONCE, len(x), _ROWS_AT_ONCE))
    values = (network.predict(ensemble, piece).astype(np.float64) for piece in pieces)
    mean, variance = np.hstack([(piece.mean(axis=0), piece.var(axis=0)) for piece in values])
    return mean, np.sqrt(variance + np.exp(2 * ensemble[:, -1], dtype=np.float64).mean())

"""Guan & Lu's Algorithm 2: SVGD on ln Q*(φ) = λ ln P(φ) + w Σ ln Z(S_i, P_φ) + a constant."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...bounds.pac_bayes import gibbs_weight, pacoh_weight
from ...support.arrays import Floats, Integers
from ..adam import Adam, Array
from ..progress import require_finite
from ..svgd import svgd_direction
from .network import Network
from .priors import deviations, hyper_prior_score
from .setting import MOST_TASK_ROWS, RegressionSetting
from .tasks import Stream

LAST_SHARE_OF_RATE = 0.1  # the learning rate falls geometrically to this share of its first value


def weighting(method: str, n: int, m: Integers, c1: float) -> tuple[Floats, Floats]:
    """Each task's w, and the γ of its Z = E exp(−γ·ê), for tasks of m samples."""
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
    """ln Z by particle and task, and the gradient of Σ w ln Z with respect to the particles.

    Z is a mean over the draws `offsets`. The tasks' rows follow each other in x and y.
    """
    each_row, gradient = network.log_likelihood(particles[:, :1] + offsets, x, y)
    per_row = gamma / sizes.astype(gamma.dtype)
    exponents = per_row * np.add.reduceat(each_row, np.cumsum(sizes) - sizes, axis=-1)
    top = exponents.max(axis=1, keepdims=True)
    # The floor keeps float32 clear of subnormal numbers, which are very slow.
    terms = np.exp(np.maximum(exponents - top, -30))
    total = terms.sum(axis=1, keepdims=True)
    slopes = gradient(np.repeat(w * per_row * terms / total, sizes, axis=-1))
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
    """Moves `particles` in place. Yields each step's mean of −ln Z / γ, a loss per sample."""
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
    if len(y) <= MOST_TASK_ROWS:
        return x, y
    chosen = random.choice(len(y), MOST_TASK_ROWS, replace=False)
    return x[chosen], y[chosen]

import numpy as np
import pytest

from metabounds.core.learning.optimisers import svgd_direction


def test_two_particles_by_hand():
    # One distance, 2, so h = 4 / ln 3 and the kernel between the two is 1/3.
    direction = svgd_direction(np.array([[0.0], [2.0]]), np.array([[3.0], [6.0]]))
    push = np.log(3) / 3
    assert direction[:, 0] == pytest.approx([(3 + 6 / 3 - push) / 2, (6 + 3 / 3 + push) / 2])


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_coincident_particles_climb_their_score(count, dtype):
    particles = np.tile(np.array([0.1, 1e3, -7], dtype), (count, 1))
    scores = np.tile(np.array([1, -2, 0.5], dtype), (count, 1))
    direction = svgd_direction(particles, scores)
    assert direction.dtype == dtype
    assert direction == pytest.approx(scores)


def test_particles_settle_on_a_gaussian():
    mean, spread = np.array([1.0, -2.0]), np.array([0.5, 1.0])
    particles = np.random.default_rng(0).normal(size=(60, 2))
    for _ in range(500):
        particles += 0.5 * svgd_direction(particles, (mean - particles) / spread**2)
    assert particles.mean(axis=0) == pytest.approx(mean, abs=0.02)
    assert particles.std(axis=0) == pytest.approx(spread, rel=0.1)

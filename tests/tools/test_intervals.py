"""A 95% interval holds the truth in 95% of simulated experiments, wherever it is shown."""

import numpy as np
import pytest

import minirl
from minirl.testing.trials import damage
from minirl.tools._intervals import interval

SEEDS = [3, 5, 10]
# Scores with mean 0 and standard deviation 1, and the least coverage that each is allowed.
SHAPES = {
    "normal": (lambda rng, size: rng.normal(size=size), 0.935),
    "skewed": (lambda rng, size: (rng.gamma(4, size=size) - 4) / 2, 0.92),
    "very skewed": (lambda rng, size: rng.exponential(size=size) - 1, 0.87),
}
pytestmark = [pytest.mark.parametrize("n", SEEDS), pytest.mark.parametrize("shape", SHAPES)]


def noise(shape, *size):
    return SHAPES[shape][0](np.random.default_rng(0), size)


def check(low, high, truth, shape):
    assert SHAPES[shape][1] < np.mean((low <= truth) & (truth <= high)) < 0.985


def test_a_mean(shape, n):
    check(*interval(100 + 20 * noise(shape, n, 20_000))[1:], 100, shape)


@pytest.mark.parametrize(("spread", "more"), [(1, 0), (5, 0), (1, 4), (0, 0)])
def test_a_difference(shape, n, spread, more):
    a, b = noise(shape, 2, n + more, 20_000)
    check(*interval(7 + a[:n], minus=spread * b)[1:], 7, shape)


@pytest.mark.parametrize(("mean", "spread"), [(200, 30), (110, 30), (20, 3)])
def test_the_damage(shape, n, mean, spread):
    """It holds the true share just when a difference's interval holds zero: quicker to count."""
    a, b = noise(shape, 2, n, 20_000)
    right, wrong, share = 200 + 30 * a, mean + spread * b, (200 - mean) / 180
    _, low, high = interval(wrong - 20, minus=(1 - share) * (right - 20))
    check(low, high, 0, shape)
    held = (low <= 0) & (0 <= high)
    for i in [*np.flatnonzero(held)[:20], *np.flatnonzero(~held)[:20]]:
        found = damage(right[:, i], wrong[:, i], 20, "")
        assert (found.low <= share <= found.high) == held[i] or found.high == np.inf


def test_the_band_that_is_drawn(shape, n, tmp_path):
    scores = noise(shape, n, 300)
    runs = [{"timesteps": range(300), "episode_return": row} for row in scores]
    (band,) = minirl.plot(runs, path=tmp_path / "band.svg").axes[0].collections
    x, y = band.get_paths()[0].vertices.T
    ends = [(y[x == step].min(), y[x == step].max()) for step in range(300)]
    np.testing.assert_allclose(np.transpose(ends), interval(scores)[1:])

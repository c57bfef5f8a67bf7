"""What the guides show being learned is learned on other seeds too, with the default settings."""

import pytest

import minirl
from minirl import PPO
from nbs._site import notebooks

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("seed", [3, 4])]  # the guides use 0, 1, 2


def from_the_guide(name):
    """What the own-env guide defines under `name`."""
    names, cells = {}, notebooks.read(notebooks.NBS / "guides/own-env.ipynb").cells
    for cell in cells:
        if cell.is_code and cell.text.startswith(("import ", f"class {name}(", f"def {name}(")):
            exec(cell.text, names)
    return names[name]


def score(env, steps, **settings):
    with PPO(env, **settings) as agent:
        agent.learn(steps, progress_bar=False)
        return minirl.evaluate(agent, episodes=100, deterministic=False, seed=0).mean


def test_taxi_with_masks(seed):
    assert score("Taxi-v4", 50_000, action_masks=True, seed=seed) > -100  # no delivery: -200


def test_minigrid_from_its_grid(seed):
    assert score(from_the_guide("grid_world"), 12_000, seed=seed) > 0.9


def test_mixed_dict_actions(seed):
    with PPO(from_the_guide("Gardener"), seed=seed) as agent:
        agent.learn(60_000, progress_bar=False)
        assert minirl.evaluate(agent, seed=0).mean > 17.5  # of 20, so every part was learned

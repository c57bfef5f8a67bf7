"""The code that a chapter shows is the code that trains: an edit to it changes a default run."""

import inspect
from importlib import import_module

import pytest
import torch
from gymnasium.spaces import Dict, Discrete, MultiBinary, MultiDiscrete

import minirl
import minirl.tools
from minirl import PPO, distributions
from minirl.distributions import make_distribution, mask_logits
from minirl.spaces import layout, n_params, tree_leaves
from minirl.testing import in_process

CARTPOLE, PENDULUM = {"env": "CartPole-v1"}, {"env": "Pendulum-v1"}
# The definition, the text that a reader changes, what they write, and the run.
EDITS = [
    ("distributions.Categorical", "torch.log(u))).argmax", "torch.log(u))).argmin", CARTPOLE),
    ("distributions.Gaussian", "self.std * noise", "0.5 * self.std * noise", PENDULUM),
    ("distributions.Gaussian", "self.std * noise", "0.5 * noise", PENDULUM | {"squash": True}),
    ("policy.act", ".sample()", ".mode()", CARTPOLE),
    ("models.NormReLU", ".relu()", ".tanh()", CARTPOLE),
    ("memory.LSTM", "return out,", "return 2 * out,", CARTPOLE | {"memory": "lstm"}),
    ("advantages.gae", "gamma * gae_lambda", "gamma", CARTPOLE),
    ("ppo.clipped_objective", "torch.minimum", "torch.maximum", CARTPOLE),
    ("agent.Learner", "F.mse_loss", "F.l1_loss", CARTPOLE | {"algorithm": minirl.A2C}),
]


def edited(name, old, new):
    """What a reader has after changing an exported cell and running it."""
    home, _, name = name.partition(".")
    names = dict(vars(import_module(f"minirl.{home}")), __name__="__main__")
    source = inspect.getsource(names[name])
    assert source.count(old) == 1
    exec(source.replace(old, new), names)
    return names[name]


def weights(algorithm=PPO, **settings):
    agent = algorithm(seed=0, **settings).learn(1, progress_bar=False)
    return torch.cat([p.detach().flatten() for p in agent.parameters])


@pytest.mark.filterwarnings("error::minirl.errors.ReplayWarning")  # acting and learning both see it
@pytest.mark.parametrize("name, old, new, run", EDITS, ids=[edit[0] for edit in EDITS])
def test_an_edit_changes_default_training_and_is_undone(name, old, new, run):
    before = weights(**run)
    with minirl.using(edited(name, old, old)):
        assert torch.equal(weights(**run), before)
    with minirl.using(edited(name, old, new)):
        assert not torch.allclose(weights(**run), before, atol=1e-4)
    assert torch.equal(weights(**run), before)


def test_blocks_nest_and_an_error_undoes_them():
    library = distributions.Gaussian
    outer, inner = (edited(*EDITS[1][:3]) for _ in range(2))
    with pytest.raises(KeyError), minirl.using(outer):
        with minirl.using(inner):
            assert distributions.SquashedGaussian.__bases__ == (inner,)
        assert distributions.Gaussian is outer
        raise KeyError
    assert distributions.SquashedGaussian.__bases__ == (library,) == (distributions.Gaussian,)


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_checkpoint_remembers_the_names_of_the_edits(tmp_path):
    mine = edited("models.NormReLU", ".relu()", ".tanh()")
    with minirl.using(mine):
        agent = PPO(**CARTPOLE)
    agent.save(tmp_path / "a.pt")
    with pytest.raises(minirl.tools.CheckpointError, match=r"using\(NormReLU\)"):
        minirl.load(tmp_path / "a.pt")
    plain = minirl.load(tmp_path / "a.pt", library_code=True)
    assert plain.predict_value([1] * 4) != agent.predict_value([1] * 4)
    with minirl.using(mine):
        assert minirl.load(tmp_path / "a.pt").predict_value([1] * 4) == agent.predict_value([1] * 4)


def test_workers_would_not_see_an_edit_so_they_are_refused():
    agent = in_process(PPO("CartPole-v1", workers=1))
    with minirl.using(edited(*EDITS[0][:3])), pytest.raises(ValueError, match="reach workers"):
        agent.learn(1)


@pytest.mark.parametrize("draw", [0.0, 1 - 2**-24])
@pytest.mark.parametrize("logit", [0.0, -2e9, -torch.inf])
@pytest.mark.parametrize(
    "space", [Discrete(3), MultiDiscrete([3, 3]), Dict(a=Discrete(3), b=MultiDiscrete([3]))]
)
@pytest.mark.parametrize("forced", range(3))
def test_no_draw_picks_a_masked_action(monkeypatch, draw, logit, space, forced):
    allowed = (torch.arange(n_params(space)) % 3 == forced)[None]
    noise = torch.where(torch.arange(3) == forced, draw, 1 - 2**-24 - draw)
    monkeypatch.setattr(torch, "rand", lambda shape, **_: noise.expand(shape).clone())
    params = mask_logits(torch.where(allowed, logit, 5.0), allowed)
    dist = make_distribution(layout(space), params)
    assert all((x == forced).all() for x in tree_leaves((dist.sample(), dist.mode())))
    assert dist.log_prob(dist.sample()) == 0


@pytest.mark.parametrize("draw", [0.0, 1 - 2**-24])
def test_no_draw_flips_a_certain_bit(monkeypatch, draw):
    monkeypatch.setattr(torch, "rand", lambda shape, **_: torch.full(shape, draw))
    dist = make_distribution(MultiBinary(3), torch.tensor([[-1e9, -50, 50]]))
    assert dist.sample().tolist() == [[0, 0, 1]]

"""The doctor finds bugs planted in models, and none in models that are sound."""

from copy import deepcopy

import gymnasium as gym
import pytest
import torch
import torch.nn.functional as F
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple
from torch import nn

from minirl import PPO, doctor, n_params
from minirl.envs._checks import Spaces
from minirl.memory import swap_layout
from minirl.testing import run_on_sim
from minirl.testing._doctor import examination

CHOICE = Spaces(Box(-1, 1, (4,)), Discrete(3))
TORQUE = Spaces(Box(-1, 1, (4,)), Box(-1, 1, (2,)))


class Net(nn.Module):
    """A sound model whose output layer starts at zero. Each hook can be replaced."""

    def __init__(self, observation_space, action_space):
        super().__init__()
        self.body, self.head = nn.Linear(4, 8), nn.Linear(8, n_params(action_space) + 1)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)
        for name, part in self.extra().items():
            setattr(self, name, part)

    def forward(self, obs, state):
        x, state = self.core(self.mix(self.body(obs).tanh()), state)
        out = self.gain * self.head(x)
        return self.params(out[..., :-1]), self.value(out[..., -1:]), state

    gain = 1.0

    def extra(self):
        return {}

    def mix(self, x):
        return x

    def core(self, x, state):
        return x, state

    def params(self, x):
        return x

    def value(self, x):
        return x.squeeze(-1)


class Memory(Net):
    def extra(self):
        return {"rnn": nn.GRU(8, 8, 2)}

    def initial_state(self, batch_size):
        return (torch.zeros(batch_size, 2, 8),)

    def core(self, x, state):
        x, h = self.rnn(x, swap_layout(state[0]))
        return x, (swap_layout(h),)


def net(base=Net, parts=None, **changes):
    extra = {"extra": lambda self: parts()} if parts else {}
    return type("Changed", (base,), changes | extra)


def reshaped(self, x, state):
    x, h = self.rnn(x, state[0].reshape(2, -1, 8))
    return x, (h.reshape(-1, 2, 8),)


def on_self(self, x, state):
    h = vars(self).get("h")
    x, h = self.rnn(x, h if h is not None and h.shape[1] == x.shape[1] else None)
    self.h = h.detach()
    return x, state


def in_place(self, x, state):
    x, (h,) = Memory.core(self, x, (state[0].clone(),))
    return x, (state[0].copy_(h),)


def stepped(between=lambda state: state):
    def core(self, x, state):
        outs = []
        for row in x:
            out, state = Memory.core(self, row[None], between(state))
            outs.append(out)
        return torch.cat(outs), state

    return core


def attention(causal):
    def core(self, x, state):
        seq = torch.cat([state[0], x.transpose(0, 1)], 1)  # [B, 3 + T, 8]
        age = torch.arange(3, seq.shape[1])[:, None] - torch.arange(seq.shape[1])
        hidden = (age > 3) | ((age < 0) & causal)
        out = self.attend(seq[:, 3:], seq, seq, attn_mask=hidden)[0]
        return out.transpose(0, 1), (seq[:, -3:],)

    return net(
        parts=lambda: {"attend": nn.MultiheadAttention(8, 2, batch_first=True)},
        initial_state=lambda self, n: (torch.zeros(n, 3, 8),),
        core=core,
    )


def zeros(*sizes):
    layer = nn.Linear(*sizes)
    nn.init.zeros_(layer.weight)
    return layer


FAULTS = {
    "broadcasting: value as a column": net(value=lambda s, x: x),
    "broadcasting: bare squeeze": net(value=lambda s, x: x.squeeze()),
    ": raises": net(mix=lambda s, x: 1 / 0),
    ": raises when built": net(parts=lambda: 1 / 0),
    "broadcasting: a number too few": net(params=lambda s, x: x[..., 1:]),
    "dtypes: float64": net(mix=lambda s, x: x.double()),
    "dropout: layer": net(parts=lambda: {"drop": nn.Dropout(0.1)}, mix=lambda s, x: s.drop(x)),
    "dropout: always on": net(mix=lambda s, x: F.dropout(x, 0.1)),
    "dropout: between layers": net(Memory, lambda: {"rnn": nn.GRU(8, 8, 2, dropout=0.1)}),
    "batch-norm: layer": net(
        parts=lambda: {"norm": nn.BatchNorm1d(8)},
        mix=lambda s, x: s.norm(x.flatten(0, 1)).view_as(x),
    ),
    "batch-norm: by hand": net(mix=lambda s, x: x - 0.1 * x.mean(1, keepdim=True)),
    "train-mode: branch": net(mix=lambda s, x: x * (0.9 if s.training else 1)),
    "shuffled-time: axes reshaped": net(mix=lambda s, x: x.transpose(0, 1).reshape(x.shape)),
    "padding: mean over time": net(mix=lambda s, x: x + 0.1 * x.mean(0)),
    "padding: no causal mask": attention(causal=False),
    "state-layout: reshaped": net(Memory, core=reshaped),
    "state-layout: layers first": net(Memory, initial_state=lambda s, n: (torch.zeros(2, n, 8),)),
    "dropped-state: ignored": net(
        Memory, core=lambda s, x, h: Memory.core(s, x, s.initial_state(x.shape[1]))
    ),
    "dropped-state: not returned": net(Memory, core=lambda s, x, h: (Memory.core(s, x, h)[0], h)),
    "dropped-state: none declared": net(
        Net, lambda: {"f": nn.GRU(8, 8)}, mix=lambda s, x: s.f(x)[0]
    ),
    "state-replay: on self": net(Memory, core=on_self),
    "state-replay: in place": net(Memory, core=in_place),
    "state-replay: random start": net(Memory, initial_state=lambda s, n: (torch.randn(n, 2, 8),)),
    "state-replay: position": net(Memory, mix=lambda s, x: x + torch.arange(len(x))[:, None, None]),
    "state-replay: detached": net(Memory, core=stepped(lambda h: (h[0].detach(),))),
    "final-state: of the first step": net(
        Memory, core=lambda s, x, h: (Memory.core(s, x, h)[0], Memory.core(s, x[:1], h)[1])
    ),
    "value-clipping: value detached": net(value=lambda s, x: x[..., 0].detach()),
    "value-clipping: value through a ReLU": net(value=lambda s, x: x.relu().squeeze(-1)),
    "value-clipping: body detached": net(mix=lambda s, x: x.detach()),
    "value-clipping: rounded": net(mix=lambda s, x: (4 * x).round()),
    "value-clipping: unused layer": net(parts=lambda: {"spare": nn.Linear(2, 2)}),
    "forgotten-cpu: layers in a list": net(
        parts=lambda: {"more": [nn.Linear(8, 8)]}, mix=lambda s, x: s.more[0](x)
    ),
    "non-finite: output": net(mix=lambda s, x: x.log()),
    "non-finite: gradient": net(mix=lambda s, x: torch.where(x > 0, x.sqrt(), x)),
    "observation-aliasing: saturated": net(mix=lambda s, x: (x + 50).tanh()),
    "entropy: softmax": net(params=lambda s, x: x.softmax(-1)),
    "entropy: tanh": net(params=lambda s, x: x.tanh()),
    "entropy: sigmoid": net(params=lambda s, x: x.sigmoid()),
    "dtypes: divided by 255": net(forward=lambda s, obs, h: Net.forward(s, obs / 255, h)),
    "value-clipping: a norm over the value": net(value=lambda s, x: F.layer_norm(x, [1])[..., 0]),
    "seeding: all zeros": net(
        parts=lambda: {"body": zeros(4, 8), "f": zeros(8, 8)}, mix=lambda s, x: s.f(x)
    ),
}


def gaussian(log_std, clamp=None):
    def params(self, x):
        spread = self.log_std.clamp(max=clamp) if clamp is not None else self.log_std
        return torch.cat([x[..., :2] + x[..., 2:], spread.expand_as(x[..., 2:])], -1)

    return net(parts=lambda: {"log_std": log_std()}, params=params)


GAUSSIAN_FAULTS = {
    "log-std: before the means": net(
        parts=lambda: {"log_std": nn.Parameter(torch.zeros(2))},
        params=lambda s, x: torch.cat([s.log_std + 0 * x[..., :2], x[..., 2:]], -1),
    ),
    "value-clipping: one mean": net(params=lambda s, x: x * torch.tensor([1, 0, 1, 1])),
    "log-std: a std": net(params=lambda s, x: torch.cat([x[..., :2], F.softplus(x[..., 2:])], -1)),
    "action-scaling: no negative mean": net(
        params=lambda s, x: torch.cat([x[..., :2].sigmoid(), x[..., 2:]], -1)
    ),
    "log-std: out of range": gaussian(lambda: nn.Parameter(torch.full((2,), -20.0))),
    "log-std: behind a clamp": gaussian(lambda: nn.Parameter(torch.ones(2)), clamp=0),
    "forgotten-cpu: not a parameter": gaussian(lambda: torch.zeros(2, requires_grad=True)),
}


def examine(env, model=None, **settings):
    return doctor(env, model, simulate_gpu=False, **settings)


@pytest.mark.parametrize("name", FAULTS | GAUSSIAN_FAULTS)
def test_a_planted_fault_is_found_under_its_page_and_no_other(name):
    env = TORQUE if name in GAUSSIAN_FAULTS else CHOICE
    report = examine(env, (FAULTS | GAUSSIAN_FAULTS)[name])
    assert {fault.pitfall for fault in report.faults} == {name.partition(":")[0]}, report


@pytest.mark.parametrize(
    "name", ["batch-norm: by hand", "padding: mean over time", "dropout: layer"]
)
@pytest.mark.parametrize("gain", [1e-6, 1e4])
def test_a_leak_shows_at_any_gain_and_with_constant_observations(name, gain, monkeypatch):
    monkeypatch.setattr(examination, "WALK", (130, 600))

    def constant():
        env = gym.make("CartPole-v1", max_episode_steps=5)
        return gym.wrappers.TransformObservation(env, lambda x: 0 * x, None)

    report = examine(constant if gain > 1 else CHOICE, net(FAULTS[name], gain=gain))
    in_the_model = [fault.pitfall for fault in report.faults if fault.check != "use of actions"]
    assert in_the_model == [name.partition(":")[0]], report


@pytest.mark.parametrize("bounds", [(5, float("inf")), (float("-inf"), -5)])
def test_a_leak_shows_where_the_observations_have_one_bound(bounds):
    report = examine(Spaces(Box(*bounds, (4,)), Discrete(3)), net(FAULTS["batch-norm: by hand"]))
    assert [fault.pitfall for fault in report.faults] == ["batch-norm"], report


SOUND = {
    "feed-forward": (CHOICE, Net, {}),
    "recurrent": (CHOICE, Memory, {}),
    "tiny gain": (CHOICE, net(Memory, gain=1e-6), {}),
    "huge gain": (CHOICE, net(Memory, gain=1e4), {}),
    "a loop over steps": (CHOICE, net(Memory, core=stepped()), {}),
    "causal attention": (CHOICE, attention(causal=True), {}),
    "layer norm": (CHOICE, net(mix=lambda s, x: F.layer_norm(x, [8])), {}),
    "lazy": (CHOICE, net(parts=lambda: {"f": nn.LazyLinear(8)}, mix=lambda s, x: s.f(x)), {}),
    "frozen body": (CHOICE, net(parts=lambda: {"body": nn.Linear(4, 8).requires_grad_(False)}), {}),
    "no critic": (CHOICE, net(value=lambda s, x: None), {"use_critic": False}),
    "an unused critic": (CHOICE, Net, {"use_critic": False}),
    "a ReLU before the head": (CHOICE, net(mix=lambda s, x: x.relu()), {}),
    "a value that starts positive": (CHOICE, net(value=lambda s, x: x[..., 0] + 100), {}),
    "one action": (Spaces(CHOICE[0], Discrete(1)), Net, {}),
    "its own mask": (
        CHOICE,
        net(params=lambda s, x: x.masked_fill(torch.tensor([False, True, False]), -1e9)),
        {},
    ),
    "logits that can be sure": (CHOICE, net(params=lambda s, x: 10 * x.tanh()), {}),
    "log-probabilities": (CHOICE, net(params=lambda s, x: x.log_softmax(-1)), {}),
    "a tanh that fits": (
        TORQUE,
        net(params=lambda s, x: x.tanh() * torch.tensor([1, 1, 3, 3])),
        {},
    ),
    "log std on its clamp": (TORQUE, gaussian(lambda: nn.Parameter(torch.zeros(2)), clamp=0), {}),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_model_has_no_finding(name):
    env, model, settings = SOUND[name]
    report = examine(env, model, **settings)
    assert not report.findings and {"single steps", "gradients"} <= set(report.passed), report


ADVICE = {
    "log-std: fixed": (gaussian(lambda: torch.zeros(2)), {}),
    "saturated-tanh: far out": (net(params=lambda s, x: x + 6), {"squash": True}),
    "action-scaling: far out": (net(params=lambda s, x: x + 6), {}),
    "value-clipping: no activation": (
        net(forward=lambda s, obs, h: ((y := s.head(s.body(obs)))[..., :-1], y[..., -1], h)),
        {},
    ),
    "value-clipping: a tanh": (net(value=lambda s, x: x.tanh()[..., 0]), {}),
    "value-clipping: an open ReLU": (net(value=lambda s, x: (x + 5).relu().flatten(1)), {}),
}


@pytest.mark.parametrize("name", ADVICE)
def test_advice_leaves_the_report_ok(name):
    report = examine(TORQUE, ADVICE[name][0], **ADVICE[name][1])
    assert report.ok and [a.pitfall for a in report.advice] == [name.partition(":")[0]], report


@pytest.mark.parametrize(
    "env",
    [
        CHOICE,
        TORQUE,
        Spaces(Discrete(1), Discrete(1)),
        Spaces(
            Dict(a=Box(0, 255, (16, 16, 3), "uint8"), b=Tuple([Discrete(3, start=2), TORQUE[0]])),
            Tuple([MultiDiscrete([2, 3]), Box(0, 1000, (2, 2)), MultiBinary(2)]),
        ),
    ],
    ids=["choice", "torque", "trivial", "nested"],
)
@pytest.mark.parametrize(
    "settings",
    [
        {"use_critic": False, "activation": "relu", "squash": True},
        {"memory": "lstm"},
        {"memory": "lstm", "memory_layers": 2, "share_layers": True, "normalize_obs": False},
        {"memory": "gru", "memory_layers": 3, "net_arch": ()},
    ],
    ids=str,
)
def test_the_built_in_models_have_no_finding(env, settings):
    report = examine(env, **settings)
    assert not report.findings and "gradients" in report.passed, report


def test_an_encoder_is_examined_too():
    report = examine(CHOICE, encoder=lambda _: nn.Sequential(nn.Linear(4, 8), nn.BatchNorm1d(8)))
    assert [fault.pitfall for fault in report.faults] == ["batch-norm"]


@pytest.mark.parametrize("scrambled", [False, True])
def test_an_image_must_reach_a_convolution_with_its_rows_intact(scrambled):
    class Eye(nn.Module):
        def __init__(self, space):
            super().__init__()
            self.conv = nn.Conv2d(3, 2, 3)

        def forward(self, x):
            x = x.reshape(-1, 3, 8, 8) if scrambled else x.permute(0, 3, 1, 2)
            return self.conv(x).relu().flatten(1)

    report = examine(Spaces(Box(0, 255, (8, 8, 3), "uint8"), Discrete(3)), encoder=Eye)
    assert ["scrambles" in fault.evidence for fault in report.faults] == [True] * scrambled


def test_a_module_that_the_user_holds_is_left_unchanged():
    mine = FAULTS["batch-norm: layer"](*CHOICE)
    before = deepcopy(mine.state_dict())
    assert not examine(CHOICE, lambda *spaces: mine).ok
    torch.testing.assert_close(mine.state_dict(), before, rtol=0, atol=0)
    assert mine.training and all(p.grad is None for p in mine.parameters())


def test_gradients_are_checked_even_where_the_caller_has_them_off():
    with torch.inference_mode():
        assert not examine(CHOICE, Memory).findings


def in_eval_mode(self, x, state):
    self.rnn.eval()
    return Memory.core(self, x, state)


def not_contiguous(self, x, state):
    x, h = self.rnn(x, state[0].transpose(0, 1))
    return x, (h.transpose(0, 1),)


ON_A_GPU = {
    "forgotten-cpu: a new tensor": net(mix=lambda s, x: x + torch.zeros(8)),
    "forgotten-cpu: an output": net(value=lambda s, x: x[..., 0].cpu()),
    "train-mode: an RNN in eval mode": net(Memory, core=in_eval_mode),
    "state-layout: not contiguous": net(Memory, core=not_contiguous),
}


def test_each_fault_that_only_a_gpu_shows(monkeypatch):
    """The other models go into the doctor's child too, to pay for one start."""
    models, others = [Net, Memory, *ON_A_GPU.values()], []
    recipes = [examination.Recipe(PPO, {"model": model}) for model in models]

    def with_the_others(check, recipe, spaces, timeout):
        own, *found = run_on_sim(lambda: [check(each, spaces) for each in (recipe, *recipes)])
        others.extend([finding.pitfall for finding in each] for each in found)
        return own

    monkeypatch.setattr(examination, "run_on_sim", with_the_others)
    report = doctor(CHOICE, ON_A_GPU["forgotten-cpu: a new tensor"])  # it cannot be imported
    assert [(f.check, f.pitfall) for f in report.findings] == [("simulated GPU", "forgotten-cpu")]
    assert others == [[], [], *([name.partition(":")[0]] for name in ON_A_GPU)]


@pytest.mark.parametrize(
    "run, why",
    [
        (lambda check, *args, timeout: check(*args), "the simulation cannot run this model"),
        (lambda *args, timeout: 1 / 0, "its process failed: ZeroDivisionError"),
    ],
    ids=["no such device", "no process"],
)
def test_an_error_that_is_not_about_placement_only_skips_the_gpu(run, why, monkeypatch):
    monkeypatch.setattr(examination, "run_on_sim", run)
    report = doctor(CHOICE, Net)
    assert report.ok and report.skipped["simulated GPU"].startswith(why), report

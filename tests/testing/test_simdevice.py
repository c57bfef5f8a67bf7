"""The simulated devices refuse what CUDA refuses, and otherwise give the CPU's numbers."""

import copy
import io
import os
import threading
from functools import partial
from unittest import mock

import numpy as np
import pytest
import torch
from torch import nn
from torch.distributions import Categorical, Normal

from minirl.scale._wire import portable
from minirl.testing import _sim, run_on_sim

MIXED = "Expected all tensors to be on the same device, but found at least two devices, "
NUMPY = "can't convert sim:1 device type tensor to numpy. Use Tensor.cpu() to copy the tensor"
EVAL = "cudnn RNN backward can only be called in training mode"


def sim(*shape, device="sim:1"):
    return torch.ones(shape, device=device)


def rnn(kind, state=None, train=True):
    return kind(2, 3, num_layers=2).to("sim:1").train(train)(sim(5, 4, 2), state)


def strided():
    return sim(4, 2, 3).transpose(0, 1)


def train_after_the_forward_pass():
    layer = nn.LSTM(2, 3).to("sim:1").eval()
    out, _ = layer(sim(5, 4, 2))
    layer.train()
    out.sum().backward()


def enable_without_placement_rules():
    with mock.patch.object(_sim, "_check_placement"):
        _sim.enable()


FAULTS = {
    "numpy": (lambda: sim(2).numpy(), NUMPY),
    "asarray": (lambda: np.asarray(sim(2)), NUMPY),
    "mean of scalars": (lambda: np.mean([sim(), sim()]), NUMPY),
    "add": (lambda: sim(2) + torch.ones(2), MIXED + "sim:1 and cpu!"),
    "add one element": (lambda: sim(2) + torch.ones(1), MIXED),
    "add other device": (lambda: sim(2) + sim(2, device="sim"), MIXED + "sim:1 and sim:0!"),
    "scalar on other device": (lambda: sim(2) + sim(device="sim:0"), MIXED),
    "write to cpu scalar": (lambda: torch.tensor(0.0).add_(sim()), MIXED),
    "cpu plus sim scalar": (lambda: torch.ones(2) + sim(), MIXED),
    "input on cpu": (lambda: nn.Linear(2, 2).to("sim")(torch.ones(1, 2)), MIXED),
    "network on cpu": (lambda: nn.Linear(2, 2)(sim(1, 2)), MIXED),
    "cat": (lambda: torch.cat([sim(2), torch.ones(2)]), MIXED),
    "stack": (lambda: torch.stack([sim(), torch.tensor(1.0)]), MIXED),
    "gather": (lambda: sim(2, 2).gather(1, torch.zeros(2, 1).long()), MIXED),
    "index_select": (lambda: sim(2).index_select(0, torch.tensor([0])), MIXED),
    "mse": (lambda: nn.functional.mse_loss(sim(2), torch.ones(2)), MIXED),
    "where": (lambda: torch.where(torch.ones(2).bool(), sim(2), sim(2)), MIXED),
    "foreach": (lambda: torch._foreach_add_([sim(2)], [torch.ones(2)]), MIXED),
    "cell state": (lambda: nn.GRUCell(2, 2).to("sim:1")(sim(1, 2), torch.ones(1, 2)), MIXED),
    "index a cpu tensor": (lambda: torch.ones(3)[sim(2).long()], "indices should be either on cpu"),
    "generator": (lambda: torch.randn(2, device="sim", generator=torch.Generator()), "generator"),
    "multinomial": (lambda: torch.multinomial(sim(3), 1, generator=torch.Generator()), "generator"),
    "lengths": (lambda: nn.utils.rnn.pack_padded_sequence(sim(1, 1), sim(1)), "1D CPU int64"),
    "lstm state": (lambda: rnn(nn.LSTM, (torch.ones(2, 4, 3),) * 2), "hidden tensor at cpu"),
    "gru state": (lambda: rnn(nn.GRU, sim(2, 4, 3, device="sim")), "hidden tensor at sim:0"),
    "gru weights": (lambda: nn.GRU(2, 2)(sim(1, 1, 2)), "parameter tensor at cpu"),
    "strided h": (lambda: rnn(nn.GRU, strided()), "rnn: hx is not contiguous"),
    "strided c": (lambda: rnn(nn.LSTM, (sim(2, 4, 3), strided())), "rnn: cx is not contiguous"),
    "strided h, inference": (
        torch.inference_mode()(lambda: rnn(nn.GRU, strided())),
        "rnn: hx is not contiguous",
    ),
    "eval lstm": (lambda: rnn(nn.LSTM, train=False)[0].sum().backward(), EVAL),
    "eval gru state": (lambda: rnn(nn.GRU, train=False)[1].sum().backward(), EVAL),
    "eval rnn": (lambda: rnn(nn.RNN, train=False)[0].sum().backward(), EVAL),
    "train too late": (train_after_the_forward_pass, EVAL),
    "failed self-test": (enable_without_placement_rules, "two devices was not refused"),
}


def train(device, layer=nn.LSTM, optimizer=torch.optim.Adam, **options):
    net = nn.ModuleList([layer(2, 4, num_layers=2), nn.LayerNorm(4), nn.Linear(4, 3)])
    optimizer = optimizer(net.parameters(), lr=0.01, **options)
    net.to(device)  # The optimiser must still hold the live parameters.
    for _ in range(2):
        policy = Categorical(logits=net[2](net[1](net[0](torch.randn(5, 3, 2, device=device))[0])))
        optimizer.zero_grad()
        (policy.log_prob(policy.sample()).mean() - policy.entropy().mean()).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 0.1)
        optimizer.step()
        optimizer.load_state_dict(copy.deepcopy(optimizer.state_dict()))
    return nn.utils.parameters_to_vector(net.parameters())


def gradient(device, module, *shape):
    x = torch.randn(shape, device=device, requires_grad=True)
    module.to(device)(x)[0].square().sum().backward()
    return x.grad


def packed(device):
    x = nn.utils.rnn.pack_padded_sequence(torch.randn(3, 2, 2, device=device), [3, 1])
    return nn.utils.rnn.pad_packed_sequence(nn.GRU(2, 2).to(device)(x)[0])[0]


def assign(device):
    x = torch.ones(3, 2, device=device)
    x[0], x[1, 0], x[torch.tensor([2])] = torch.zeros(2), 5, 7.0
    x[x > 6] = 8
    return x


def assign_data(device):
    layer = nn.Linear(2, 2).to(device)
    layer.weight.data = torch.ones(2, 2, device=device)
    layer.weight.data.mul_(3)
    return layer.weight


def checkpoint(device):
    file, layer = io.BytesIO(), nn.GRU(2, 2).to(device)
    torch.save(copy.deepcopy(nn.GRU(2, 2).to(device)).state_dict(), file)
    layer.load_state_dict(torch.load(io.BytesIO(file.getvalue())))
    return layer.weight_ih_l0


def foreach(device):
    xs = [randn(device, 2), torch.ones(3)]
    torch._foreach_mul_(xs, torch.tensor(2.0))
    torch._foreach_add_(xs, [1.0, 2.0])
    return torch._foreach_sqrt(torch._foreach_abs(xs))[0]


def forked_rng(device):
    with torch.random.fork_rng():
        randn(device, 2)
    return randn(device, 2)


def randn(device, *shape):
    return torch.randn(shape, device=device)


LEGAL = {
    **{f.__name__: f for f in (packed, assign, assign_data, checkpoint, foreach, forked_rng)},
    "lstm": train,
    "gru": partial(train, layer=nn.GRU),
    "plain adam": partial(train, foreach=False),
    "fused adam": partial(train, fused=True),
    "rmsprop": partial(train, optimizer=torch.optim.RMSprop),
    "plain rmsprop": partial(train, optimizer=torch.optim.RMSprop, foreach=False),
    "sgd": partial(train, optimizer=torch.optim.SGD, momentum=0.9),
    "fused sgd": partial(train, optimizer=torch.optim.SGD, momentum=0.9, fused=True),
    "lstm_cell": lambda d: gradient(d, nn.LSTMCell(2, 3), 4, 2),
    "gru_cell in eval mode": lambda d: gradient(d, nn.GRUCell(2, 3).eval(), 4, 2),
    "conv": lambda d: gradient(d, nn.Conv2d(1, 2, 3), 1, 1, 5, 5),
    "eval forward": lambda d: nn.LSTM(2, 2).to(d).eval()(randn(d, 3, 1, 2))[0],
    "inference": torch.inference_mode()(lambda d: nn.GRU(2, 2).to(d)(randn(d, 3, 1, 2))[0][0]),
    "inference cell": torch.inference_mode()(lambda d: nn.LSTMCell(2, 2).to(d)(randn(d, 1, 2))[0]),
    "total norm": lambda d: nn.utils.get_total_norm([randn(d, 2), randn(d, 3)], foreach=True),
    "cpu scalar": lambda d: randn(d, 2) * torch.tensor(2.0),
    "cpu indices": lambda d: randn(d, 3)[torch.tensor([2, 0])][np.array([1, 0])][[1]],
    "index_select": lambda d: randn(d, 3).index_select(0, torch.randperm(3, device=d)),
    "copy": lambda d: torch.ones(2).copy_(randn(d, 2)).to(d),
    "forced numpy": lambda d: torch.as_tensor(randn(d, 2).numpy(force=True), device=d),
    "python numbers": lambda d: torch.tensor([float(f"{randn(d):.2f}"), randn(d).item()], device=d),
    "normal": lambda d: Normal(randn(d, 2), 1.0).log_prob(Normal(randn(d, 2), 1.0).rsample()),
    "factories": lambda d: torch.eye(3, device=d) * torch.linspace(0, 1, 3, device=d),
    "new_tensor": lambda d: randn(d, 2).new_tensor(np.ones(2)) + randn(d, 2).new_zeros(2),
    "one_hot": lambda d: nn.functional.one_hot(torch.randint(3, (2,), device=d), 3),
    "orthogonal": lambda d: nn.init.orthogonal_(randn(d, 3, 3)),
}


def seeded(fn, device):
    torch.manual_seed(0)
    out = fn(device)
    return str(out.device), out.detach().cpu()


def attempt(fn, *args):
    try:
        return fn(*args)
    except Exception as error:
        return portable(error, "Here")


def run_all():
    _sim.enable()  # A second call does no harm.
    faults = {name: attempt(fault) for name, (fault, _) in FAULTS.items()}
    return faults, {name: attempt(seeded, fn, "sim:1") for name, fn in LEGAL.items()}


@pytest.fixture(scope="module")
def outcomes():
    return run_on_sim(run_all)


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_raises_as_on_cuda(outcomes, name):
    error = outcomes[0][name]
    assert isinstance(error, RuntimeError | TypeError)
    assert FAULTS[name][1] in str(error)


@pytest.mark.parametrize("name", LEGAL)
def test_a_legal_operation_matches_the_cpu(outcomes, name):
    if isinstance(outcome := outcomes[1][name], Exception):
        raise outcome
    device, values = outcome
    assert device == "sim:1"
    torch.testing.assert_close(values, seeded(LEGAL[name], "cpu")[1])


def test_a_torch_without_the_private_apis_is_refused(monkeypatch):
    monkeypatch.delattr("torch.utils.backend_registration._setup_privateuseone_for_python_backend")
    with pytest.raises(RuntimeError, match="need private APIs.*_setup_privateuseone"):
        _sim.enable()
    assert not hasattr(torch, "sim")


def test_a_hung_function_times_out():
    with pytest.raises(TimeoutError, match="within 0.2 s"):
        run_on_sim(lambda: threading.Event().wait(), timeout=0.2)


def test_a_dead_child_is_reported_with_what_it_printed(capsys):
    with pytest.raises(RuntimeError, match="status 3"):
        run_on_sim(lambda: (print("last words"), os._exit(3)))
    assert capsys.readouterr().out == "last words\n"


def test_an_exception_that_cannot_be_pickled_keeps_its_text():
    error = portable(ValueError("held a lock", threading.Lock()), "Here")
    assert isinstance(error, RuntimeError)
    assert str(error).startswith("ValueError: ('held a lock'")

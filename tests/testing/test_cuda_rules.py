"""A device allows and refuses what a real GPU did: cuda/h200.json has an NVIDIA H200's answers.

In a line of cuda/probes.txt, `d` is the device, `g(...)` a tensor of ones on it and `c(...)` the
same on the CPU. The answers of each run go to runs/probes.json, in the form of the stored record.
"""

import copy
import io
import json
import pickle
import re
import warnings
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.distributions import Categorical, Normal

from minirl.testing._doctor.examination import _RULES
from minirl.testing._doctor.models import pitfall_of
from tests.helpers import ROOT

TESTS = Path(__file__).parent
H200 = json.loads((TESTS / "cuda/h200.json").read_text())["outcomes"]
# Where the simulated device differs from CUDA. The guide to devices lists these.
UNMENDED = ["torch.randn(2, device=d, generator=torch.Generator(d))"]


def saved(x):
    torch.save(x, file := io.BytesIO())
    return file.getvalue()


def record(d):
    names = dict(copy=copy, io=io, pickle=pickle, np=np, torch=torch, nn=nn, F=nn.functional, d=d)
    names |= dict(Categorical=Categorical, Normal=Normal, saved=saved)
    names |= dict(g=lambda *s: torch.ones(s, device=d), c=lambda *s: torch.ones(s))
    outcomes = {}
    for line in (TESTS / "cuda/probes.txt").read_text().splitlines():
        try:
            with warnings.catch_warnings(action="ignore"):
                eval(line, dict(names))
            outcomes[line] = "allowed"
        except Exception as error:
            outcomes[line] = f"{type(error).__name__}: {str(error).splitlines()[0][:160]}"
    return {"torch": torch.__version__, "device": d, "outcomes": outcomes}


@pytest.mark.gpu
def test_the_device_answers_the_probes_as_the_h200_did(on_device):
    found = on_device(record)
    (runs := ROOT / "runs").mkdir(exist_ok=True)
    (runs / "probes.json").write_text(json.dumps(found, indent=1) + "\n")
    if found["device"].startswith("mps"):
        pytest.skip("the answers are in runs/probes.json, but MPS need not keep CUDA's rules")
    now, then = found["outcomes"], H200
    assert list(now) == list(then)
    # The kind of error must agree. Its words change between releases.
    differ = {k: (now[k], then[k]) for k in now if now[k].split(":")[0] != then[k].split(":")[0]}
    assert list(differ) == (UNMENDED if found["device"].startswith("sim") else []), str(differ)


@pytest.mark.parametrize(
    "words, page",
    [
        ("but found at least two devices", "forgotten-cpu"),
        ("is on cpu, different from other tensors", "forgotten-cpu"),
        ("is on cuda:0, different from other tensors", "forgotten-cpu"),
        ("tensors are not at the same device", "forgotten-cpu"),
        ("and weight type (torch.FloatTensor) should be the same", "forgotten-cpu"),
        ("indices should be either on cpu", "forgotten-cpu"),
        ("device type tensor to numpy", "forgotten-cpu"),
        ("hx is not contiguous", "state-layout"),
        ("cx is not contiguous", "state-layout"),
        ("can only be called in training mode", "train-mode"),
    ],
)
def test_the_doctor_and_the_field_guide_know_cudas_words(words, page):
    errors = [text for text in H200.values() if words in text]
    assert {pitfall_of(RuntimeError(text)) for text in errors} == {page}
    assert all(re.search(_RULES, text) for text in errors)
    for name in page, "index":
        assert words in (ROOT / f"nbs/pitfalls/{name}.ipynb").read_text("utf-8"), name


def test_the_guide_lists_what_is_not_mended():
    guide = (ROOT / "nbs/guides/devices.ipynb").read_text("utf-8")
    assert all(f"`{line}`" in guide for line in UNMENDED)

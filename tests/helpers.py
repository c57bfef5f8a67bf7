"""What tests in several folders share."""

import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
import torch

ROOT = Path(__file__).parents[1]
CHROMIUM = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()

exactly = partial(torch.testing.assert_close, rtol=0, atol=0)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def learn(agent, steps=64, callback=None, **options):
    return agent.learn(steps, callback, progress_bar=False, **options)


def weights(agent):
    return torch.cat([p.detach().flatten() for p in agent.policy.parameters()])


def wait_until(condition, what):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail(f"gave up waiting until {what}")


def is_running(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False

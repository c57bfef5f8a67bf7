"""What every test shares: one thread a process, no screen, and no simulated devices."""

import os
import sys

import pytest

# Set before torch or pygame is imported, and inherited by every child process.
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ.update(MPLBACKEND="Agg", SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep a file's tests on one worker, so that its fixtures run once. Notebooks fill the gaps."""
    for item in items:
        fills = item.path.stem in ("test_notebooks", "test_exercises")
        if not fills and not item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not (torch.cuda.is_available() or torch.backends.mps.is_available()):
            pytest.skip("needs a real CUDA or MPS device")


@pytest.fixture(autouse=True, scope="module")
def no_simulated_devices():
    """They cannot be switched off, so they would change every later test."""
    yield
    assert not hasattr(sys.modules.get("torch"), "sim"), "call run_on_sim, not enable(), in a test"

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


def pytest_addoption(parser):
    parser.addoption("--device", default="sim:1", help="for the gpu tests: auto, cuda:0, sim:1...")


@pytest.fixture(scope="session")
def on_device(request):
    """`on_device(fn, *args)` returns `fn(device, *args)`, for the device that --device names."""
    import torch

    from minirl.devices import resolve_device
    from tests.simserver import simulated

    name = request.config.getoption("--device")
    if name.startswith("sim"):
        with simulated(name) as call:
            yield call
        return
    try:
        device = resolve_device(name)
    except ValueError as error:
        pytest.exit(str(error), 1)
    if device.type == "cpu":
        pytest.exit(f"Expected a GPU, but {name!r} is the CPU. DEVICE=sim:1 simulates one.", 1)

    def call(fn, *args):
        with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):  # TF32 keeps 3 digits.
            return fn(str(device), *args)

    yield call


@pytest.fixture(autouse=True, scope="module")
def no_simulated_devices():
    """They cannot be switched off, so they would change every later test."""
    yield
    assert not hasattr(sys.modules.get("torch"), "sim"), "call run_on_sim, not enable(), in a test"

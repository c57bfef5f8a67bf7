"""Callbacks, and other tools around the core. Each name is imported on first use."""

from typing import TYPE_CHECKING

from .. import _lazily

if TYPE_CHECKING:
    from .._agent.files import CheckpointError as CheckpointError
    from ._callbacks import *  # noqa: F403
    from ._intervals import interval as interval
else:
    _CALLBACKS = "CSVLogger CheckpointCallback EvalCallback LivePlot TensorBoardLogger"
    _HOMES = {
        ".._agent.files": "CheckpointError",
        "._callbacks": _CALLBACKS,
        "._intervals": "interval",
    }
    __all__, __getattr__ = _lazily(__name__, _HOMES)

"""A course, a library and a field guide for on-policy reinforcement learning in PyTorch."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from .a2c import A2C as A2C
    from .agent import Agent as Agent
    from ._support.evaluation import evaluate as evaluate
    from ._support.history import History as History
    from .pg import PG as PG
    from .ppo import PPO as PPO
    from .scale._a3c import A3C as A3C
    from .spaces import n_params as n_params
    from .tools._animation import play as play
    from .testing._examination import doctor as doctor
    from .testing._probing import probe as probe
    from .tools._checkpoint import load as load
    from .tools._export import export as export
    from .tools._plots import plot as plot

__version__ = "0.1.0"

# Each name is imported on first use, so that one broken export does not stop every notebook.
_HOMES = {
    "A2C": "a2c",
    "A3C": "scale._a3c",
    "Agent": "agent",
    "History": "_support.history",
    "PG": "pg",
    "PPO": "ppo",
    "doctor": "testing._examination",
    "evaluate": "_support.evaluation",
    "export": "tools._export",
    "load": "tools._checkpoint",
    "n_params": "spaces",
    "play": "tools._animation",
    "plot": "tools._plots",
    "probe": "testing._probing",
}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'minirl' has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


for _name, _limit in {
    "RepeatAfterMe": None,
    "RepeatInitialObs": None,
    "StatelessCartPole": 500,
}.items():
    if f"minirl/{_name}-v0" not in gymnasium.registry:
        gymnasium.register(
            f"minirl/{_name}-v0", f"minirl.envs.memory:{_name}", max_episode_steps=_limit
        )

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Recipes for research\n\n> A memory of your own, an asymmetric critic, an auxiliary loss, and control over learning rates.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "| To | Use |\n| --- | --- |\n| [try another kind of memory](#A-memory-of-your-own) | `memory=make_core` |\n| [show the critic what the actor cannot have](#A-critic-that-sees-more) | `critic_keys` |\n| [train a further head](#An-auxiliary-loss) | a fourth output, `batch.extras` and `batch.obs` |\n| [train a second network](#A-module-on-the-agent) | an attribute of your subclass |\n| <span title=\"docs/guides/extra-signals.html\">use a cost, or add a head to the built-in model</span> | `step_keywords`, `next_obs`, `carry` and `gives_features` |\n| [give parameter groups different learning rates](#A-rate-for-each-group) | `\"lr_scale\"` |\n| [adapt the learning rate to the KL](#A-rate-that-adapts) | `adaptive_lr` |\n| [fine-tune](#Fine-tuning) | `requires_grad_(False)` and `freeze_obs_stats` |\n\nThey combine with each other, and with memory, <span title=\"docs/guides/save-resume-deploy.html\">saving, export</span>, <span title=\"docs/guides/doctor.html\">the doctor</span> and <span title=\"docs/guides/command-line.html#your-own-code\">the command line</span>.\n<span title=\"docs/guides/own-model.html\">Your own model</span> has the contract that a model keeps.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {},
"source": "import tempfile\nfrom dataclasses import dataclass\nfrom functools import partial\nfrom pathlib import Path\n\nimport gymnasium as gym\nimport numpy as np\nimport torch\nimport torch.nn.functional as F\nfrom gymnasium.spaces import Box, Dict, Discrete\nfrom torch import nn\n\nimport minirl\nfrom minirl import PPO\nfrom minirl.memory import LSTM\nfrom minirl.models import Tower, linear\nfrom minirl.parsing import number\nfrom minirl.settings import setting\nfrom minirl.tools.style import GREY, figure",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "scratch = tempfile.TemporaryDirectory()\npath = Path(scratch.name, \"agent.pt\")",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## A memory of your own\n\n`memory=` takes a class or function that is called as `memory(n_in)`, once for the actor and once for the critic. It returns a <span title=\"docs/course/05_memory.html\">core</span>: a module with a `size`, an `initial_state` and a `forward`.\nThis one is a diagonal linear recurrence. Each unit is a running mean of its input, with a learned decay.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Diagonal(nn.Module):\n    def __init__(self, n_in, size=64):\n        super().__init__()\n        self.size, self.embed = size, linear(n_in, size, gain=4.0)\n        self.keep = nn.Parameter(torch.linspace(-2, 4, size))  # before a sigmoid\n\n    def initial_state(self, batch_size):\n        return (torch.zeros(batch_size, self.size),)\n\n    def forward(self, x, state):  # x is [T, B, n_in]\n        (h,), keep = state, self.keep.sigmoid()\n        return torch.stack([h := keep * h + (1 - keep) * u for u in self.embed(x)]), (h,)",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The task shows a bit once, and rewards +1 for repeating it at each of 20 steps, and −1 for a mistake. Without memory an agent can be sure only of the first step, so it can expect at most 1. <span title=\"docs/guides/save-resume-deploy.html#a-file-holds-no-code\">Like a model</span>, the core must be given to `load` again.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "HOLD = {\"env\": \"minirl/RepeatInitialObs-v0\", \"env_kwargs\": {\"length\": 20}}\nassert minirl.doctor(**HOLD, memory=Diagonal, simulate_gpu=False).ok\nPPO(**HOLD, memory=Diagonal, gamma=0.5, seed=0).learn(8_000, progress_bar=False).save(path)\n\nresult = minirl.evaluate(minirl.load(path, memory=Diagonal), seed=0)\nassert result.mean == 20\nresult",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "`memory_size`, `memory_layers` and `memory_window` shape only the built-in cores. Give yours its arguments with `partial`, as in `memory=partial(Diagonal, size=128)`. For attention with other heads, import `Attention` from `minirl.attention` and pass `partial(Attention, heads=8)`. Give `load` the same arguments, because it notices a different one only if that changes the shape of a weight.\n\n## A critic that sees more\n\nA simulator has *privileged information* that a deployed agent lacks. The critic is used only in training, so it may see those values (an *asymmetric actor-critic*), and its <span title=\"docs/foundations/03_baselines_and_gae.html\">baseline</span> then removes more variance.\nPut them under their own keys of a `Dict` observation, and name those in `critic_keys`. A key called `\"critic\"`, beside one called `\"policy\"`, needs no naming.\n\nA farmer sees one of eight soils, and picks one of four crops. The right crop earns 1. The weather adds far more than that, up or down, whatever was planted. The simulator samples the weather in advance.",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Farm(gym.Env):\n    def __init__(self, simulated=True):\n        self.simulated, self.action_space = simulated, Discrete(4)\n        known = {\"weather\": Box(-9, 9)} if simulated else {}\n        self.observation_space = Dict(soil=Discrete(8), **known)\n\n    def reset(self, *, seed=None, options=None):\n        super().reset(seed=seed)\n        weather = self.np_random.uniform(-9, 9, 1).astype(np.float32) * self.simulated\n        self.now = {\"soil\": self.np_random.integers(8), \"weather\": weather}\n        return {key: self.now[key] for key in self.observation_space}, {}\n\n    def step(self, crop):\n        harvest = float(crop == self.now[\"soil\"] % 4) + self.now[\"weather\"].item()\n        return {key: self.now[key] for key in self.observation_space}, harvest, True, False, {}\n\n\nagent = PPO(Farm, critic_keys=[\"weather\"], seed=0).learn(500, progress_bar=False)\nagent.predict({\"soil\": 5}, deterministic=True)",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "`predict`, `evaluate`, `play` and an exported policy do not need those keys. `predict_value` does, and with memory it needs them at every earlier step of the episode too.\n\nWe compare with an agent that never sees the weather, and score both on a farm without any, where the return is the share of right crops.",
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndef without_weather():\n    return gym.wrappers.FilterObservation(Farm(), [\"soil\"])\n\n\ndef score(agent):\n    calm = minirl.evaluate(\n        agent, Farm, 128, deterministic=False, seed=0, env_kwargs={\"simulated\": False}\n    )\n    agent.history.record(\"right crops\", calm.mean)\n\n\nmakers = {\n    \"critic sees the weather\": partial(PPO, Farm, critic_keys=[\"weather\"]),\n    \"nobody does\": partial(PPO, without_weather),\n}\nruns = {\n    label: [make(seed=seed).learn(5_000, score, progress_bar=False).history for seed in range(5)]\n    for label, make in makers.items()\n}\nseeing, blind = ([history[\"right crops\"][-1] for history in runs[label]] for label in makers)\nassert min(seeing) > 0.9 > max(blind)\nminirl.plot(runs, key=\"right crops\")",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "After 5,000 steps every seed with the better critic is right more than nine times in ten, and none without it is. The task was built for this: nearly all of the return is noise that the critic can see.\n\nA critic that saw the true state alone could bias the gradient ([Baisero and Amato, 2022](https://arxiv.org/abs/2105.11674)). So the critic gets the actor's keys as well as its own, and has its own memory of them; `share_layers=True` is refused.\n\nAn `encoder=` is made twice, for the actor's keys and for all of them. With `model=`, your model gets\nevery key, and must keep the critic's from its actor. minirl checks that on a sample of each rollout, because <span title=\"docs/pitfalls/privileged-leak.html\">a leak</span> shows only after deployment.\n\n## An auxiliary loss\n\nA model may return a fourth output, a dict of `[T, B, ...]` tensors. A loss finds them in `batch.extras`, flat and without padding like the rest of the batch. `batch.obs` has the observations in the same order, encoded and standardised as the model saw them.\n\nHere CartPole's velocities are hidden from the actor, and a further head on its memory learns to estimate them.",
"id": "cell-12"
},
{
"cell_type": "code",
"metadata": {},
"source": "def split_cartpole():\n    space = Dict(position=Box(-9, 9, (2,)), velocity=Box(-9, 9, (2,)))\n    split = lambda x: {\"position\": x[::2], \"velocity\": x[1::2]}  # noqa: E731\n    return gym.wrappers.TransformObservation(gym.make(\"CartPole-v1\"), split, space)",
"execution_count": null,
"outputs": [],
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Guessing(nn.Module):\n    def __init__(self, observation_space, action_space):\n        super().__init__()\n        self.tower, self.heads = Tower(2, [64], \"relu\", memory=LSTM), linear(64, 5, gain=0.1)\n\n    def initial_state(self, batch_size):\n        return self.tower.initial_state(batch_size)\n\n    def forward(self, obs, state):\n        x, state = self.tower(obs[\"position\"], state)\n        out = self.heads(x).view(*obs[\"position\"].shape[:2], 5)\n        return out[..., :2], out[..., 2], state, {\"velocity\": out[..., 3:]}",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "@dataclass(kw_only=True, eq=False, repr=False)\nclass GuessingPPO(PPO):\n    guess_coef: float = setting(1.0, number(0), \"The weight of the velocity's squared error.\")\n\n    def loss(self, batch, dist, values):\n        terms = super().loss(batch, dist, values)\n        error = F.mse_loss(batch.extras[\"velocity\"], batch.obs[\"velocity\"])\n        return terms | {\"error\": error, \"loss\": terms[\"loss\"] + self.guess_coef * error}\n\n\nagent = GuessingPPO(split_cartpole, model=Guessing, critic_keys=[\"velocity\"], seed=0)\nerrors = agent.learn(12_000, progress_bar=False).history[\"error\"]\nassert errors[-1] < 0.6 * errors[1]\nprint(f\"The squared error falls from {errors[1]:.2f} to {errors[-1]:.2f}.\")",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The target is standardised, so always guessing the mean has an error of about 1. Acting and export ignore the fourth output, and the doctor counts its head as in use.\n\n## A module on the agent\n\nA module or parameter that a subclass makes in `__post_init__` is part of the agent. It is seeded, moved to the device, trained unless it is frozen, and saved. This one learns to predict the return from the observation.",
"id": "cell-16"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Predicting(PPO):\n    def __post_init__(self):\n        super().__post_init__()\n        self.pred = nn.Linear(4, 1)\n\n    def loss(self, batch, dist, values):\n        terms = super().loss(batch, dist, values)\n        error = F.mse_loss(self.pred(batch.obs)[:, 0], batch.returns)\n        return terms | {\"loss\": terms[\"loss\"] + error}\n\n\nagent = Predicting(\"CartPole-v1\", seed=0)\nbefore = agent.pred.weight.clone()\nagent.learn(500, progress_bar=False).save(path)\nassert not torch.equal(agent.pred.weight, before)\nassert torch.equal(agent.pred.weight, Predicting.load(path).pred.weight)",
"execution_count": null,
"outputs": [],
"id": "cell-17"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "A list or dict of modules counts too. If you give a module an optimiser of its own, as another attribute, that is saved as well, and stepping it is up to you. minirl does not change such a module's train or eval mode.\n\n## A rate for each group\n\nEvery update sets the optimiser's learning rates from `learning_rate`, so a group's own `\"lr\"` and a PyTorch scheduler are refused. Give a group an `\"lr_scale\"`, which multiplies the rate, schedule and all.",
"id": "cell-18"
},
{
"cell_type": "code",
"metadata": {},
"source": "class SlowActor(PPO):\n    def new_optimizer(self):\n        actor = list(self.policy.model.actor.parameters())\n        rest = [p for p in self.parameters if p not in set(actor)]\n        groups = [{\"params\": actor, \"lr_scale\": 0.1}, {\"params\": rest}]\n        return torch.optim.Adam(groups, eps=1e-5)\n\n\nagent = SlowActor(\"CartPole-v1\", learning_rate=0.01, seed=0).learn(500, progress_bar=False)\nassert [group[\"lr\"] for group in agent.optim.param_groups] == [0.001, 0.01]",
"execution_count": null,
"outputs": [],
"id": "cell-19"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "What you set by hand on `agent.optim`, such as its groups or a weight decay, is restored by `load`. So does its class, if that is one of PyTorch's. Make any other in `new_optimizer`. A weight that is in no group must be frozen.\n\n## A rate that adapts\n\n`adaptive_lr` is a target for the history's `approx_kl`. The learning rate is divided by 1.5 after an update above the target, and multiplied by 1.5 after one below half of it. It stays between a thousandth of `learning_rate` and ten times it. Setting `learning_rate`, on the agent or in `load`, starts again from that rate.",
"id": "cell-20"
},
{
"cell_type": "code",
"metadata": {},
"source": "fig, axes = figure(2)\nfor start in 0.05, 2e-4:\n    agent = PPO(\"Pendulum-v1\", n_steps=32, learning_rate=start, adaptive_lr=0.01, seed=0)\n    history = agent.learn(8_000, progress_bar=False).history\n    for ax, key in zip(axes, [\"learning_rate\", \"approx_kl\"]):\n        ax.semilogy(history[\"timesteps\"], history[key], label=f\"from {start}\")\n        ax.set(xlabel=\"env steps\", ylabel=key)\n    assert 0.003 < np.median(history[\"approx_kl\"][-5:]) < 0.02\naxes[1].axhline(0.01, color=GREY, linestyle=\":\")\naxes[0].legend();",
"execution_count": null,
"outputs": [],
"id": "cell-21"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Fine-tuning\n\nIf the observations' statistics keep changing, the same observation gives a frozen layer a different input, and so a different output. So freeze the statistics along with the layer. Both stay frozen through `save` and `load`. A module whose weights are all frozen stays in eval mode, so a pretrained batch norm keeps its statistics too.",
"id": "cell-22"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent.save(path)\ntuned = minirl.load(path, env_kwargs={\"g\": 12.0}, reset_num_timesteps=True, freeze_obs_stats=True)\ntuned.policy.model.actor.requires_grad_(False)  # the heads and the critic keep learning\ntuned.learn(500, progress_bar=False).save(path)\n\nagain = minirl.load(path).learn(500, progress_bar=False)\nfor part in \"model.actor\", \"normalizer\":\n    before, after = (a.policy.get_submodule(part).state_dict() for a in (agent, again))\n    torch.testing.assert_close(after, before, rtol=0, atol=0)",
"execution_count": null,
"outputs": [],
"id": "cell-23"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "To start from demonstrations, use <span title=\"docs/guides/demonstrations.html\">`imitate`</span>. A policy that you train by hand before the first `learn` has learned on raw observations, since the statistics are still empty. Filling them would change all its inputs. So the first update sets `freeze_obs_stats=True`, and says so. If you only gave the weights\nanother initialisation, set `agent.freeze_obs_stats = False` after you do. minirl cannot see that a `model=` came already trained, so give that one `freeze_obs_stats=True` yourself.",
"id": "cell-24"
},
{
"cell_type": "code",
"metadata": {},
"source": "scratch.cleanup()",
"execution_count": null,
"outputs": [],
"id": "cell-25"
}
],
"metadata": {
"kernelspec": {
"display_name": "Python 3",
"language": "python",
"name": "python3"
}
},
"nbformat": 4,
"nbformat_minor": 5
}
);

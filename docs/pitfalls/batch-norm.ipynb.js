save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Batch norm gives different policies in acting and training\n\n> Acting uses running statistics and the update uses batch statistics, so they compute different policies.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Symptom\n\nWith no mode switching, asking for one action raises `ValueError: Expected more than 1 value per channel when training`.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {},
"source": "import warnings\nfrom functools import partial\n\nimport gymnasium as gym\nimport pytest\nimport torch\nfrom gymnasium.spaces import Box, Discrete\nfrom torch import nn\n\nimport minirl.policy\nfrom minirl import PPO\nfrom minirl.errors import ReplayWarning\nfrom minirl.testing.trials import compare, curves, damage, fails_then_passes, random_return, score\nfrom minirl.tools.style import figure",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "torch.manual_seed(0)\nnet = nn.Sequential(nn.BatchNorm1d(4), nn.Linear(4, 2)).requires_grad_(False)\nobs = 5 + torch.randn(1000, 4)\n\nwith pytest.raises(ValueError, match=\"more than 1 value\") as caught:\n    net(obs[:1])\nprint(caught.value)",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "With several envs or with images there is no error, and the same observation gets different actions on different calls. So you add `.eval()` for acting and `.train()` for learning. Now the predictions are stable, but the KL will not go to zero at any learning rate.",
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The bug\n\nThe mismatch remains when the modes are switched correctly, as below. The observations have a mean of 5, and no weight changes.",
"id": "cell-5"
},
{
"cell_type": "code",
"metadata": {},
"source": "old = torch.distributions.Categorical(logits=net.eval()(obs))\nactions = old.sample()\nfor update in range(1, 51):\n    new = torch.distributions.Categorical(logits=net.train()(obs))\n    if update == 1:\n        ratio = (new.log_prob(actions) - old.log_prob(actions)).exp()\nprint(f\"ratios from {ratio.min():.2f} to {ratio.max():.2f}\")",
"execution_count": null,
"outputs": [],
"id": "cell-6"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The actor subtracted the running mean, which was still near 0. The learner subtracted the batch's mean, 5. Its 50 forward passes also moved the running mean, so the actor has changed without a gradient step.",
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "after = torch.distributions.Categorical(logits=net.eval()(obs))\nprint(f\"action 0 had probability {old.probs[:, 0].mean():.2f}, now {after.probs[:, 0].mean():.2f}\")",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The damage\n\nTwo CartPole agents differ in one layer of the encoder: layer norm or batch norm. Both normalise their observations first, so the inputs are already roughly centred.",
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "def encoder(norm, space):\n    return nn.Sequential(nn.Linear(space.shape[0], 64), norm(64), nn.Tanh())\n\n\ndef make(norm, seed, cls=PPO, env=\"CartPole-v1\", **settings):\n    return cls(env, encoder=partial(encoder, norm), net_arch=(64,), seed=seed, **settings)",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nmakers = {\"layer norm\": partial(make, nn.LayerNorm), \"batch norm\": partial(make, nn.BatchNorm1d)}\nwith warnings.catch_warnings(action=\"ignore\", category=ReplayWarning):\n    runs = compare(makers, 15_000)\n_, (left, right) = figure(2)\ncurves(runs, left)\ncurves(runs, right, key=\"approx_kl\")\nright.set(ylim=(0, None), ylabel=\"approximate KL\")\nright.get_legend().remove()\nscores = ([score(agent) for agent in agents] for agents in runs.values())\ndamage(*scores, random_return(\"CartPole-v1\"), \"CartPole, batch norm against layer norm\")",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The return is lower late in the run, but five seeds barely tell that from noise. After the first few updates the KL is several times the other agent's, but a few hundredths still looks plausible.",
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The harm is severe when the agent needs a feature that is constant across the batch, as with few envs and long episodes. Here a wind blows from the left or the right for a whole episode\nof 128 steps, a sensor reads it, and the agent earns 1 for each step in which it leans the right way. There is one env, so a rollout holds one wind.",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nclass Wind(gym.Env):\n    observation_space, action_space = Box(-9, 9, (1,)), Discrete(2)\n\n    def read(self):\n        return self.np_random.normal(2 * self.wind - 1, 0.3, 1).astype(\"float32\")\n\n    def reset(self, *, seed=None, options=None):\n        super().reset(seed=seed)\n        self.t, self.wind = 0, self.np_random.integers(2)\n        return self.read(), {}\n\n    def step(self, action):\n        self.t += 1\n        return self.read(), float(action == self.wind), False, self.t == 128, {}\n\n\nalone = {\"env\": Wind, \"n_envs\": 1, \"n_steps\": 128, \"gamma\": 0.5}\nwith warnings.catch_warnings(action=\"ignore\", category=ReplayWarning):\n    windy = compare({label: partial(maker, **alone) for label, maker in makers.items()}, 5_000)\ncurves(windy)\nscores = ([score(agent) for agent in agents] for agents in windy.values())\ndamage(*scores, 64, \"a steady wind and one env, batch norm against layer norm\")",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "In the update, batch norm subtracts the wind and leaves only the sensor's noise.",
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Why, and the fix\n\nBatch norm assumes that every batch comes from one distribution, so that batch statistics and their running average nearly agree. In on-policy RL the distribution changes with the policy: the running average describes the previous rollout, and the batch the current one.\n\nIn a recurrent model the statistics mix in <span title=\"docs/pitfalls/padding.html\">padding</span> and later time steps as well.\n\nNormalise each step on its own: `nn.LayerNorm`, or `nn.GroupNorm` for images. To standardise inputs, use running statistics that stay **frozen from the start of a rollout to the end of its update**, as <span title=\"docs/course/09_normalization.html\">minirl's normaliser</span> does. A pretrained backbone can keep its batch norm if those layers stay in eval mode. Freeze them with `requires_grad_(False)`, and <span title=\"docs/course/06_policy.html\">the policy</span> leaves them in that mode.",
"id": "cell-16"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The test\n\nFirst, acting must not change the model. This catches a missing `.eval()`, here in a PPO whose modules never leave train mode.",
"id": "cell-17"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Policy(minirl.policy.Policy):\n    def train(self, mode=True):\n        return super().train(True)\n\n\nclass NeverSwitches(PPO):\n    def __post_init__(self):\n        with minirl.using(Policy):\n            super().__post_init__()\n\n\ndef test_acting_changes_no_statistics(cls):\n    agent = make(nn.BatchNorm1d, 0, cls, n_envs=4, n_steps=8)\n    before = {name: x.clone() for name, x in agent.policy.model.named_buffers()}\n    agent.predict(agent.collect()[0].obs[0])\n    moved = [name for name, x in agent.policy.model.named_buffers() if not x.equal(before[name])]\n    assert not moved, f\"acting changed {moved}\"\n\n\nfails_then_passes(test_acting_changes_no_statistics, NeverSwitches, PPO)",
"execution_count": null,
"outputs": [],
"id": "cell-18"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Second, at a learning rate of zero, the ratio must be 1 or there must be a warning. minirl cannot make batch norm consistent, so it warns.",
"id": "cell-19"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Unguarded(PPO):\n    def backward(self, batch, first=False):\n        return super().backward(batch, first=False)\n\n\ndef test_ratio_is_one_or_there_is_a_warning(cls):\n    for norm in nn.LayerNorm, nn.BatchNorm1d:\n        agent = make(norm, 0, cls, learning_rate=0, n_envs=4, n_steps=16, n_epochs=1)\n        with warnings.catch_warnings(record=True, action=\"always\") as caught:\n            agent.learn(64, progress_bar=False)\n        said = [str(w.message) for w in caught if \"batch norm\" in str(w.message)]\n        kl = agent.history[\"approx_kl\"][0]\n        assert bool(said) == (kl > 1e-9), f\"{norm.__name__}: KL {kl:.1g}, warnings {said}\"\n    print(said[0])\n\n\nfails_then_passes(test_ratio_is_one_or_there_is_a_warning, Unguarded, PPO)",
"execution_count": null,
"outputs": [],
"id": "cell-20"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Seen in the wild\n\n- Stable-Baselines3 did not switch modes until a user [reported unexpected predictions](https://github.com/DLR-RM/stable-baselines3/issues/535) with batch norm and dropout. [The fix](https://github.com/DLR-RM/stable-baselines3/pull/537) added the `eval` and `train` calls.\n- CoinRun uses batch statistics for acting as well as learning. [Its author explains](https://github.com/openai/coinrun/issues/41) that different statistics would shift the acting policy away from the one being trained, and that this choice works reasonably well in practice.\n- A [SEED RL maintainer](https://github.com/google-research/seed_rl/issues/28) warns that batch norm makes actors more off-policy, and suggests layer norm.",
"id": "cell-21"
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

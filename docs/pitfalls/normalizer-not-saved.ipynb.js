save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Observation normalisation statistics are not saved\n\n> A policy trained on normalised observations needs the running statistics, which are often in a wrapper outside the checkpoint.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. This page also needs MuJoCo: `pip install \"gymnasium[mujoco]\"`. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import copy\nimport tempfile\nfrom pathlib import Path\n\nimport gymnasium as gym\nimport numpy as np\nimport torch\nfrom gymnasium.spaces import Box\nfrom gymnasium.wrappers import NormalizeObservation, TransformObservation\n\nimport minirl\nfrom minirl import PPO\nfrom minirl.testing.trials import compare, damage, fails_then_passes, random_return\nfrom minirl.tools.style import BLUE, GREY, VERMILION, figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Symptom\n\nTraining succeeds, but the loaded agent fails. `load_state_dict` said `<All keys matched successfully>`, the env is built by the same function, and the weights are identical.\n\nSometimes the first episodes after loading are bad and later ones are better.\n\n## The bug\n\nThe env is wrapped so that its observations are standardised, and the checkpoint holds the network. Here a Pendulum's readings are all near 100, as a temperature or a price might be.",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "def near_100(name=\"Pendulum-v1\"):\n    env = gym.make(name)\n    return TransformObservation(\n        env, lambda obs: obs + 100, Box(0, 200, env.observation_space.shape)\n    )\n\n\ntraining_env = NormalizeObservation(near_100())\ntraining_env.reset(seed=0)\nfor t in range(100):\n    training_env.step([np.sin(t / 5)])\n\nlater_env = NormalizeObservation(near_100())  # the bug: the same code, and none of the state\nprint(\"the env gives:            \", near_100().reset(seed=1)[0].round(2))\nprint(\"in training, the net saw: \", training_env.reset(seed=1)[0].round(2))\nprint(\"after loading, it sees:   \", later_env.reset(seed=1)[0].round(2))",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The new wrapper takes its one observation as the mean, so it outputs almost zero. Leave the wrapper out and the network gets 100 where it expects about 1.\n\nThis function makes the same mistake with a minirl agent, by keeping its network and nothing else.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "def weights_only(agent):\n    loaded = PPO(agent.env, normalize_obs=False, seed=0)\n    loaded.policy.model.load_state_dict(agent.policy.model.state_dict())\n    return loaded\n\n\ndef save_and_load(agent):\n    with tempfile.TemporaryDirectory() as folder:\n        agent.save(Path(folder, \"agent.pt\"))\n        return minirl.load(Path(folder, \"agent.pt\"), env=agent.env)",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The damage\n\nThe further the raw observations are from zero mean and unit variance, the more the statistics matter. So start with a CartPole whose readings are near 100. We evaluate ten trained agents with their saved statistics, with a fresh wrapper, and with no normalisation. Each dot is one agent's mean over 20 episodes.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Unrecognised(NormalizeObservation):\n    \"\"\"minirl refuses Gymnasium's wrapper, so this one hides the attribute that identifies it.\"\"\"\n\n    update_running_mean = property()\n\n\ndef load_three_ways(make, name):\n    (agents,) = compare({\"PPO\": lambda seed: PPO(make, seed=seed)}, 20_000, seeds=10).values()\n    ways = {\n        \"statistics saved\": (save_and_load, make),\n        \"a fresh wrapper\": (weights_only, lambda: Unrecognised(make())),\n        \"no wrapper\": (weights_only, make),\n    }\n    scores = [\n        [minirl.evaluate(load(agent), env, seed=0).mean for agent in agents]\n        for load, env in ways.values()\n    ]\n    floor = random_return(make, episodes=100)\n\n    _, ax = figure()\n    colors = [BLUE, VERMILION, VERMILION]\n    for bar in ax.bar(list(ways), np.mean(scores, 1), 0.6, color=colors, alpha=0.6)[1:]:\n        bar.set(hatch=\"//\", edgecolor=\"white\")\n    ax.plot(np.arange(3)[:, None] + np.linspace(-0.15, 0.15, 10), scores, \"k.\")\n    ax.axhline(floor, color=GREY, linestyle=\":\")\n    ax.set(xlabel=\"how the agent was loaded\", ylabel=\"evaluation return\")\n    print(damage(scores[0], scores[2], floor, f\"{name}, 20k steps, evaluated on raw observations\"))\n    print(damage(scores[0], scores[1], floor, f\"{name}, 20k steps, behind a fresh wrapper\"))",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nload_three_ways(lambda: near_100(\"CartPole-v1\"), \"CartPole near 100\")",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The dotted line is a random policy's return. Without its statistics, every agent has lost all that it learned. A fresh wrapper relearns some statistics as it goes, which saves a few agents and leaves most far below their true score.\n\nHopper's raw observations are nearer the standard scale, and there the same mistakes cost less.",
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nload_three_ways(lambda: gym.make(\"Hopper-v5\"), \"Hopper\")",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Raw observations cost about half of the gain. A fresh wrapper does these briefly trained agents no harm. The fully trained Hopper in the report below lost far more.\n\n## Why, and the fix\n\nThe running mean and variance are learned from data and affect the action, so they are parameters of the policy. Save them with it. In minirl the <span title=\"docs/course/09_normalization.html\">normaliser</span> is a submodule of the <span title=\"docs/course/06_policy.html\">policy</span>, and `predict` takes raw observations. minirl refuses an env with Gymnasium's `NormalizeObservation` or `NormalizeReward`. If you must use a wrapper elsewhere, write its statistics into the same file as the weights, at the same moment.\n\nThen **freeze them for evaluation**. Otherwise each episode's score depends on earlier ones, and evaluating can change training. With Gymnasium's wrapper, set `update_running_mean = False`.\n\nSave the reward scale too, since the value function is in those units. With several workers the statistics can also <span title=\"docs/pitfalls/unsynchronized-normalizers.html\">drift apart</span>.\n\n## The test\n\nTrain on observations far from zero, so that the statistics cannot be neutral. The loaded agent must give the same actions for the same *raw* observations, before and after it has been evaluated.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "def test_the_loaded_agent_acts_the_same(reload):\n    agent = PPO(near_100, n_envs=2, n_steps=32, n_epochs=2, seed=0).learn(128, progress_bar=False)\n    obs = 100 + np.random.default_rng(0).normal(size=(20, 3))\n    loaded = reload(agent)\n\n    gap = abs(\n        loaded.predict(obs, deterministic=True)[0] - agent.predict(obs, deterministic=True)[0]\n    )\n    assert gap.max() == 0, f\"the actions differ by up to {gap.max():.2g}\"\n    assert np.array_equal(loaded.predict_value(obs), agent.predict_value(obs)), \"the values differ\"\n\n    before = copy.deepcopy(loaded.policy.state_dict())\n    minirl.evaluate(loaded, episodes=1, seed=0)\n    torch.testing.assert_close(loaded.policy.state_dict(), before, rtol=0, atol=0)\n\n\nfails_then_passes(test_the_loaded_agent_acts_the_same, weights_only, save_and_load)",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "In your own code, load in a new process, since a wrapper left in the old one can hide the bug. The test for <span title=\"docs/pitfalls/checkpoint-portability.html\">portable checkpoints</span> does that for minirl.\n\nA resumed run must use the statistics too. Compare what its collector records with `predict`.",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "trained = PPO(near_100, n_envs=2, n_steps=32, n_epochs=2, seed=0).learn(128, progress_bar=False)\nrollout, _ = save_and_load(trained).collect()\nmeans, _ = trained.predict(rollout.obs[0], deterministic=True)\nnp.testing.assert_allclose(rollout.params[0, :, :1], means, atol=1e-4)",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Seen in the wild\n\n- A published CleanRL model for Hopper [scored 3.83 ± 5.28](https://github.com/vwxyzjn/cleanrl/issues/425), although its training curves were normal. A [proposed fix](https://github.com/vwxyzjn/cleanrl/pull/556) traces that to saving only the agent's `state_dict` and evaluating behind a fresh wrapper. It also notes that the fresh statistics partly correct themselves over long episodes, so the harm varies.\n- Stable Baselines' DDPG [left out its observation and return statistics](https://github.com/hill-a/stable-baselines/issues/228), because they were not trainable variables. ChainerRL's PPO [needed a change](https://github.com/chainer/chainerrl/pull/377) to save its normaliser.",
"id": "cell-15"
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

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Explained variance and clip fraction are logged wrongly\n\n> Swapped arguments or a missing average do not affect training, but make a working critic or clip range look broken.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import numpy as np\nimport pytest\n\nfrom minirl import PPO\nfrom minirl.advantages import explained_variance\nfrom minirl.testing.trials import fails_then_passes\nfrom minirl.tools.style import RIGHT, WRONG, figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Symptom\n\nExplained variance is well below zero for the first part of a run, yet the agent learns well. Or the clip fraction is higher than another library reports with the same hyperparameters.\n\n## The bug\n\nExplained variance is $1 - \\operatorname{Var}(R - V) / \\operatorname{Var}(R)$, for returns $R$ and values $V$. Its two arguments have the same shape and type, and libraries disagree about their order. Take returns of 0 and 2, and a critic that has got halfway, to 0 and 1:",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "values, returns = np.array([0.0, 1.0]), np.array([0.0, 2.0])\nprint(\"right:  \", explained_variance(values, returns))\nprint(\"swapped:\", explained_variance(returns, values))",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The second bug is a typo. The loop appends each `clip_fraction` to `clip_fractions`, and the logger is given the first name. This PPO makes both mistakes, and keeps the right figures beside the wrong ones.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Misreporting(PPO):\n    def prepare(self, *args):\n        self.data = super().prepare(*args)\n        return self.data\n\n    def policy_loss(self, batch, dist):\n        terms = super().policy_loss(batch, dist)\n        self.clip_fraction = terms[\"clip_fraction\"].item()\n        return terms\n\n    def update(self, rollout, episodes=()):\n        super().update(rollout, episodes)\n        wrong = {\n            \"explained_variance\": explained_variance(self.data.returns, rollout.values),  # swapped\n            \"clip_fraction\": np.mean(self.clip_fraction),  # the last minibatch only\n        }\n        for key, value in wrong.items():\n            self.history.record(f\"true {key}\", self.history[key][-1])\n            self.history.record(key, value)",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The damage\n\nLearning is unaffected, but the log misleads. Here is one CartPole run, logged both ways.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nhistory = Misreporting(\"CartPole-v1\", seed=0).learn(15_000, progress_bar=False).history\n\nfig, axes = figure(2)\nfor ax, key, bug in zip(\n    axes, [\"explained_variance\", \"clip_fraction\"], [\"swapped\", \"last minibatch\"]\n):\n    ax.plot(history[\"timesteps\"], history[f\"true {key}\"], label=\"true\", **RIGHT)\n    ax.plot(history[\"timesteps\"], history[key], label=bug, **WRONG)\n    ax.set(xlabel=\"env steps\", ylabel=key.replace(\"_\", \" \"), xticks=[0, 5000, 10_000, 15_000])\n    ax.legend()\n    true, logged = np.mean(history[f\"true {key}\"]), np.mean(history[key])\n    print(f\"mean {key}: {true:.2f}, logged as {logged:.2f}\")",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The swapped explained variance is too low early in the run. Late in the run it is too high: the pole seldom falls, so the returns vary less than the values. The last minibatch tends to overstate the clip fraction.\n\n## Why, and the fix\n\nThe swap divides by the variance of the *values*. Early in training, the values vary less than the returns do, so the result is too low. For a critic with a constant output it should be 0, and is minus infinity. Call such a function with keywords.\n\nThe last minibatch is not a fair sample of an update. The first has a ratio of exactly 1 and clips nothing, and the last comes after almost all of the movement. Keep one row of metrics for each minibatch and average them all in one place, weighted by their steps, as <span title=\"docs/course/12_loop.html\">the loop</span> does.\n\nEven the right explained variance ignores a constant error, so a critic that is 100 too high everywhere, as a <span title=\"docs/pitfalls/truncation.html\">wrong bootstrap</span> might leave it, scores 1. Read it beside the value loss. When the returns do not vary it is undefined, and minirl's <span title=\"docs/course/10_advantages.html\">version</span> gives -1, never NaN.",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "assert explained_variance(values=values, returns=returns) == 0.75\nassert explained_variance(values=returns + 100, returns=returns) == 1\nassert explained_variance(values=values, returns=np.ones(2)) == -1",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The test\n\nTesting the function is not enough, since in both bugs the function was right and the call was wrong. Run one update, recompute each number from its definition, and compare it with what reached the log.",
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "def test_the_log_tells_the_truth(algorithm, key):\n    clipped = []\n\n    class Watched(algorithm):\n        def policy_loss(self, batch, dist):\n            ratio = (dist.log_prob(batch.samples) - batch.log_probs).exp()\n            clipped.extend(((ratio - 1).abs() > 0.05).tolist())\n            return super().policy_loss(batch, dist)\n\n    settings = {\"clip_range\": 0.05, \"learning_rate\": 3e-3, \"normalize_reward\": False}\n    agent = Watched(\"CartPole-v1\", n_envs=1, n_steps=65, batch_size=32, seed=0, **settings)\n    rollout, _ = agent.collect()\n    returns = agent.prepare(rollout).returns\n    agent.update(rollout)\n    expected = {\n        \"explained_variance\": 1 - np.var(returns - rollout.values) / np.var(returns),\n        \"clip_fraction\": np.mean(clipped),\n    }[key]\n    (logged,) = agent.history[key]\n    assert logged == pytest.approx(expected, abs=1e-6), f\"{key} is {expected:.3f}, not {logged:.3f}\"\n\n\nfor key in (\"explained_variance\", \"clip_fraction\"):\n    fails_then_passes(lambda each, k=key: test_the_log_tells_the_truth(each, k), Misreporting, PPO)",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Seen in the wild\n\n- Stable-Baselines3 [passed returns and values in the wrong order](https://github.com/DLR-RM/stable-baselines3/issues/225), in both PPO and A2C, until [November 2020](https://github.com/DLR-RM/stable-baselines3/pull/227).\n- Its PPO also [logged `clip_fraction` where it meant `clip_fractions`](https://github.com/DLR-RM/stable-baselines3/issues/149), which was [fixed](https://github.com/DLR-RM/stable-baselines3/pull/150) a few months before.",
"id": "cell-12"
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

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Hunt 4: The hopper that falls over\n\n> After a small change to the loss, a robot's return is about half.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. This page also needs MuJoCo: `pip install \"gymnasium[mujoco]\"`. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import torch\n\nfrom minirl import PPO\nfrom minirl.agent import approx_kl\nfrom minirl.distributions import Gaussian\nfrom minirl.ppo import clipped_objective\nfrom minirl.testing.trials import compare, curves\nfrom minirl.tools.style import figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The code\n\nYour one-legged robot has three motors, each with a range of ±1. To reduce wear, you add a small penalty for a mean\naction that lies outside the range, and log how hard the motors work.",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Gentle(PPO):\n    \"\"\"PPO that keeps its means within the motors' range, and logs how hard the motors work.\"\"\"\n\n    def policy_loss(self, batch, dist):\n        limit = torch.as_tensor(self.action_space.high, device=dist.mean.device)\n        actions = batch.samples.clamp(-limit, limit)\n        overshoot = (dist.mean.abs() - limit).relu().square().sum(-1).mean()\n\n        log_ratio = dist.log_prob(actions) - batch.log_probs\n        ratio = log_ratio.exp()\n        gain = clipped_objective(ratio, batch.advantages, self.clip_range).mean()\n        return {\n            \"policy_loss\": 0.01 * overshoot - gain,\n            \"approx_kl\": approx_kl(log_ratio),\n            \"clip_fraction\": ((ratio - 1).abs() > self.clip_range).float().mean(),\n            \"effort\": (actions / limit).square().mean(),\n        }",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The evidence\n\nThe healthy run is minirl's PPO. Both start with a standard deviation of 1. The task is Hopper, which needs MuJoCo.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nmakers = {\n    \"healthy\": lambda seed: PPO(\"Hopper-v5\", n_steps=32, log_std_init=0, seed=seed),\n    \"yours\": lambda seed: Gentle(\"Hopper-v5\", n_steps=32, log_std_init=0, seed=seed),\n}\nruns = compare(makers, 12_000, seeds=3)\nfig, axes = figure(3)\nfor ax, key in zip(axes, [\"episode_return\", \"approx_kl\", \"entropy\"]):\n    curves(runs, ax, key)\n    ax.get_legend().remove()\nfor band in list(axes[1].collections):\n    band.remove()  # an interval can reach below zero, which a log axis cannot show\naxes[1].set_yscale(\"log\")\nfig.legend(*ax.get_legend_handles_labels(), loc=\"outside upper center\", ncols=2, frameon=False);",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The penalty is the obvious suspect, since it is the only new term.",
"id": "cell-6"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Hints\n\n<details><summary>Hint 1</summary>\n\nThe means start near 0, where the penalty is exactly 0. Yet the KL is huge from the first update. Either the policy changes greatly, or the\nKL measures something other than its movement. One short run tells which: set `learning_rate=0`.\n\n</details>\n\n<details><summary>Hint 2</summary>\n\nWith the parameters fixed, the KL stays large. It comes from a ratio of two probabilities, which must be 1 if both are of the same\naction under the same policy. The policy is the same.\n\n</details>\n\n<details><summary>Hint 3</summary>\n\n`batch.log_probs` was stored with the rollout. For which action? A standard normal sample lies outside ±1 a third of the time.\n\n</details>",
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Exercises\n\n**1. Fix `Gentle`.** Here it is again. Keep the penalty, and keep `effort` as a measure of what the motors really did.",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "from minirl.testing.exercises import check, close",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Gentle(PPO):\n    \"\"\"PPO that keeps its means within the motors' range, and logs how hard the motors work.\"\"\"\n\n    def policy_loss(self, batch, dist):\n        limit = torch.as_tensor(self.action_space.high, device=dist.mean.device)\n        actions = batch.samples.clamp(-limit, limit)\n        overshoot = (dist.mean.abs() - limit).relu().square().sum(-1).mean()\n\n        log_ratio = dist.log_prob(actions) - batch.log_probs\n        ratio = log_ratio.exp()\n        gain = clipped_objective(ratio, batch.advantages, self.clip_range).mean()\n        return {\n            \"policy_loss\": 0.01 * overshoot - gain,\n            \"approx_kl\": approx_kl(log_ratio),\n            \"clip_fraction\": ((ratio - 1).abs() > self.clip_range).float().mean(),\n            \"effort\": (actions / limit).square().mean(),\n        }",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(Gentle)\ndef _(answer):\n    agent = answer(\"Pendulum-v1\", n_envs=2, n_steps=16, log_std_init=1, seed=0)  # a range of ±2\n    (batch,) = agent.prepare(agent.collect()[0]).epoch()\n    mean, log_std = batch.params.chunk(2, -1)\n    near, far = Gaussian(mean + 0.5, log_std), Gaussian(0 * mean + 5, log_std)\n\n    kl = agent.policy_loss(batch, Gaussian(mean, log_std))[\"approx_kl\"]\n    assert close(kl, 0), f\"No weight has moved, and yet the KL is {kl.item():.2g}.\"\n    got, plain = agent.policy_loss(batch, near), PPO.policy_loss(agent, batch, near)\n    assert close(got[\"policy_loss\"], plain[\"policy_loss\"]), (\n        \"The ratio starts at 1. But with its means in range, this loss should be PPO's, and is not.\"\n    )\n    assert got[\"effort\"] <= 1, \"The effort counts more than a motor can give.\"\n    effort = (batch.samples.clamp(-2, 2) / 2).square().mean()\n    assert close(got[\"effort\"], effort), \"The effort has changed.\"\n    got, plain = agent.policy_loss(batch, far), PPO.policy_loss(agent, batch, far)\n    assert got[\"policy_loss\"] > plain[\"policy_loss\"] + 0.01, \"The penalty was not the bug.\"",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\nclass Gentle(PPO):\n    \"\"\"PPO that keeps its means within the motors' range, and logs how hard the motors work.\"\"\"\n\n    def policy_loss(self, batch, dist):\n        limit = torch.as_tensor(self.action_space.high, device=dist.mean.device)\n        actions = batch.samples.clamp(-limit, limit)\n        overshoot = (dist.mean.abs() - limit).relu().square().sum(-1).mean()\n\n        log_ratio = dist.log_prob(batch.samples) - batch.log_probs\n        ratio = log_ratio.exp()\n        gain = clipped_objective(ratio, batch.advantages, self.clip_range).mean()\n        return {\n            \"policy_loss\": 0.01 * overshoot - gain,\n            \"approx_kl\": approx_kl(log_ratio),\n            \"clip_fraction\": ((ratio - 1).abs() > self.clip_range).float().mean(),\n            \"effort\": (actions / limit).square().mean(),\n        }\n```\n\nThe clamped action is right for `effort` and wrong for the ratio. The old log-probability is that of the unclamped sample, so the new one must be too. The clamp belongs to the env.\n\nClamping moves a sample towards the mean, where the density is higher, so the ratio was far above 1 and the KL was huge. PPO clips such a ratio only if the advantage is positive. The remaining gradient made actions at the bounds less likely, which widened the Gaussian and raised its entropy.\n\nTaking both log-probabilities of the clamped action gives a ratio of 1, but a biased gradient, so the check refuses that too.\n\nIn the field guide: <span title=\"docs/pitfalls/clipped-action.html\">the clipped action is stored</span>.\n\n</details>",
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Next: <span title=\"docs/hunts/05_perfect_in_practice.html\">perfect only in training</span>.",
"id": "cell-13"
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

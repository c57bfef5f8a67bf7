save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Hunt 3: A slow climb\n\n> The agent learns, but far more slowly than usual.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import numpy as np\nimport torch\n\nfrom minirl import PPO\nfrom minirl.distributions import Categorical\nfrom minirl.sequences import Batch\nfrom minirl.testing.trials import compare, curves\nfrom minirl.tools.style import figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The code\n\nIf an action has a negative advantage and has become far more likely, its term in PPO's loss is unbounded. *Dual-clip PPO* ([Ye and others, 2020](https://github.com/YeDeheng/Dual-Clip-PPO/wiki)) bounds it with a second clip. You write it for Discrete actions, and try it on CartPole first.",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "class DualClip(PPO):\n    \"\"\"PPO in which a bad step can cost at most three times its advantage.\"\"\"\n\n    def log_prob(self, logits, actions):\n        return logits.log_softmax(-1).gather(-1, actions.unsqueeze(-1))\n\n    def policy_loss(self, batch, dist):\n        new = self.log_prob(dist.logits, batch.samples)\n        old = self.log_prob(batch.params, batch.samples)\n        ratio, advantages = (new - old).exp(), batch.advantages\n        clipped = ratio.clamp(1 - self.clip_range, 1 + self.clip_range)\n        gain = torch.minimum(ratio * advantages, clipped * advantages)\n        gain = torch.where(advantages < 0, torch.maximum(gain, 3 * advantages), gain)\n        return {\n            \"policy_loss\": -gain.mean(),\n            \"approx_kl\": (ratio - 1 - (new - old)).mean(),\n            \"clip_fraction\": (ratio != clipped).float().mean(),\n        }",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The evidence\n\nThe healthy run is minirl's PPO. Neither has an entropy bonus.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nmakers = {\n    \"healthy\": lambda seed: PPO(\"CartPole-v1\", ent_coef=0, seed=seed),\n    \"yours\": lambda seed: DualClip(\"CartPole-v1\", ent_coef=0, seed=seed),\n}\nruns = compare(makers, 18_000, seeds=3)\nfig, axes = figure(3)\nfor ax, key in zip(axes, [\"episode_return\", \"clip_fraction\", \"explained_variance\"]):\n    curves(runs, ax, key)\n    ax.get_legend().remove()\nfig.legend(*ax.get_legend_handles_labels(), loc=\"outside upper center\", ncols=2, frameon=False);",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "It does learn. It would be easy to decide that the second clip is too cautious, and to raise the learning rate.\n(The healthy critic's late swings are <span title=\"docs/guides/metrics.html#a-healthy-run\">usual once the pole seldom falls</span>.)",
"id": "cell-6"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Hints\n\n<details><summary>Hint 1</summary>\n\nYour critic learns, so the observations, rewards and returns are correct. The second clip is not the cause: it acts at a ratio of 3, and few ratios reach 1.2. The policy is barely changing.\n\n</details>\n\n<details><summary>Hint 2</summary>\n\nThe learning rate is that of the healthy run, and Adam takes steps of much the same size whatever the scale of the loss. So the\ngradient is not merely small. Its direction must change from one minibatch to the next, so that the steps cancel. What could remove the link between an action and its advantage?\n\n</details>\n\n<details><summary>Hint 3</summary>\n\n`mean()` turns anything into one number. Print the shape of each tensor before it does.\n\n</details>",
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Exercises\n\n**1. Fix `DualClip`.** Here it is again. Keep both clips and the three terms that it returns.",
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
"source": "class DualClip(PPO):\n    \"\"\"PPO in which a bad step can cost at most three times its advantage.\"\"\"\n\n    def log_prob(self, logits, actions):\n        return logits.log_softmax(-1).gather(-1, actions.unsqueeze(-1))\n\n    def policy_loss(self, batch, dist):\n        new = self.log_prob(dist.logits, batch.samples)\n        old = self.log_prob(batch.params, batch.samples)\n        ratio, advantages = (new - old).exp(), batch.advantages\n        clipped = ratio.clamp(1 - self.clip_range, 1 + self.clip_range)\n        gain = torch.minimum(ratio * advantages, clipped * advantages)\n        gain = torch.where(advantages < 0, torch.maximum(gain, 3 * advantages), gain)\n        return {\n            \"policy_loss\": -gain.mean(),\n            \"approx_kl\": (ratio - 1 - (new - old)).mean(),\n            \"clip_fraction\": (ratio != clipped).float().mean(),\n        }",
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
"source": "# The check\n@check(DualClip)\ndef _(answer):\n    old = torch.tensor([[0.2, 0.8], [0.8, 0.2], [0.2, 0.8], [0.8, 0.2]]).log()\n    new = torch.tensor([[0.22, 0.78], [0.6, 0.4], [0.1, 0.9], [0.2, 0.8]]).log().requires_grad_()\n    actions, advantages = torch.tensor([0, 1, 0, 1]), torch.tensor([1.0, 2, -1, -1])\n    log_probs, zeros = torch.full((4,), 0.2).log(), torch.zeros(4)\n    batch = Batch([], np.arange(4), actions, old, log_probs, zeros, advantages, zeros)\n    terms = answer(\"CartPole-v1\", seed=0).policy_loss(batch, Categorical(new))\n    loss = terms[\"policy_loss\"]\n    assert not close(loss, 0.325), \"That is plain PPO. The second clip was not the bug.\"\n    assert close(loss, 0.075), (\n        \"For ratios 1.1, 2, 0.5, 4 and advantages 1, 2, -1, -1, \"\n        f\"the loss should be 0.075, and it is {loss.item():.3f}.\"\n    )\n    assert loss.requires_grad, \"The loss is right, but it has no gradient.\"\n    assert close(terms[\"approx_kl\"], 0.5296), \"The loss is right, but the KL is not.\"\n    assert close(terms[\"clip_fraction\"], 0.75), \"The loss is right, but the clip fraction is not.\"",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\nclass DualClip(PPO):\n    \"\"\"PPO in which a bad step can cost at most three times its advantage.\"\"\"\n\n    def log_prob(self, logits, actions):\n        return logits.log_softmax(-1).gather(-1, actions.unsqueeze(-1)).squeeze(-1)\n\n    def policy_loss(self, batch, dist):\n        new = self.log_prob(dist.logits, batch.samples)\n        old = self.log_prob(batch.params, batch.samples)\n        ratio, advantages = (new - old).exp(), batch.advantages\n        clipped = ratio.clamp(1 - self.clip_range, 1 + self.clip_range)\n        gain = torch.minimum(ratio * advantages, clipped * advantages)\n        gain = torch.where(advantages < 0, torch.maximum(gain, 3 * advantages), gain)\n        return {\n            \"policy_loss\": -gain.mean(),\n            \"approx_kl\": (ratio - 1 - (new - old)).mean(),\n            \"clip_fraction\": (ratio != clipped).float().mean(),\n        }\n```\n\n`gather` keeps the axis that it picks from, so the ratio was `[N, 1]`. The advantages are `[N]`, so their product broadcast to `[N, N]`: every ratio times every advantage. The mean hid the shape.\n\nEach action was thus weighted by the mean advantage of its minibatch. That is near 0, and of either sign, so the steps mostly\ncancelled and few ratios reached the clip. An action's own advantage is one term of the 256 in that mean, which was enough to learn slowly. The critic has its own loss, so it was unaffected.\n\nIn the field guide: <span title=\"docs/pitfalls/broadcasting.html\">broadcasting</span>.\n\n</details>",
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Next: <span title=\"docs/hunts/04_never_hops.html\">the hopper that falls over</span>.",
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

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Broadcasting (B, 1) against (B,) in a loss\n\n> Shapes `(B, 1)` and `(B,)` broadcast to `(B, B)`, and the mean hides it: every step is trained on every step's target.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import warnings\n\nimport pytest\nimport torch\nimport torch.nn.functional as F\nfrom torch import nn\n\nfrom minirl import PPO\nfrom minirl.testing.trials import compare, curves, damage, fails_then_passes, random_return, score\nfrom minirl.tools.style import RIGHT, WRONG, figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Symptom\n\nThere is no error, but the value loss stops falling, explained variance stays near 0, and the critic gives almost the same number for every state. If the mistake is in the policy loss instead, the return rises very slowly, or not at all.\n\n`F.mse_loss` warns: `Using a target size (torch.Size([2])) that is different to the input size (torch.Size([2, 1]))`. A hand-written `(values - returns) ** 2` does not.\n\n## The bug\n\nA value head is `nn.Linear(width, 1)`, so it returns a column. The returns are a flat vector. Take a critic that is exactly right about two states:",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "values, returns = torch.tensor([[0.0], [1.0]]), torch.tensor([0.0, 1.0])\n\nerrors = (values - returns) ** 2\nprint(errors, \"mean:\", errors.mean().item())\nwith warnings.catch_warnings(record=True, action=\"always\") as caught:\n    F.mse_loss(values, returns)\nprint(\"UserWarning:\", caught[0].message)",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The loss should be 0 and is 0.5. The diagonal holds the intended errors. The rest compares each value with the *other* state's return.\n\nThe bug can be in either of PPO's losses:",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "class ColumnValues(PPO):\n    def value_loss(self, batch, values):\n        return ((values[:, None] - batch.returns) ** 2).mean()\n\n\nclass ColumnAdvantages(PPO):\n    def policy_loss(self, batch, dist):\n        return super().policy_loss(batch._replace(advantages=batch.advantages[:, None]), dist)",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The damage\n\nFit a straight line to twenty returns that lie on one, with each loss.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "states = torch.linspace(-1, 1, 20)[:, None]\ntargets = 2 + 2 * states[:, 0]\n\nfig, ax = figure()\nax.plot(states, targets, \"k.\", label=\"returns\")\nfor label, shape, style in [(\"(B,) - (B,)\", (20,), RIGHT), (\"(B, 1) - (B,)\", (20, 1), WRONG)]:\n    line = torch.zeros(2, requires_grad=True)\n    for _ in range(100):\n        fitted = line[0] + line[1] * states\n        (gradient,) = torch.autograd.grad(((fitted.view(shape) - targets) ** 2).mean(), line)\n        line.data -= 0.3 * gradient\n    ax.plot(states, fitted.detach(), label=label, **style)\nax.set(xlabel=\"state\", ylabel=\"value\")\nax.legend();",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The broadcast critic has learned the mean and nothing else. Now PPO on CartPole, five seeds each:",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nruns = compare(\n    {\n        \"shapes match\": lambda seed: PPO(\"CartPole-v1\", seed=seed),\n        \"advantages are a column\": lambda seed: ColumnAdvantages(\"CartPole-v1\", seed=seed),\n        \"values are a column\": lambda seed: ColumnValues(\"CartPole-v1\", seed=seed),\n    },\n    steps=20_000,\n)\ncurves(runs)\nright, wrong, _ = ([score(agent) for agent in agents] for agents in runs.values())\ndamage(right, wrong, random_return(\"CartPole-v1\"), \"CartPole, 20k steps, advantages as a column\")",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "In the policy loss the bug removes all of the learning. In the value loss it has no effect for the first half of the run, and then the return stalls. A constant baseline is enough to start learning CartPole.\n\n## Why, and the fix\n\nBroadcasting aligns shapes from the right, so `(B,)` is read as one row, `(1, B)`. Averaging the square over all pairs gives\n\n$$\\frac{1}{B^2}\\sum_{i,j}(v_i - R_j)^2 = \\frac{1}{B}\\sum_i (v_i - \\bar R)^2 + \\operatorname{Var}(R).$$\n\nEvery value is pulled to the batch's mean return, and the loss cannot fall below the variance of the returns. In the policy loss each action is weighted by its minibatch's *mean* advantage, to which its own contributes only $1/B$.\n\nUse one shape for all per-step quantities, and check the model's output against it. Drop the last axis with `squeeze(-1)`. A bare `squeeze()` also drops a batch axis of length 1, so it fails with one env.",
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "one_env = torch.zeros(5, 1, 1)  # [T, B, 1]\nprint(\n    \"squeeze(-1):\", tuple(one_env.squeeze(-1).shape), \" squeeze():\", tuple(one_env.squeeze().shape)\n)",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "minirl's <span title=\"docs/course/04_models.html\">model contract</span> compares shapes exactly, so both mistakes raise an error at the first step:",
"id": "cell-12"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Model(nn.Module):\n    def __init__(self, finish):\n        super().__init__()\n        self.actor, self.critic, self.finish = nn.Linear(4, 2), nn.Linear(4, 1), finish\n\n    def forward(self, obs, state):\n        return self.actor(obs), self.finish(self.critic(obs)), state\n\n\nfor finish in (lambda value: value, torch.squeeze):\n    with pytest.raises(ValueError, match=\"pitfalls/broadcasting\") as refusal:\n        PPO(\"CartPole-v1\", model=lambda *spaces, f=finish: Model(f), n_envs=1).collect()\n    print(refusal.value)",
"execution_count": null,
"outputs": [],
"id": "cell-13"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<span title=\"docs/pitfalls/log-prob-shape.html\">Unsummed log-probabilities</span> and <span title=\"docs/pitfalls/ragged-rollout.html\">rollouts of uneven length</span> are also hidden by broadcasting.\n\n## The test\n\nShuffle the targets and leave the predictions alone: **the loss must change**. This needs no expected value, and works on any loss.",
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "def test_each_step_meets_its_own_target(algorithm):\n    agent = algorithm(\"CartPole-v1\", n_envs=2, n_steps=8, seed=0)\n    (batch,) = agent.prepare(agent.collect()[0]).epoch()\n    torch.manual_seed(0)\n    dist = agent.policy.distribution(torch.randn_like(batch.params))  # so that the ratios differ\n    shuffled = batch._replace(returns=batch.returns.roll(1), advantages=batch.advantages.roll(1))\n    before, after = (agent.loss(each, dist, batch.returns) for each in (batch, shuffled))\n    for term in (\"value_loss\", \"policy_loss\"):\n        assert not torch.isclose(before[term], after[term]), f\"{term} ignores the pairing\"\n    assert before[\"value_loss\"] == 0, \"a perfect critic must have no loss\"\n\n\nfails_then_passes(test_each_step_meets_its_own_target, ColumnValues, PPO)\nfails_then_passes(test_each_step_meets_its_own_target, ColumnAdvantages, PPO)",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Seen in the wild\n\n- In [DeepRL_Algorithms](https://github.com/RITCHIEHuang/DeepRL_Algorithms/issues/13), advantages were a column and PPO's ratio was flat. The reporter's logs show the agent still improving.\n- [RLinf](https://github.com/RLinf/RLinf/issues/1568) had flat values against a column of returns in a critic loss.\n- [Tianshou](https://github.com/thu-ml/tianshou/pull/155) fixed the shape of `r - v` in A2C, and log-probabilities that were flat for one distribution and a column for another.\n- A reader of *Deep Reinforcement Learning Hands-On* [noticed a square matrix of advantages](https://github.com/PacktPublishing/Deep-Reinforcement-Learning-Hands-On/issues/33), and was persuaded that the mean makes it harmless. The formula above shows that it does not.",
"id": "cell-16"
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

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Dropout makes PPO's ratio differ from 1\n\n> With dropout in the policy, PPO's probability ratio compares two different networks, even before any gradient step.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. This page also needs MuJoCo: `pip install \"gymnasium[mujoco]\"`. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Symptom\n\nThe ratio is not 1 in the first minibatch, before any weight has moved. The clip fraction and approximate KL stay high however far you lower the learning rate, and a KL limit ends updates early. `nn.TransformerEncoderLayer` has dropout by default, as do many pretrained models.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {},
"source": "import copy\nimport warnings\nfrom functools import partial\n\nimport numpy as np\nimport torch\nfrom torch import nn\n\nfrom minirl import PPO\nfrom minirl.errors import ReplayWarning\nfrom minirl.testing.trials import compare, curves, damage, fails_then_passes, random_return, score\nfrom minirl.tools.style import figure",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The bug\n\nScore the same actions with the same weights, in eval mode and in train mode.",
"id": "cell-3"
},
{
"cell_type": "code",
"metadata": {},
"source": "torch.manual_seed(0)\nnet = nn.Sequential(nn.Linear(4, 64), nn.ReLU(), nn.Dropout(0.5), nn.Linear(64, 2))\nobs = torch.randn(1000, 4)\n\nwith torch.no_grad():\n    old = torch.distributions.Categorical(logits=net.eval()(obs))\n    actions = old.sample()\n    new = torch.distributions.Categorical(logits=net.train()(obs))\nratio = (new.log_prob(actions) - old.log_prob(actions)).exp()\nclipped = ((ratio - 1).abs() > 0.2).float().mean()\nprint(f\"ratios from {ratio.min():.2f} to {ratio.max():.2f}; {clipped:.0%} outside the clip range\")",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The weights have not changed, yet many ratios are outside the clip range. Acting in train mode does not help. The actor then drops one random set of units (a *dropout mask*), and the learner another.",
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The damage\n\nWe put dropout into the encoder of an ordinary CartPole agent, and change nothing else.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "def encoder(p, space):\n    return nn.Sequential(nn.Linear(space.shape[0], 64), nn.ReLU(), nn.Dropout(p))\n\n\ndef make(p, seed, cls=PPO, env=\"CartPole-v1\", **settings):\n    return cls(env, encoder=partial(encoder, p), net_arch=(64,), seed=seed, **settings)",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nmakers = {\"none\": partial(make, 0), \"p = 0.5\": partial(make, 0.5), \"p = 0.1\": partial(make, 0.1)}\nwith warnings.catch_warnings(action=\"ignore\", category=ReplayWarning):\n    runs = compare(makers, 15_000)\nfig, (left, right) = figure(2, size=(7.2, 3.4))\ncurves(runs, left)\ncurves(runs, right, key=\"clip_fraction\")\nfor ax in left, right:\n    ax.get_legend().remove()\nfig.legend(*left.get_legend_handles_labels(), loc=\"outside upper center\", ncols=3, frameon=False)\nnone, half, _ = ([score(agent) for agent in agents] for agents in runs.values())\ndamage(none, half, random_return(\"CartPole-v1\"), \"CartPole, dropout 0.5\")",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The clip fraction shows the bug: at 0.5 it is two or three times what it should be for most of the run, and even the common rate of 0.1 raises it. Any cost in return is within the noise of five seeds.",
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "A Gaussian policy should suffer more. The noise in its log-prob is the noise in its mean divided by its standard deviation, so it grows as the policy narrows. MuJoCo's InvertedPendulum is CartPole with a continuous action.",
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nmakers = {\"none\": 0, \"p = 0.5\": 0.5}\nmakers = {label: partial(make, p, env=\"InvertedPendulum-v5\") for label, p in makers.items()}\nwith warnings.catch_warnings(action=\"ignore\", category=ReplayWarning):\n    gaussian = compare(makers, 70_000, seeds=10)\ncurves(gaussian)\nscores = ([score(agent) for agent in agents] for agents in gaussian.values())\ndamage(*scores, random_return(\"InvertedPendulum-v5\"), \"InvertedPendulum, dropout 0.5, 70k steps\")",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Why, and the fix\n\nIn supervised learning, dropout's noise averages out over many steps. PPO instead *thresholds* the ratio, so noise decides which steps contribute a gradient. A2C has no ratio, but it too improves a network other than the one whose actions it scores.\n\nThe noise starts small, because a new policy head has weights near zero, and grows as the policy becomes confident.\n\n- **Remove the dropout.** Set `p = 0` on each `nn.Dropout`, and `dropout=0` on attention and recurrent layers. Each rollout is used only a few times, so there is little overfitting to prevent.\n- If you need it, **replay the mask**: store each action's dropout mask, and reuse it in the update. minirl does not offer this.\n- Do **not** run the update in eval mode. It works on a CPU, and then cuDNN refuses the backward pass of any RNN. See <span title=\"docs/pitfalls/train-mode.html\">train mode</span>.\n\nminirl's <span title=\"docs/course/06_policy.html\">policy</span> acts in eval mode and learns in train mode, so dropout does affect the ratio. <span title=\"docs/course/12_loop.html\">The loop</span> warns if an update's first forward pass differs from the stored outputs. <span title=\"docs/pitfalls/batch-norm.html\">Batch norm</span> triggers the same warning.",
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The test\n\nA model must give the same outputs in both modes. Test a copy with random weights, so that a near-zero head cannot hide the noise.",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "def test_modes_agree(agent):\n    torch.manual_seed(0)\n    model, obs = copy.deepcopy(agent.policy.model), torch.randn(1, 32, 4)\n    for weight in model.parameters():\n        nn.init.normal_(weight, std=0.2)\n    gap = (model.train()(obs, ())[0] - model.eval()(obs, ())[0]).abs().max()\n    assert gap < 1e-6, f\"the logits differ by {gap:.2g} between modes\"\n\n\nfails_then_passes(test_modes_agree, make(0.5, seed=0), PPO(\"CartPole-v1\", seed=0))",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "At a learning rate of zero, the library must warn once about a model with dropout, and never about one without.",
"id": "cell-15"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Unguarded(PPO):\n    def backward(self, batch, first=False):\n        return super().backward(batch, first=False)\n\n\ndef warnings_from(cls, p):\n    agent = make(p, 0, cls, learning_rate=0, n_envs=4, n_steps=16, n_epochs=1)\n    with warnings.catch_warnings(record=True, action=\"always\") as caught:\n        agent.learn(128, progress_bar=False)\n    assert np.all(np.array(agent.history[\"approx_kl\"]) > 1e-9) == (p > 0)\n    return [str(w.message) for w in caught if w.category is ReplayWarning]\n\n\ndef test_dropout_is_named(cls):\n    assert not warnings_from(cls, p=0), \"a false alarm\"\n    said = warnings_from(cls, p=0.5)\n    assert len(said) == 1 and \"dropout, which is off\" in said[0], f\"the warnings were {said}\"\n    print(said[0])\n\n\nfails_then_passes(test_dropout_is_named, Unguarded, PPO)",
"execution_count": null,
"outputs": [],
"id": "cell-16"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Seen in the wild\n\n- [Hausknecht and Wagener (2022)](https://ar5iv.labs.arxiv.org/html/2202.11818) analyse why plain dropout destabilises policy gradients. Their remedy, consistent dropout, trains A2C and PPO stably over a wide range of dropout rates. Of the six frameworks that they surveyed, none supported dropout.\n- In [one of TRL's first issues](https://github.com/huggingface/trl/issues/4), a reader sees ratios that differ from 1, traces them to dropout, and asks whether that is the purpose of the ratio.\n- TRL's later trainers [switch dropout off](https://github.com/huggingface/trl/pull/3234) or offer to. The pull request cites ratios that are not 1 in the first epoch.",
"id": "cell-17"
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

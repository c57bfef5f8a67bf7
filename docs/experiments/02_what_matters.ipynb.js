save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# III.2 What matters in PPO\n\n> Ablations of the discount factor, λ, clipping, epochs and normalisation, and the reasons for PPO's defaults.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "PPO has dozens of hyperparameters. Which are worth tuning? We find out by an **ablation**: start from an agent that works, change one thing, and\n<span title=\"docs/experiments/01_comparing.html\">compare fairly</span>. We use two tasks, since results may differ between them.\n\n- **CartPole** has two discrete actions, and a reward of 1 for each step until the pole falls.\n- **Pendulum** has one continuous action, a torque too weak to lift the pendulum directly. The agent must swing it up and hold it there. Each of the 200 steps costs up to 16, by the distance\n  from upright, so the best return is a little below zero.\n\nTwo hyperparameters decide how far ahead the agent looks. A reward $k$ steps away has the weight $\\gamma^k$, so the discount factor $\\gamma$ sets an **effective horizon** of about $1 / (1 - \\gamma)$ steps. <span title=\"docs/course/10_advantages.html\">GAE</span>\nweights the TD error $k$ steps away by $(\\gamma \\lambda)^k$, and relies on the value function for the rest.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Imports\nimport numpy as np\nimport torch\nfrom scipy import stats\n\nimport minirl\nfrom minirl import PPO\nfrom minirl.testing.trials import random_return\nfrom minirl.tools.style import BLUE, GREY, figure",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The drawing\nfig, ax = figure()\nfor gamma in 0.995, 0.95, 0.5:\n    label = f\"γ = {gamma}, horizon {1 / (1 - gamma):.0f}\"\n    ax.plot(gamma ** np.arange(101), label=label)\nax.set(xlabel=\"steps until the reward\", ylabel=\"its weight\")\nax.legend(loc=(0.48, 0.17));",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The changes\n\nThe **base** is minirl's PPO with $\\gamma = 0.95$, a horizon that suits both tasks. It has $\\lambda = 0.95$, a clip range of 0.2, 8 epochs and no entropy bonus, and it <span title=\"docs/course/09_normalization.html\">normalises</span> observations, rewards and\nadvantages. We chose the base and the budgets on seeds from 100 up. Each change is large, to make its effect measurable.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "CHANGES = {\n    \"base\": {},\n    \"γ = 0.5\": {\"gamma\": 0.5},\n    \"γ = 0.995\": {\"gamma\": 0.995},\n    \"λ = 0\": {\"gae_lambda\": 0},\n    \"λ = 1\": {\"gae_lambda\": 1},\n    \"1 epoch\": {\"n_epochs\": 1},\n    \"24 epochs\": {\"n_epochs\": 24},\n    \"no clip\": {\"clip_range\": None},\n    \"24 epochs, no clip\": {\"n_epochs\": 24, \"clip_range\": None},\n    \"raw observations\": {\"normalize_obs\": False},\n    \"raw rewards\": {\"normalize_reward\": False},\n    \"raw advantages\": {\"normalize_advantage\": False},\n}\n\n\ndef changed(env, **change):\n    return lambda seed: PPO(env, seed=seed, **{\"gamma\": 0.95, \"ent_coef\": 0} | change)\n\n\ndef ablate(env, steps):\n    return minirl.compare({k: changed(env, **c) for k, c in CHANGES.items()}, steps)",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "First we test the set-up. At an update's first gradient step the ratio is 1, so clipping does nothing. With one step per update, removing the clip must therefore give the same parameters. With many steps it must not.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "def clip_matters(**change):\n    weights = []\n    for clip in 0.2, None:\n        agent = changed(\"CartPole-v1\", clip_range=clip, **change)(seed=0)\n        agent.learn(1024, progress_bar=False)\n        weights.append(torch.cat([p.flatten() for p in agent.policy.parameters()]))\n    return not torch.allclose(*weights, atol=1e-5)\n\n\nassert not clip_matters(n_epochs=1, batch_size=512)  # a rollout has 512 steps\nassert clip_matters()",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The results\n\nEach row gets five seeds. The budgets are short, so a higher final return means better *sample efficiency*, and says little about where a long run would end. The two cells take some minutes each.",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ncartpole = ablate(\"CartPole-v1\", 10_240)\ncartpole",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\npendulum = ablate(\"Pendulum-v1\", 16_384)\npendulum",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The figure shows the last columns. A filled dot is a clear difference: its confidence interval excludes zero.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The drawing\n#| slow\ndef finals(result, label):\n    return np.array([run.history[\"episode_return\"][-1] for run in result.runs[label]])\n\n\ndef difference(result, label, base=\"base\"):\n    x, y = finals(result, label), finals(result, base)\n    return stats.ttest_ind(x, y, equal_var=False).confidence_interval()\n\n\nresults, labels = {\"CartPole\": cartpole, \"Pendulum\": pendulum}, list(CHANGES)[1:]\nfig, axes = figure(2, size=(6, 3.8), sharey=True)\nfor ax, (task, result) in zip(axes, results.items()):\n    for y, label in enumerate(labels):\n        low, high = difference(result, label)\n        face = \"white\" if low <= 0 <= high else BLUE\n        ax.plot([low, high], [y, y], \"-\", color=BLUE, linewidth=1.2)\n        ax.plot((low + high) / 2, y, \"o\", color=BLUE, markerfacecolor=face)\n    ax.axvline(0, color=GREY, linewidth=0.8)\n    ax.set(title=task, xlabel=\"final return, minus the base's\")\naxes[0].set(yticks=range(len(labels)), yticklabels=labels, ylim=(len(labels), -1));",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "- **The discount factor** matters on both tasks. A horizon of two steps ignores most consequences of an action. A horizon of 200 clearly slows Pendulum, because each estimate then includes distant rewards that the action hardly affected. On CartPole it makes no clear difference.\n- **λ = 0** is clearly worse on both. It relies entirely on the value function, which is inaccurate early in training. **λ = 1** makes no clear difference: with this short a horizon, there is little variance to remove.\n- **One epoch** learns much more slowly on both, so reusing data explains much of PPO's sample efficiency. Going from 8 to 24 gains nothing clear on either, for three times the gradient steps.\n- **Raw rewards** nearly stop Pendulum from learning. Its values are then near -100, far from the critic's initial output, and the explained variance stays near zero.\n- **Raw observations** make no clear difference, since both tasks' observations are already small. Nor do **raw advantages**.\n- **No clip** makes no clear difference with 8 epochs, in runs this short. With 24 it is clearly worse on both, and Pendulum does not learn at all.\n\nOf 22 intervals, about one should miss the truth by chance alone. So trust the large effects, and retest the marginal ones.\n\nTo see what clipping does, we take the median `approx_kl` over all updates and seeds. It is the KL divergence from the policy that collected the rollout, averaged over an update's gradient steps, so it usually understates the final distance.",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndef moved(result, label):\n    return np.median([run.history[\"approx_kl\"] for run in result.runs[label]])\n\n\nprint(f\"{'':18}\", *results)\nfor label in \"1 epoch\", \"base\", \"24 epochs\", \"no clip\", \"24 epochs, no clip\":\n    print(f\"{label:18}\", *(f\"{moved(each, label):8.4f}\" for each in results.values()))",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "With the clip, three times the epochs move the policy less than twice as far. Without it, the same 24 epochs give over forty times the KL, and take the policy to where the rollout says little about the new policy. Clipping makes it safe to reuse data.\n\n## Train it until it works\n\nNow we give the base a longer run on Pendulum. The rollouts are fixed at 32 steps and the learning rate falls to zero, so that the last updates are small and the policy settles. This is one run, scored on 100 fresh episodes with greedy actions.",
"id": "cell-15"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent = changed(\"Pendulum-v1\", n_steps=32, learning_rate=[(0, 1e-3), (80_000, 0)])(seed=0)",
"execution_count": null,
"outputs": [],
"id": "cell-16"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nagent.learn(80_000)\ngreedy = minirl.evaluate(agent, episodes=100, seed=0).mean\nprint(f\"greedy return {greedy:.0f}; random actions {random_return('Pendulum-v1'):.0f}\")\nagent.history.plot()",
"execution_count": null,
"outputs": [],
"id": "cell-17"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nminirl.play(agent, seed=0, width=160)",
"execution_count": null,
"outputs": [],
"id": "cell-18"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndef verdicts(label):\n    \"\"\"On each task: -1 if clearly worse, 1 if clearly better, and otherwise 0.\"\"\"\n    found = (difference(result, label) for result in results.values())\n    return [int(low > 0) - int(high < 0) for low, high in found]\n\n\nfor label in \"γ = 0.5\", \"λ = 0\", \"1 epoch\", \"24 epochs, no clip\":\n    assert verdicts(label) == [-1, -1], label\nfor label in \"γ = 0.995\", \"raw rewards\":\n    assert verdicts(label) == [0, -1], label\nfor label in \"λ = 1\", \"24 epochs\", \"no clip\", \"raw observations\", \"raw advantages\":\n    assert verdicts(label) == [0, 0], label\nassert -200 < greedy < -130\nfor result in results.values():\n    assert moved(result, \"24 epochs\") < 2 * moved(result, \"base\")\n    assert moved(result, \"24 epochs, no clip\") > 40 * moved(result, \"24 epochs\")\nraw = [run.history[\"explained_variance\"] for run in pendulum.runs[\"raw rewards\"]]\nassert abs(np.median(raw)) < 0.05",
"execution_count": null,
"outputs": [],
"id": "cell-19"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The mean return cannot reach zero, because each episode starts at a random angle and swinging up takes time.\n\n## Defaults that change during a run\n\nThat schedule needed the run's length in advance, which a default cannot know. Yet no constant suits a whole run. Early on, frequent updates from short rollouts learn fastest. Later the true gradient is small compared with the noise in its estimate, and the same updates can damage a good policy.\n\nSo <span title=\"docs/course/15_ppo.html#the-algorithm\">PPO's defaults</span> follow the step count, by two rules.\n\n1. **Reduce the noise of updates over time.** The rollout doubles at step 50,000 and again at 100,000. From there the learning rate falls as $1 / t$, the classic step size of stochastic gradient descent. It stays at a tenth from a million steps on, so learning never stops.\n2. **With discrete actions, start with an entropy bonus of 0.04, and anneal it to zero by step 200,000.** Noisy advantages can make a softmax policy nearly deterministic before it has explored enough. The bonus delays that.\n\nThe bonus is left out in three cases. With `Box` actions it gave no steady gain, and it can <span title=\"docs/pitfalls/log-std.html\">inflate the standard deviation</span>. With memory it slowed learning. And its size assumes standardised advantages.\n\n`Box` actions differ in three more ways. They get the long rollout from the start, because walking is learned from episodes of hundreds of steps. Their minibatches are half the size, which makes twice the gradient steps. And with more than four actions, <span title=\"docs/course/04_models.html#heads\">each starts with less noise</span>. Toy tasks then get a quarter as many early updates, so give those `n_steps=32`.\n\nSetting a hyperparameter switches its rule off. <span title=\"docs/benchmarks/defaults.html#ablation\">The defaults benchmark</span> ablates the rules in this way, on five seeds each.",
"id": "cell-20"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The entropy bonus has the largest effect: without it, four FrozenLake seeds of five settle on a poor route. The longer rollouts, and the lower noise, mostly help the worst seeds. With short rollouts the worst LunarLander run falls from 260 to 161, and the worst HalfCheetah run from 4,400 to 3,000.\n\nThe falling learning rate makes little difference in 300,000 steps. The smaller minibatches looked useful on the tuning seeds, and show no gain on these. This is selection bias, and the reason to report new seeds.\n\n## Summary\n\n- An ablation changes one thing at a time, over several seeds.\n- Here the discount factor, a high λ and several epochs matter on both tasks.\n- Clipping matters when there are many epochs, and reward normalisation when returns are large.\n\n## Exercises",
"id": "cell-21"
},
{
"cell_type": "code",
"metadata": {},
"source": "from minirl.testing.exercises import check, close",
"execution_count": null,
"outputs": [],
"id": "cell-22"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**1. The same horizon at another speed.** A robot was tuned with the discount factor `gamma` at `old_hz` steps a second. It will now act `new_hz` times a second. Write `same_horizon(gamma, old_hz, new_hz)`: the discount factor that gives\na reward one second away exactly the weight that it had.",
"id": "cell-23"
},
{
"cell_type": "code",
"metadata": {},
"source": "def same_horizon(gamma, old_hz, new_hz):\n    raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-24"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(same_horizon)\ndef _(answer):\n    got = answer(0.81, 10, 20)\n    assert got > 0.81, \"With more steps in a second, each must discount less.\"\n    assert not close(got, 0.905), \"Nearly. Make two new steps equal one old one.\"\n    assert close(got, 0.9), f\"Two steps of 0.9 make 0.81, but you gave {got}.\"\n    assert close(answer(0.5, 30, 10), 0.125), \"One new step may span three old ones.\"",
"execution_count": null,
"outputs": [],
"id": "cell-25"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef same_horizon(gamma, old_hz, new_hz):\n    return gamma ** (old_hz / new_hz)\n```\n\nA discount factor depends on the length of a time step, so values copied between tasks often fail.\n\n</details>",
"id": "cell-26"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**2. Two changes at once.** Two hyperparameters *interact* if the effect of one depends on the other. Write `interaction(base, a, b, both)` for four NumPy arrays of independent scores: with neither change, with each alone, and with both. Return\ntwo numbers: the effect of `b` when `a` is on, minus its effect when `a` is off; and the standard error of that.",
"id": "cell-27"
},
{
"cell_type": "code",
"metadata": {},
"source": "def interaction(base, a, b, both):\n    raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-28"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(interaction)\ndef _(answer):\n    spread = np.array([-3.0, 0, 3])  # a squared standard error of 3\n    effect, error = answer(*(mean + spread for mean in (100, 150, 90, 40)))\n    assert close(effect, -100), f\"b costs 110 with a, 10 without: -100, not {effect}.\"\n    assert not close(error, 0), \"The runs are independent, so do not pair them.\"\n    assert not close(error, 48**0.5), \"The squares of the standard errors add.\"\n    assert not close(error, 12), \"Take the square root.\"\n    assert not close(error, 8**0.5), \"Use ddof=1.\"\n    assert close(error, 12**0.5), \"Each squared standard error is var(ddof=1) / n.\"\n    still = np.zeros(2)\n    effect, error = answer(still, still + 5, still + 2, np.array([4.0, 10]))\n    assert close(effect, 0), \"Effects that just add have no interaction.\"\n    assert close(error, 3), \"Each array has its own standard error.\"",
"execution_count": null,
"outputs": [],
"id": "cell-29"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef interaction(base, a, b, both):\n    effect = (both.mean() - a.mean()) - (b.mean() - base.mean())\n    squares = [x.var(ddof=1) / len(x) for x in (base, a, b, both)]\n    return effect, sum(squares) ** 0.5\n```\n\nTry it on the epochs and the clip, with `finals(pendulum, label)`. Four standard errors contribute, so an interaction needs more seeds than a single effect.\n\n</details>",
"id": "cell-30"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Read next\n\n- Andrychowicz and others, [What Matters In On-Policy Reinforcement Learning?](https://arxiv.org/abs/2006.05990): more than 50 such choices, on five continuous tasks and 250,000 agents.\n- <span title=\"docs/guides/settings.html\">The settings guide</span> lists the rest, and <span title=\"docs/benchmarks/defaults.html\">the benchmarks</span> show what the defaults reach on larger tasks.\n\nNext: <span title=\"docs/experiments/03_when_memory_helps.html\">when memory helps</span>.",
"id": "cell-31"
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

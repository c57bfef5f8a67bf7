save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# III.7 Making it fast\n\n> With small networks, the overhead of each call outweighs the arithmetic, so make fewer calls.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "minirl trains with exactly the code that you have read. Why is it faster than other libraries? Here we remove its optimisations one at a time to measure each, and then try three that it leaves out. The timings are from one CPU thread of the machine that\n<span title=\"docs/benchmarks/speed.html\">the speed benchmark</span> describes. Yours will differ, but the ratios should be similar.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Imports\nimport time\nimport timeit\nfrom functools import partial\nfrom statistics import median\n\nimport numpy as np\nimport torch\nfrom IPython.display import Markdown\nfrom torch import nn\nfrom tqdm.auto import tqdm\n\nimport minirl\nfrom minirl import PPO, memory, policy, stepping\nfrom minirl.tools.style import GREY, figure",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## What a call costs\n\nBefore PyTorch multiplies anything, it parses arguments, chooses a kernel and allocates the result. That costs the same for one row as for a\nthousand. Here is one 64-by-64 layer, on batches of each size.",
"id": "cell-3"
},
{
"cell_type": "code",
"metadata": {},
"source": "torch.set_num_threads(1)  # on work this small, more threads mostly wait for each other",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nlayer, sizes = nn.Linear(64, 64).requires_grad_(False), 2 ** np.arange(12)\ncalls = [partial(layer, torch.randn(n, 64)) for n in sizes]\nmicros = [min(timeit.repeat(call, number=100, repeat=9)) * 1e4 for call in calls]\nfig, ax = figure()\nax.loglog(sizes, micros, marker=\"o\", markersize=3, label=\"one call\")\nax.loglog(sizes, sizes * micros[-1] / sizes[-1], \":\", color=GREY, label=\"the arithmetic alone\")\nax.set(xlabel=\"rows in the batch\", ylabel=\"microseconds\")\nax.legend();",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "An agent acts on 16 rows and learns on a few hundred, where the curve is flat or only starting to rise. So we save time by making fewer calls, each on more rows.\n\n## Where the time goes\n\nProfile before you change anything. We split an iteration into the envs, the rest of collecting, and the update.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Stepper(stepping.Stepper):\n    seconds = 0.0\n\n    def step(self, actions):\n        start = time.perf_counter()\n        outcome = super().step(actions)\n        self.seconds += time.perf_counter() - start\n        return outcome\n\n\ndef split(agent, iterations=9):\n    \"\"\"The median share of an iteration that goes to each of three things.\"\"\"\n    with minirl.using(Stepper):\n        agent.iterate()  # opens the envs\n    stepper, rows = agent.source.stepper, []\n    for _ in range(iterations):\n        stepper.seconds, start = 0.0, time.perf_counter()\n        rollout, middle = agent.collect(), time.perf_counter()\n        agent.update(*rollout)\n        acting = middle - start - stepper.seconds\n        rows.append([stepper.seconds, acting, time.perf_counter() - middle])\n    seconds = np.median(rows, axis=0)\n    return seconds / seconds.sum()",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "CARTPOLE = {\"env\": \"CartPole-v1\", \"n_steps\": 128, \"n_epochs\": 4, \"batch_size\": 512}\nSMALL_BATCHES = {\"env\": \"Pendulum-v1\", \"n_steps\": 128, \"n_epochs\": 4, \"batch_size\": 64}\nRECURRENT = {\"env\": \"minirl/StatelessCartPole-v0\", \"memory\": \"lstm\"}",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nwork = {\"CartPole\": CARTPOLE, \"minibatches of 64\": SMALL_BATCHES, \"LSTM\": RECURRENT}\nshares = 100 * np.array([split(PPO(seed=0, **settings)) for settings in work.values()])\nfig, ax = figure(size=(5.6, 2.4))\nfor i, part in enumerate([\"envs\", \"acting\", \"update\"]):\n    ax.barh(list(work), shares[:, i], left=shares[:, :i].sum(1), label=part)\nax.set(xlabel=\"share of the time (%)\", xlim=(0, 100), ylim=(2.6, -0.6))\nax.grid(False)\nfig.legend(loc=\"outside upper right\", ncols=3, frameon=False);",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "minirl cannot speed up the envs, so their share limits any gain.\n\n## The optimisations in minirl\n\nFor each one we write the plain version to compare with.\n\n**Step many envs together.** One call of the model then serves 16 steps. The plain version is one env, with a rollout of the same size.",
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**Give the LSTM whole sequences.** Because <span title=\"docs/course/11_sequences.html\">no sequence crosses an episode's start</span>, one call covers all of its steps. The plain version loops over time, as any code must that resets the hidden state in mid-sequence.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "class LSTM(memory.LSTM):\n    def forward(self, x, state):\n        outputs = []\n        for row in x.split(1):\n            out, state = super().forward(row, state)\n            outputs.append(out)\n        return torch.cat(outputs), state\n\n\nLooped = LSTM",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**Pad little.** Early episodes are short, so padding each one to a long `seq_len` multiplies the work. We pad only to the longest sequence of a\ngroup of similar ones. The plain version pads every sequence to `seq_len`.",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "def pad(first, lengths, n_envs, seq_len=128):\n    t = np.arange(seq_len)[:, None]\n    return first + np.minimum(t, lengths - 1) * n_envs, t < lengths",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**Update the parameters in one call.** Our model has 12 or 13 small tensors, and Adam does about ten operations on each. PyTorch's *fused* Adam does them all at once.",
"id": "cell-15"
},
{
"cell_type": "code",
"metadata": {},
"source": "class PlainAdam(PPO):\n    def new_optimizer(self):\n        return torch.optim.Adam(self.parameters, eps=1e-5)",
"execution_count": null,
"outputs": [],
"id": "cell-16"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Three that minirl leaves out\n\nAn optimisation makes the code harder to read and less like its formula. minirl keeps one only if it gains 5% of a whole run, and never\nkeeps two ways to compute one thing.\n\n**Inference mode.** `torch.inference_mode` skips some bookkeeping that `no_grad` still does. A tensor that a model makes there and keeps, such as a cache, can never be used in training.\n\n**A bare cell for one step.** `nn.LSTM` has a high cost for each call, and acting calls it at every step. `torch.lstm_cell` is cheaper, but acting and learning would then run different code.\n\n**GAE by doubling**, a *parallel scan*. Substituting the recursion into itself solves it in $\\log_2 T$ array operations, where the loop takes $T$.",
"id": "cell-17"
},
{
"cell_type": "code",
"metadata": {},
"source": "def act(*arguments, act=policy.act):\n    with torch.inference_mode():\n        return act(*arguments)\n\n\nclass LSTM(memory.LSTM):  # noqa: F811\n    def forward(self, x, state):\n        if len(x) > 1:\n            return super().forward(x, state)\n        h, c = torch.lstm_cell(x[0], [s[:, 0] for s in state], *self.rnn.all_weights[0])\n        return h[None], (h[:, None], c[:, None])\n\n\ndef discounted_sum(x, decay):\n    y, decay, span = x.astype(float), decay.astype(float), 1\n    while span < len(y):  # y[t] holds `span` terms, and decay[t] bridges `span` steps\n        y[:-span] += decay[:-span] * y[span:]\n        decay[:-span] = decay[:-span] * decay[span:]\n        span *= 2\n    return y",
"execution_count": null,
"outputs": [],
"id": "cell-18"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Measuring each one\n\nA shared machine's speed drifts, so the two versions take turns, and we keep the median of the rounds' ratios.",
"id": "cell-19"
},
{
"cell_type": "code",
"metadata": {},
"source": "def time_ratio(settings, swaps=(), kind=PPO, rounds=21, **changes):\n    \"\"\"How many times longer an iteration takes with these changes than without.\"\"\"\n    ours, ratios = PPO(seed=0, **settings), []\n    with minirl.using(*swaps):\n        other = kind(seed=0, **settings | changes)\n    for _ in range(rounds + 1):\n        seconds = timeit.timeit(ours.iterate, number=1)\n        with minirl.using(*swaps):\n            ratios.append(timeit.timeit(other.iterate, number=1) / seconds)\n    return median(ratios[1:])  # the first round opens the envs\n\n\nLONG = RECURRENT | {\"n_steps\": 128, \"seq_len\": 128, \"n_epochs\": 2, \"learning_rate\": 0}\nkept = {\n    \"Many envs together\": (\"CartPole\", CARTPOLE, dict(n_envs=1, n_steps=2048, rounds=5)),\n    \"Whole sequences\": (\"LSTM\", RECURRENT, dict(swaps=[Looped], rounds=9)),\n    \"Little padding\": (\"LSTM, `seq_len=128`\", LONG, dict(swaps=[pad], rounds=5)),\n    \"Fused Adam\": (\"minibatches of 64\", SMALL_BATCHES, dict(kind=PlainAdam, rounds=9)),\n}\nleft_out = {\n    \"Inference mode\": (\"CartPole\", CARTPOLE, dict(swaps=[act])),\n    \"A bare cell\": (\"LSTM\", RECURRENT, dict(swaps=[LSTM])),\n    \"GAE by doubling\": (\"CartPole\", CARTPOLE, dict(swaps=[discounted_sum])),\n}",
"execution_count": null,
"outputs": [],
"id": "cell-20"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nrows = [\"| Optimisation | In minirl | Measured on | Times as fast |\", \"|---|---|---|--:|\"]\nfor trick, (where, settings, change) in tqdm((kept | left_out).items(), leave=False, disable=None):\n    ratio = time_ratio(settings, **change)\n    used, gain = (\"yes\", ratio) if trick in kept else (\"no\", 1 / ratio)\n    rows.append(f\"| {trick} | {used} | {where} | {gain:.2f} |\")\nMarkdown(\"\\n\".join(rows))",
"execution_count": null,
"outputs": [],
"id": "cell-21"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The large gains come from batching and from avoiding padding. Of the last three, only the bare cell gains more than these ratios vary between runs. minirl gives up those few per cent, so that acting and learning run the same code.\n\nAn optimisation must not change the result. Apart from the number of envs, which changes the data, every version gives the same parameters.",
"id": "cell-22"
},
{
"cell_type": "code",
"metadata": {},
"source": "def weights_after_one_update(swaps=(), kind=PPO, rounds=None):\n    with minirl.using(*swaps):\n        agent = kind(seed=0, n_envs=4, n_steps=32, n_epochs=2, **RECURRENT)\n        agent.iterate()\n    return agent.parameters\n\n\nours = weights_after_one_update()\nfor trick, (_, _, change) in list((kept | left_out).items())[1:]:\n    theirs = weights_after_one_update(**change)\n    torch.testing.assert_close(theirs, ours, atol=2e-5, rtol=0, msg=trick)",
"execution_count": null,
"outputs": [],
"id": "cell-23"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Stable-Baselines3 also steps many envs together, so the lead over it is smaller. Here it is on the same work, as <span title=\"docs/benchmarks/speed.html\">the benchmark</span> measures it.",
"id": "cell-24"
},
{
"cell_type": "code",
"metadata": {},
"source": "import json\nfrom pathlib import Path",
"execution_count": null,
"outputs": [],
"id": "cell-25"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nstored = Path(\"../benchmarks/results/speed.json\")  # a clone has it; a lone download does not\nrows = [\"| Work | Times SB3's steps a second |\", \"|---|--:|\"]\nfor name, entry in list(json.loads(stored.read_text()).items())[:3] if stored.exists() else []:\n    ratios = np.divide(entry[\"rates\"][\"minirl\"], entry[\"rates\"][\"SB3\"])\n    rows.append(f\"| {name} | {np.median(ratios):.2f} |\")\nMarkdown(\"\\n\".join(rows))",
"execution_count": null,
"outputs": [],
"id": "cell-26"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Making your own run faster\n\n- Split the time first. If the envs have most of it, use <span title=\"docs/experiments/06_scale.html\">`vector=\"async\"` or workers</span>, or an env that is vectorised itself.\n- If the update has most of it, raise `batch_size` or lower `n_epochs`, and check that sample efficiency does not suffer.\n- Try `torch.set_num_threads(1)`. minirl leaves that setting to you.\n- On a CPU, prefer `memory=\"lstm\"`: PyTorch has a whole-sequence kernel for it there, and none for the GRU.\n\n## Summary\n\n- With small networks, call overhead outweighs arithmetic, so batch over envs and over time.\n- Measure an optimisation on a whole run, alternating with the plain version. Most gain less there than in isolation.\n- Test that an optimisation gives the same parameters.\n\n## Exercises",
"id": "cell-27"
},
{
"cell_type": "code",
"metadata": {},
"source": "from minirl.testing.exercises import check, close",
"execution_count": null,
"outputs": [],
"id": "cell-28"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**1. Fold the normaliser.** A policy standardises its input, `(x - shift) * scale`, and then applies a linear layer. Clipping aside, that is one\naffine map. Given the NumPy arrays `weight` `[out, in]`, `bias` `[out]`, and `shift` and `scale` `[in]`, return the `(weight, bias)` of a single layer that computes both.",
"id": "cell-29"
},
{
"cell_type": "code",
"metadata": {},
"source": "def fold_in(weight, bias, shift, scale):\n    raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-30"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(fold_in)\ndef _(answer):\n    rng = np.random.default_rng(0)\n    w, b, shift, scale, x = (rng.normal(size=s) for s in [(3, 3), 3, 3, 3, (5, 3)])\n    weight, bias = answer(*map(np.copy, (w, b, shift, scale)))\n    assert not close(weight, w * scale[:, None]), \"That scales the outputs. `scale` is for inputs.\"\n    assert close(weight, w * scale), \"Each input's column of `weight` should take its scale.\"\n    assert not close(bias, b - w @ shift), \"The shift comes first, so it is scaled too.\"\n    assert close(x @ weight.T + bias, ((x - shift) * scale) @ w.T + b), (\n        \"The weight is right. For the bias, ask what the two steps give at x = 0.\"\n    )",
"execution_count": null,
"outputs": [],
"id": "cell-31"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef fold_in(weight, bias, shift, scale):\n    weight = weight * scale\n    return weight, bias - weight @ shift\n```\n\nminirl does not do this, because its normaliser also clips, and a clip is not affine.\n\n</details>",
"id": "cell-32"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**2. The overall speed-up.** Suppose that a part of the loop takes the `share` of the time, from 0 to 1, and you make it `factor` times as fast. Return\nhow many times as fast the whole loop becomes.",
"id": "cell-33"
},
{
"cell_type": "code",
"metadata": {},
"source": "def overall(share, factor):\n    raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-34"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(overall)\ndef _(answer):\n    got = answer(0.8, 4)\n    assert not close(got, 0.4), \"That is the new time. The speed is one over it.\"\n    assert not close(got, 3.4), \"That averages speeds. It is the times that add up.\"\n    assert close(got, 2.5), f\"80 s of 100 become 20, so expected 2.5, got {got}.\"\n    assert close(answer(0.2, 1e9), 1.25), \"If a fifth of the time vanishes, the gain is 1.25.\"",
"execution_count": null,
"outputs": [],
"id": "cell-35"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef overall(share, factor):\n    return 1 / (1 - share + share / factor)\n```\n\nThis is Amdahl's law. Put the bars above into it: if acting is a third of the loop, then even acting in no time at all makes the loop only 1.5 times as fast.\n\n</details>",
"id": "cell-36"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Next: <span title=\"docs/experiments/08_capstone.html\">adding to the library from outside</span>.",
"id": "cell-37"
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

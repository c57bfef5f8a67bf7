save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# III.6 Beyond one process\n\n> Three ways to spread the same loop over many processes, and what each must synchronise.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. This page also needs Ray: `pip install \"ray[tune]\"`. Cells that start processes offline need Linux, with `unshare` and `ip`. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<span title=\"docs/course/12_loop.html\">The loop</span> does three things: it collects a rollout, computes a gradient, and takes a step. If it is too slow, which part should you spread over more cores or machines? This chapter tries three answers, none of which changes the loss.\n\n| If this is slow | Use | What is sent between processes |\n| --- | --- | --- |\n| The env | `PPO(env, workers=4)` | weights out, rollouts back |\n| The env, and much more so for some workers than others | `A3C(env, workers=4)` | weights out, gradients back |\n| The network | `torchrun --nproc-per-node 4 train.py` | gradients and statistics, between learners |\n\nA *learner* is a process that takes gradient steps, and a *worker* collects rollouts for it. The first two ways start their workers with Ray, a library that runs\nPython on many processes and machines: `pip install 'ray[tune]'`. The third uses PyTorch's launcher, `torchrun`, to start several learners, called *ranks*.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Imports\nimport contextlib\nimport io\nimport os\nimport pickle\nimport signal\nimport time\nimport warnings\n\nimport gymnasium as gym\nimport numpy as np\nimport torch\nfrom matplotlib.patches import FancyBboxPatch\n\nimport minirl\nfrom minirl import A2C, A3C, PPO\nfrom minirl.spaces import tree_map\nfrom minirl.testing import in_lockstep, in_process, run_offline, torchrun_offline\nfrom minirl.tools.style import BLUE, GREY, INK, LIGHT_GREY, figure",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Who holds what\n\nMost distributed bugs come from duplicating state that should be shared, or sharing state that should differ. In the figure, a shaded box is what a *checkpoint*, the file from `agent.save`, holds. A white box can be recreated.",
"id": "cell-3"
},
{
"cell_type": "code",
"metadata": {},
"source": "def box(ax, x, y, title, text, saved, height=2.0):\n    colors = dict(fc=LIGHT_GREY, ec=BLUE) if saved else dict(fc=\"white\", ec=GREY)\n    ax.add_patch(FancyBboxPatch((x, y), 3.5, height, boxstyle=\"round,pad=0.04\", **colors))\n    ax.text(x + 0.15, y + height - 0.12, title, va=\"top\", weight=\"bold\", color=INK, size=10)\n    ax.text(x + 0.15, y + 0.1, text, va=\"bottom\", color=INK, size=9.5)\n\n\ndef arrow(ax, y, text, style):\n    ax.annotate(\"\", (6.35, y), (3.65, y), arrowprops=dict(arrowstyle=style, color=INK))\n    ax.text(5, y + 0.08, text, ha=\"center\", va=\"bottom\", color=INK, size=9.5)\n\n\nkept, own = \"weights, optimiser,\\nnormalisers, history\", \"envs, hidden state,\\nits own seed\"\nfig, axes = figure(1, 3, size=(6.2, 6.4))\nfor ax, title in zip(\n    axes, [\"workers=N: synchronous\", \"A3C: asynchronous\", \"torchrun: data parallel\"]\n):\n    ax.set(xlim=(-0.1, 10.4), ylim=(-0.1, 2.9))\n    ax.set_title(title, loc=\"left\")\n    ax.axis(\"off\")\nfor ax, job, back in zip(\n    axes, [\"a copy of the policy\", \"a copy of policy and loss\"], [\"rollouts\", \"gradient, rollout\"]\n):\n    box(ax, 0, 0.3, \"the learner\", kept, saved=True)\n    for shift in 0.3, 0.15:\n        box(ax, 6.5 + shift, 0.3 + shift, \"\", \"\", saved=False)\n    box(ax, 6.5, 0.3, \"each worker\", f\"{job},\\n{own}\", saved=False)\n    arrow(ax, 1.6, \"weights, normalisers\", \"->\")\n    arrow(ax, 0.8, back, \"<-\")\nfor x, title in (0, \"rank 0\"), (6.5, \"every other rank\"):\n    box(axes[2], x, 1.1, title, kept, saved=True, height=1.6)\n    box(axes[2], x, 0, \"\", own, saved=False, height=0.95)\narrow(axes[2], 1.4, \"gradients, statistics,\\ndecisions to stop\", \"<->\")",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Rollout workers\n\nJust pass `workers=2`. Ray starts at the first `learn`, and stops when the agent is closed or Python\nexits. To use a cluster, call `ray.init(address=...)` first: minirl then spreads its workers over that cluster, and\nnever stops it. Every machine needs the same packages.",
"id": "cell-5"
},
{
"cell_type": "code",
"metadata": {},
"source": "def train_with_workers():\n    with PPO(\"CartPole-v1\", workers=2, seed=0) as agent:\n        agent.learn(150_000, stop_reward=475, progress_bar=False)\n    return agent.num_timesteps, minirl.evaluate(agent, seed=0)",
"execution_count": null,
"outputs": [],
"id": "cell-6"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "You would call this function directly. This page passes it to `run_offline`, which calls it in a process without a network,\nfor a reason given [at the end](#What-Ray-does-on-your-network). Such a cell prints nothing until it is done.",
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nrun_offline(train_with_workers)",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "`env` must be an id or a function, since each worker makes its own envs. Envs and models that you defined in a\nnotebook are sent by pickle. Workers act on the CPU, and the learner uses `device`.\n\nThree design choices keep the algorithm unchanged. To show them, `in_process` runs the real workers without Ray.\n\n**Workers divide the envs, not the steps.** `n_envs` is the total. Every worker takes `n_steps`, so their rollouts\nare concatenated along the env axis, and the batch does not depend on the number of workers.\n<span title=\"docs/pitfalls/uneven-fragments.html\">Dividing the steps</span> would make it depend on that number. Here three workers share eight envs, and the rollout is still `[6, 8]`.",
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent = in_process(PPO(\"CartPole-v1\", workers=3, n_envs=8, n_steps=6, memory=\"gru\", seed=0))\nfirst, _ = agent.collect()\nagent.source.shares, first.rewards.shape",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**Each worker keeps the state of its episodes.** That is the env, the hidden state and the random number generator,\neach <span title=\"docs/pitfalls/equal-seeds.html\">with a seed of its own</span>. The next rollout goes on where this one stopped. The\nrollout buffer records the hidden states, so the learner can <span title=\"docs/course/11_sequences.html\">replay</span> it.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "second, _ = agent.collect()\nassert not first.states[0][0].any() and second.states[0][0].all()\nassert len(np.unique(first.obs[0], axis=0)) == 8",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**The learner keeps the state of the run.** Workers send raw observations, and only the\nlearner updates the normaliser. So its statistics cannot <span title=\"docs/pitfalls/unsynchronized-normalizers.html\">differ between workers</span>.",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent.update(first)\n(statistics,) = agent.policy.normalizer.parts\nnp.testing.assert_allclose(statistics.moments.var, first.obs.astype(float).var(axis=(0, 1)))",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "### When a worker fails\n\nA worker holds no lasting state, so a failed one is restarted. Its partial rollout is dropped, and it collects a new one from fresh envs.\n\n| What happens | What minirl does |\n| --- | --- |\n| The process dies, or its machine does | warns, and starts another |\n| One step of its envs takes more than `env_timeout` (60 s) | prints where it is stuck, warns, and starts another |\n| The env raises an error | warns with the traceback, and makes new envs |\n| One worker <span title=\"docs/reference/scale/workers.html#when-to-give-up\">keeps failing</span> | raises `EnvError`; the agent can still predict, save and learn |\n| A NaN, or an error in the model | raises at once, as it would without workers |\n\nThis env kills its own process in its 40th step, in the middle of every worker's third rollout.",
"id": "cell-15"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Doomed(gym.Wrapper):\n    def __init__(self):\n        super().__init__(gym.make(\"CartPole-v1\"))\n        self.steps = 0\n\n    def step(self, action):\n        self.steps += 1\n        if self.steps == 40:\n            os.kill(os.getpid(), signal.SIGKILL)\n        return self.env.step(action)\n\n\ndef survive():\n    with warnings.catch_warnings(record=True) as caught:\n        with PPO(Doomed, workers=1, n_envs=4, n_steps=16, seed=0) as agent:\n            agent.learn(256, progress_bar=False)\n    return agent.history[\"timesteps\"], [\n        str(w.message) for w in caught if \"worker\" in str(w.message)\n    ]",
"execution_count": null,
"outputs": [],
"id": "cell-16"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nwith contextlib.redirect_stdout(io.StringIO()):  # Ray's own notice of the death\n    outcome = run_offline(survive)\noutcome",
"execution_count": null,
"outputs": [],
"id": "cell-17"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Every update still had its 64 steps. Episodes that were under way in the lost worker are missing from the history,\nso if long episodes are the ones that crash, the logged return is biased towards short ones.\n\n### When workers are worth it\n\nWorkers parallelise only the collection. The update still runs on the learner, and each rollout adds a\nround of messages. Here is PPO's whole loop, on CartPole and on a CartPole that waits 5 ms in each step, as a\nremote simulator might. All runs have 8 envs and the same batch.",
"id": "cell-18"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Waits(gym.Wrapper):\n    def __init__(self):\n        super().__init__(gym.make(\"CartPole-v1\"))\n\n    def step(self, action):\n        time.sleep(0.005)\n        return self.env.step(action)\n\n\ndef speed(env, updates, settings):\n    \"\"\"Steps a second once running, and the seconds until the first update was done.\"\"\"\n    with PPO(env, n_envs=8, n_steps=64, seed=0, **settings) as agent:\n        times = [time.perf_counter()]\n        note = lambda _: times.append(time.perf_counter())  # noqa: E731\n        agent.learn(512 * (updates + 1), callback=note, progress_bar=False)\n    return 512 / np.median(np.diff(times[1:])), times[1] - times[0]",
"execution_count": null,
"outputs": [],
"id": "cell-19"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Timing and plotting code\n#| slow\nsetups = {\"one process\": {}, \"workers=1\": {\"workers\": 1}, \"workers=4\": {\"workers\": 4}}\ntasks = {\"waits 5 ms\": (Waits, 4), \"CartPole\": (\"CartPole-v1\", 30)}\nfound = run_offline(lambda: [{k: speed(*t, s) for k, s in setups.items()} for t in tasks.values()])\nfig, axes = figure(2, size=(7.2, 2.2), sharey=True)\nfor ax, task, results in zip(axes, tasks, found):\n    bars = ax.barh(list(results), [rate for rate, _ in results.values()])\n    ax.bar_label(bars, fmt=\"{:,.0f}\", padding=3)\n    ax.set(title=task, xlabel=\"steps a second\", xmargin=0.22)\n    ax.grid(False)\naxes[0].invert_yaxis()\nwaits, plain = found\nprint(f\"On {len(os.sched_getaffinity(0))} cores:\")\nprint(\n    f\"waiting env: 4 workers give {waits['workers=4'][0] / waits['workers=1'][0]:.1f}x one worker\"\n)\nprint(\n    f\"CartPole: 1 worker gives {plain['workers=1'][0] / plain['one process'][0]:.2f}x one process\"\n)\nprint(f\"starting Ray and 4 workers: {plain['workers=4'][1]:.0f} s\")",
"execution_count": null,
"outputs": [],
"id": "cell-20"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "With an env that waits, four workers give more than three times one worker's speed, even on two cores.\nWith CartPole they are not worth it. Its step takes microseconds, and one process already acts for all its envs\nin a single call of the network. Splitting the envs means more and smaller calls.\n\nSo time `agent.collect()` against `agent.iterate()` first. If collecting is a fraction $f$ of the loop, no number of\nworkers can gain more than $1/(1-f)$. If the env is slow and one machine is enough, try `vector=\"async\"`, which\nsteps each env in a process of its own and needs no Ray. Choose workers when you need several machines, or a run that survives a crashing simulator.\n\n## A3C\n\nWith `workers=`, every process waits for the slowest worker, and then for the update. <span title=\"docs/course/16_a3c.html\">A3C</span> does not wait, so its gradients are stale. Part II simulated it with workers that take turns. On Ray they arrive in whatever order they finish, so the staleness varies.",
"id": "cell-21"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Here are two real workers with an LSTM, which also tests\n<span title=\"docs/pitfalls/recurrent-bootstrap.html\">the hidden state at the bootstrap</span>. `RepeatAfterMe` shows a random bit at each step, with a reward of +1 for the bit from `delay` steps ago and -1 otherwise.\nA perfect episode earns 100.",
"id": "cell-22"
},
{
"cell_type": "code",
"metadata": {},
"source": "def train_a3c():\n    settings = dict(env_kwargs={\"delay\": 2}, memory=\"lstm\", gamma=0.9, workers=2, seed=0)\n    with A3C(\"minirl/RepeatAfterMe-v0\", **settings) as agent:\n        return agent.learn(300_000, stop_reward=90, progress_bar=False).history",
"execution_count": null,
"outputs": [],
"id": "cell-23"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Running it, and the plotting code\n#| slow\nhistory = run_offline(train_a3c)\nassert history[\"episode_return\"][-1] >= 90\nfig, (left, right) = figure(2)\nminirl.plot(history, ax=left)\nages, counts = np.unique(np.int64(history[\"staleness\"]), return_counts=True)\nright.bar(ages, counts)\nright.set(xlabel=\"staleness (updates)\", ylabel=\"gradients\")\nright.xaxis.get_major_locator().set_params(integer=True)\nprint(f\"a return of 90 after {history['timesteps'][-1]:,} steps\")",
"execution_count": null,
"outputs": [],
"id": "cell-24"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "`workers` is not saved. A loaded A3C predicts without Ray, and learns in one process as A2C does unless you pass\n`workers=` to `load`.\n\n## Several learners\n\nWhen the network is the slow part, use **data parallelism**: run several copies of the loop, and average their gradients before each step.\nThe script does not change:\n\n```sh\ntorchrun --nproc-per-node 2 train.py\ntorchrun --nproc-per-node 2 -m minirl train CartPole-v1 --out runs/two\n```\n\nEach process is a rank, numbered from 0. `n_envs` and `batch_size` are for one rank, so two ranks double the batch.\n`total_timesteps`, schedules and the history count all ranks together.\n\n**Two ranks should make exactly the update that one process would make with both their data.** A plain mean of the ranks' gradients does not. A loss is a mean over real steps, and minibatches of\n<span title=\"docs/course/11_sequences.html\">sequences</span> hold different numbers of them. With $n_k$ steps and a gradient $g_k$ on rank $k$,\n\n$$g = \\frac{\\sum_k n_k\\, g_k}{\\sum_k n_k}$$\n\nGradient clipping comes afterwards. The mean and variance of the advantage estimates, the reward scale and the observation statistics are\npooled too. These are the calls to <span title=\"docs/reference/agent/base.html#peers\">`self.peers`</span> in <span title=\"docs/course/12_loop.html\">the loop</span>.\n`peers.gather(x)` waits for every rank to call it, and gives each the list of all their `x`. `peers.pool` gathers <span title=\"docs/course/09_normalization.html\">moments</span>, and merges them.\n\nTo check it, `in_lockstep` runs two ranks as threads. One has episodes of 3 steps and the other long ones, and their\nenvs spend a step on each reset, so both their sequences and their real steps differ.",
"id": "cell-25"
},
{
"cell_type": "code",
"metadata": {},
"source": "settings = dict(memory=\"lstm\", n_steps=20, optimizer=\"sgd\", learning_rate=0.5, seed=0)\n\n\ndef one_update(peers):\n    limit = [3, 500][peers.rank]\n    agent = A2C(gym.make_vec(\"CartPole-v1\", 2, \"sync\", max_episode_steps=limit), **settings)\n    agent.peers = peers  # under torchrun, the agent finds them itself\n    with peers.together(agent):\n        rollout, _ = agent.collect()\n        agent.update(rollout)\n    return agent.policy.state_dict(), rollout\n\n\nweights, rollouts = zip(*in_lockstep(one_update, ranks=2))\nalone = A2C(\"CartPole-v1\", n_envs=4, **settings)\nalone.update(tree_map(lambda *parts: np.concatenate(parts, axis=1), *rollouts))  # side by side\nfor each in weights:\n    torch.testing.assert_close(each, alone.policy.state_dict())\nprint(\"real steps on each rank:\", [int(rollout.real.sum()) for rollout in rollouts])",
"execution_count": null,
"outputs": [],
"id": "cell-26"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Decisions must be shared as well. If one rank reaches `target_kl` and\n<span title=\"docs/pitfalls/rank-stops-early.html\">stops alone</span>, the others wait for ever. So ranks use the pooled KL, agree on\nthe number of minibatches, and all stop when any callback says so. An exception on one rank is raised on all.\n\nHere is a script with no seed, under a real `torchrun`. When `learn` begins, the ranks take rank 0's weights and\neach keeps its own random numbers.",
"id": "cell-27"
},
{
"cell_type": "code",
"metadata": {},
"source": "def script():\n    agent = PPO(\"CartPole-v1\", target_kl=0.01).learn(10_000, progress_bar=False)\n    checksum = sum(p.double().sum().item() for p in agent.policy.parameters())\n    return agent.peers.rank, agent.num_timesteps, agent.history[\"episode_return\"][-1], checksum",
"execution_count": null,
"outputs": [],
"id": "cell-28"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nranks = torchrun_offline(script, ranks=2)\nassert ranks[0][1:] == ranks[1][1:]\nranks",
"execution_count": null,
"outputs": [],
"id": "cell-29"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "In your own script:\n\n- Every rank must call `learn`, with the same settings. Callbacks run on every rank; guard your own printing and\n  files with `agent.peers.rank == 0`.\n- Only rank 0 draws the progress bar, and `save` does nothing on the others. If they are to read the file at once,\n  call `agent.peers.gather(None)` first, which waits for all.\n- A checkpoint holds one learner, and loads at any number of ranks.\n- `device=\"cuda\"` gives each rank the GPU numbered `LOCAL_RANK`, and gradients go by NCCL, PyTorch's backend for GPUs. **That path has not run on\n  a real GPU.** The tests use its CPU backend, gloo.\n- Batch norm sees only its own rank's minibatch, and `explained_variance` is a mean of the ranks' values. These two\n  differ from one process.\n- Each rank may have `workers=` of its own. A3C has one learner, and refuses to run under `torchrun`.\n\n## What Ray does on your network\n\nWhen Ray starts, it asks the cloud metadata addresses (`169.254.169.254` and `metadata.google.internal`) which cloud\nit is on. Ray 2.61 does so even with usage statistics and the dashboard off, as they are in any Ray that minirl\nstarts. minirl keeps that Ray on the loopback address, and leaves your signal handlers and environment as they\nwere, but it cannot turn the look-up off.\n\nIf that matters where you work, give Ray no route out. This project's own tests and pages do, through\n<span title=\"docs/reference/testing/offline.html#running-without-a-network\">`run_offline`</span>. On Linux:\n\n```sh\nunshare --map-root-user --net sh -c 'ip link set lo up && python train.py'\n```\n\nRay and `torchrun` run whatever code their peers send them. Use a cluster only on a network that you trust.\n\n## What goes wrong here\n\n- <span title=\"docs/pitfalls/uneven-fragments.html\">Workers that divide the steps</span>, and return rollouts that do not fit together.\n- <span title=\"docs/pitfalls/equal-seeds.html\">Workers with equal seeds</span>.\n- <span title=\"docs/pitfalls/unsynchronized-normalizers.html\">A normaliser for each worker</span>.\n- <span title=\"docs/pitfalls/rank-stops-early.html\">A rank that stops alone</span>.",
"id": "cell-30"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Summary\n\n- Workers parallelise the envs, so they help when the env is slow. The learner keeps all lasting state.\n- A3C's workers also compute the gradients, and never wait for one another.\n- Ranks parallelise the update. They pool gradients, statistics and decisions, so that together they make the update of one large process.",
"id": "cell-31"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Exercises",
"id": "cell-32"
},
{
"cell_type": "code",
"metadata": {},
"source": "from minirl.advantages import explained_variance\nfrom minirl.normalization import moments  # noqa: F401 (for your answer)\nfrom minirl.testing.exercises import check, close",
"execution_count": null,
"outputs": [],
"id": "cell-33"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**1. One number for all ranks.** The history's `explained_variance` is a mean of the ranks' own, which is not what one process would report. Write\n`pooled_explained_variance(peers, values, returns)`. Every rank calls it with its own NumPy arrays `[N]`, of any length. Each should get the\n<span title=\"docs/course/10_advantages.html\">explained variance</span> of all their steps together. Send moments, and not the arrays. You may assume that the returns vary.",
"id": "cell-34"
},
{
"cell_type": "code",
"metadata": {},
"source": "def pooled_explained_variance(peers, values, returns):\n    raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-35"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(pooled_explained_variance)\ndef _(answer):\n    values = np.array([1.0, 1]), np.array([8.0, 9, 7, 12])\n    returns = np.array([0.0, 4]), np.array([7.0, 9, 5, 11])\n    got = in_lockstep(lambda peers: answer(peers, values[peers.rank], returns[peers.rank]), ranks=2)\n    assert close(got[0], got[1]), f\"The ranks disagree: {got}. Pool everything that you use.\"\n    own = list(map(explained_variance, values, returns))\n    assert not any(close(got[0], np.average(own, weights=w)) for w in ([1, 1], [2, 4])), (\n        \"That is a mean of the ranks' own figures. It misses the variance between the ranks.\"\n    )\n    whole = explained_variance(np.concatenate(values), np.concatenate(returns))\n    assert close(got[0], whole), f\"One process would report {whole:.3f}, and you {got[0]:.3f}.\"\n    got = in_lockstep(lambda p: answer(p, np.array([p.rank]), np.array([2.0 * p.rank])), ranks=3)\n    assert close(got, [0.75] * 3), f\"With three ranks of one step each, expected 0.75: {got=}.\"\n\n    def small_only(value):\n        assert len(pickle.dumps(value)) < 2000, \"Send moments, and not the arrays.\"\n        return [value]\n\n    peers = PPO(\"CartPole-v1\").peers\n    peers.gather = small_only\n    answer(peers, np.zeros(1000), np.arange(1000.0))",
"execution_count": null,
"outputs": [],
"id": "cell-36"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef pooled_explained_variance(peers, values, returns):\n    errors = peers.pool(moments(returns - values))\n    return 1 - errors.var / peers.pool(moments(returns)).var\n```\n\nPool first, and divide afterwards. Every rank must make the same calls in the same order: a `pool` inside an `if` that only some ranks enter leaves them waiting.\n\n</details>",
"id": "cell-37"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Read next\n\n- <span title=\"docs/guides/halfcheetah-workers.html\">HalfCheetah with workers</span>: a large batch and a custom model.\n- <span title=\"docs/guides/ray-tune.html\">Ray Tune</span>: many runs at once, which is often the best use of many cores.\n- The source of <span title=\"docs/reference/scale/workers.html#the-learners-side\">workers</span> and of <span title=\"docs/reference/scale/torchrun.html#ranks\">ranks</span>.\n\nNext: <span title=\"docs/experiments/07_speed.html\">making one process fast</span>.",
"id": "cell-38"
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

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# III.3 When memory helps\n\n> No memory, frame stacking, a GRU and an LSTM, on two tasks that need different things remembered.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Your task is <span title=\"docs/foundations/05_memory.html\">partially observable</span>. Does it need a recurrent network? A simpler method, **frame stacking**, shows a feed-forward network the last $k$ observations, or *frames*, at once.\nA <span title=\"docs/course/05_memory.html\">recurrent core</span> has no fixed window, but it is slower, and must learn what to keep. Which is better depends on how far back the missing information lies.\n\nTake `RepeatInitialObs`. It shows a bit, 0 or 1, and from then on only a blank. The reward is +1 whenever the agent repeats the bit, and -1 otherwise. The figure shows what each agent can use at the eighth step.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Imports\nfrom functools import partial\n\nimport gymnasium as gym\nimport numpy as np\nfrom gymnasium.wrappers import FrameStackObservation\nfrom scipy import stats\n\nimport minirl\nfrom minirl import PPO\nfrom minirl.tools.style import BLUE, LIGHT_GREY, figure",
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
"source": "# The drawing\nfig, ax = figure(size=(5.6, 1.7))\nfor y, (kind, seen) in enumerate({\"no memory\": 1, \"4 frames\": 4, \"a core\": 8}.items()):\n    ax.text(-0.7, y, kind, ha=\"right\")\n    for x, shown in enumerate(\"1·······\"):\n        ink, paper = (\"white\", BLUE) if x >= 8 - seen else (\"black\", LIGHT_GREY)\n        box = {\"boxstyle\": \"round,pad=0.5\", \"facecolor\": paper, \"linewidth\": 0}\n        ax.text(x, y, shown, color=ink, bbox=box, ha=\"center\", family=\"monospace\")\nax.set(xlim=(-2.6, 7.6), ylim=(2.4, -0.7), title=\"Observations within reach are blue\")\nax.axis(\"off\");",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "All four agents below are PPO with default hyperparameters, which means 4 epochs with a recurrent core and 8 without. Frame stacking is a wrapper around the env, and memory is one argument.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "def make_agent(kind, env_id, seed, **env_kwargs):\n    def make_env():\n        env = gym.make(env_id, **env_kwargs)\n        return FrameStackObservation(env, 4) if kind == \"4 frames\" else env\n\n    return PPO(make_env, seed=seed, memory={\"GRU\": \"gru\", \"LSTM\": \"lstm\"}.get(kind))\n\n\nKINDS = [\"LSTM\", \"GRU\", \"4 frames\", \"no memory\"]",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## What can each one see?\n\nBefore any training, we can count the steps for which the bit affects each agent's output.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "def steps_remembered(agent, length=20):\n    \"\"\"How many steps of two episodes differ, when only their first observations do.\"\"\"\n    outputs = []\n    for seed in (0, 1):  # these seeds show different bits\n        env, state = agent.env(), None\n        obs, _ = env.reset(seed=seed)\n        for _ in range(length):\n            dist, state = agent.predict_distribution(obs, state)\n            outputs.append(dist.logits.tolist())\n            obs = env.step(0)[0]\n    return sum(a != b for a, b in zip(outputs[:length], outputs[length:]))\n\n\nHOLD = \"minirl/RepeatInitialObs-v0\"\nreach = {kind: steps_remembered(make_agent(kind, HOLD, 0)) for kind in KINDS}\nassert reach == {\"LSTM\": 20, \"GRU\": 20, \"4 frames\": 4, \"no memory\": 1}\nreach",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "This bounds each agent's return. Once the bit is out of reach, an agent can only guess, which earns 0 on average. So\nin an episode of 20 steps, no amount of training gets the *expected* return above 1 without memory, or above 4 with four frames.\n\nA single episode can score far more, since a fixed guess is right throughout whenever the bit matches it. Even a mean of 32 episodes is mostly noise. But a deterministic policy has only two possible episodes here, one for each bit, so playing both gives the exact expected return.",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "def exact_return(agent):\n    total = 0\n    for seed in (0, 1):\n        env, state, done = agent.env(), None, False\n        obs, _ = env.reset(seed=seed)\n        while not done:\n            action, state = agent.predict(obs, state, deterministic=True)\n            obs, reward, terminated, truncated, _ = env.step(action)\n            total, done = total + reward, terminated or truncated\n    return total / 2\n\n\nfor kind in KINDS:  # the bounds hold for any parameters\n    assert abs(exact_return(make_agent(kind, HOLD, 0, length=20))) <= reach[kind]",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## A long memory\n\nNow we train each on <span title=\"docs/experiments/01_comparing.html\">five seeds</span>. The curves are the returns while training, with their 95% confidence intervals.",
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "def compare_kinds(env_id, steps, **env_kwargs):\n    makers = {kind: partial(make_agent, kind, env_id, **env_kwargs) for kind in KINDS}\n    return minirl.compare(makers, steps)",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nheld = compare_kinds(HOLD, 8_000, length=20)\nexact = {kind: list(map(exact_return, agents)) for kind, agents in held.runs.items()}\nfor kind, scores in exact.items():\n    print(f\"{kind:>9}: exact greedy return by seed {scores}\")\n    assert scores == [reach[kind]] * 5\nheld.plot()",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Every seed of every agent reaches its upper bound exactly: 20 with a core, 4 with four frames and 1 with no memory. More training cannot help the last two.\n\n## A short memory\n\n`StatelessCartPole` hides both velocities. Two frames are enough to estimate them, so here the window of four is long enough.",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nbalanced = compare_kinds(\"minirl/StatelessCartPole-v0\", 24_000)\nbalanced.plot()",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nfinals = {k: [a.history[\"episode_return\"][-1] for a in runs] for k, runs in balanced.runs.items()}\nagainst = {k: stats.ttest_ind(finals[k], finals[\"LSTM\"], equal_var=False) for k in KINDS}\nassert against[\"no memory\"].pvalue < 0.05 < min(against[\"4 frames\"].pvalue, against[\"GRU\"].pvalue)\nbalanced",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Without memory the pole falls after about 45 steps, and more training does not help. The other three agents are still improving. Frame stacking rises first, though it also trains for twice as many epochs. By the end the cores have gained on it, and five seeds show no clear difference among the three.\n\n## Choosing\n\nThere is a third core, <span title=\"docs/course/17_attention.html\">attention</span>, which is like a long frame stack that learns where to look. This advice comes from <span title=\"docs/benchmarks/memory.html\">the memory benchmark</span>, which runs all three. The step counts are rough minimums for small tasks.\n\n| What the observation lacks | Try first | Allow |\n|---|---|--:|\n| nothing | no memory | |\n| velocities, or anything from the last few steps | frame stacking, which is cheapest; then any core | 50,000 steps |\n| what came a fixed number of steps ago | `memory=\"attention\"`, with a `memory_window` at least that long | 100,000 |\n| a cue that looks like nothing else, and that the agent must go and find | `memory=\"attention\"`, with <span title=\"docs/benchmarks/memory.html#minigrids-memory-task\">the MiniGrid preset</span> | 300,000 |\n| a count, the first of many similar things, or anything older than a window can hold | `memory=\"lstm\"` | 1,000,000 |\n| the time left, when the deadline is part of the task | <span title=\"docs/pitfalls/hidden-deadline.html\">put it in the observation</span> | |\n\nBetween the two recurrent cores, start with the LSTM. PyTorch has a fused CPU kernel for it and none for the GRU, so\nit trains faster although it has more parameters.\n\nIf a recurrent agent learns nothing, look at <span title=\"docs/course/11_sequences.html\">`seq_len`</span>. Backpropagation through time is truncated at the start of each sequence, which for PPO is 32 steps by default. For longer gaps, raise `n_steps` and `seq_len` together.\n\n## What goes wrong here\n\n- <span title=\"docs/pitfalls/dropped-state.html\">A hidden state that is dropped between steps</span>, in your own loop around `predict`.\n- <span title=\"docs/pitfalls/hidden-deadline.html\">A deadline that the agent cannot see</span>, which makes any env non-Markov.\n- <span title=\"docs/pitfalls/seeding.html\">Seeds that overlap</span>, so that five runs are not independent.\n\n## Summary\n\n- A window of $k$ frames can limit the return, however long you train.\n- Where the missing information is recent, frame stacking works, with a feed-forward network.\n- Where it lies a fixed distance back, use attention. Where it must be counted or held for long, use a recurrent core.",
"id": "cell-16"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Exercises",
"id": "cell-17"
},
{
"cell_type": "code",
"metadata": {},
"source": "from minirl.testing.exercises import check, close",
"execution_count": null,
"outputs": [],
"id": "cell-18"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**1. Give the velocities back.** If you know what is missing, you can supply it and need no memory. Finish this wrapper for an env whose observation is a Box of `n` numbers. It\nshows `2 * n`: the observation, and then its change since the step before. On an episode's first step the change is zero.",
"id": "cell-19"
},
{
"cell_type": "code",
"metadata": {},
"source": "class WithChange(gym.Wrapper):\n    def __init__(self, env):\n        super().__init__(env)\n        (n,) = env.observation_space.shape\n        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (2 * n,))\n\n    def reset(self, *, seed=None, options=None):\n        raise NotImplementedError  # your code here\n\n    def step(self, action):\n        raise NotImplementedError  # and here",
"execution_count": null,
"outputs": [],
"id": "cell-20"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(WithChange)\ndef _(answer):\n    env, full = answer(gym.make(\"minirl/StatelessCartPole-v0\")), gym.make(\"CartPole-v1\")\n    for seed in 0, 1:\n        first, truth = env.reset(seed=seed), full.reset(seed=seed)[0]\n        assert isinstance(first, tuple), \"reset must return (obs, info).\"\n        obs = first[0]\n        assert np.shape(obs) == (4,), f\"Expected the shape (4,), got {np.shape(obs)}.\"\n        assert close(obs[:2], truth[::2]), \"Put obs first, and pass on the seed.\"\n        assert not np.any(obs[2:]), \"After a reset the change is zero.\"\n        for _ in range(4):\n            moved = 0.02 * truth[1::2]  # CartPole keeps its speeds for 0.02 s\n            (obs, *rest), (truth, *expected) = env.step(1), full.step(1)\n            assert rest == expected, \"Pass on step's other four results.\"\n            assert close(obs[:2], truth[::2]), \"After a step, the new obs comes first.\"\n            assert close(obs[2:], moved, 1e-5), \"Expected this obs minus the last one.\"",
"execution_count": null,
"outputs": [],
"id": "cell-21"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\nclass WithChange(gym.Wrapper):\n    def __init__(self, env):\n        super().__init__(env)\n        (n,) = env.observation_space.shape\n        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (2 * n,))\n\n    def reset(self, *, seed=None, options=None):\n        obs, info = self.env.reset(seed=seed, options=options)\n        self.last = obs.copy()\n        return np.concatenate([obs, np.zeros_like(obs)]), info\n\n    def step(self, action):\n        obs, *rest = self.env.step(action)\n        change, self.last = obs - self.last, obs.copy()\n        return np.concatenate([obs, change]), *rest\n```\n\nTwo stacked frames hold the same information, but as a small difference between two nearly equal inputs. Here the <span title=\"docs/course/09_normalization.html\">normaliser</span> scales the difference itself to unit variance.\n\n</details>",
"id": "cell-22"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**2. Does it use its memory?** To find out how far back a trained agent looks, make it forget. Write `forgetful_return(agent, env, every)`. Reset `env`, play one\nepisode with greedy actions, and return the sum of its rewards. Pass on the hidden state that `agent.predict(obs, state, deterministic=True)` returns, but reset it to `None` before steps `every`, `2 * every` and so on, counting from 0.",
"id": "cell-23"
},
{
"cell_type": "code",
"metadata": {},
"source": "def forgetful_return(agent, env, every):\n    raise NotImplementedError  # your code here",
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
"source": "# The check\n@check(forgetful_return)\ndef _(answer):\n    class Spy:  # its state counts the steps since a reset\n        def predict(self, obs, state=None, episode_start=None, deterministic=False):\n            assert deterministic, \"Ask for greedy actions.\"\n            ages.append(0 if state is None or episode_start else state)\n            return 0, ages[-1] + 1\n\n    class Env(gym.Env):\n        def reset(self, *, seed=None, options=None):\n            self.t = 0\n            return 0, {}\n\n        def step(self, action):\n            assert self.t < length, \"Stop when terminated or truncated.\"\n            self.t += 1\n            return 0, 2.0, self.t == length == 5, self.t == length == 7, {}\n\n    for length, every in (7, 3), (5, 2):\n        ages, expected = [], [t % every for t in range(length)]\n        total = answer(Spy(), Env(), every)\n        assert any(ages), \"The agent never got its state back.\"\n        assert ages[:length] == expected, f\"Steps since a reset: {ages}, not {expected}.\"\n        assert total == 2 * length, f\"The rewards sum to {2 * length}, not {total}.\"",
"execution_count": null,
"outputs": [],
"id": "cell-25"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef forgetful_return(agent, env, every):\n    obs, _ = env.reset()\n    state, total, t, done = None, 0.0, 0, False\n    while not done:\n        if t % every == 0:\n            state = None\n        action, state = agent.predict(obs, state, deterministic=True)\n        obs, reward, terminated, truncated, _ = env.step(action)\n        total, t, done = total + reward, t + 1, terminated or truncated\n    return total\n```\n\nIf the return stays high with a small `every`, a few stacked frames would probably do. A lower return proves less, because the hidden state was never reset in mid-episode during training.\n\n</details>",
"id": "cell-26"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Read next\n\n- Morad and others, [POPGym](https://arxiv.org/abs/2303.01859): 13 kinds of memory on 15 partially observable tasks.\n- <span title=\"docs/benchmarks/memory.html\">The memory benchmark</span> runs minirl's cores on five of those tasks.\n\nNext: <span title=\"docs/experiments/04_tokens.html\">the same loss on tokens</span>.",
"id": "cell-27"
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

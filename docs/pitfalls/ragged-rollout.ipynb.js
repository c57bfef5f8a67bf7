save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Rewards and values of different lengths\n\n> If a rollout buffer is a set of lists and one list loses an entry, each later reward is paired with another step's value.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "from collections import defaultdict\n\nimport gymnasium as gym\nimport numpy as np\nimport pytest\nfrom gymnasium.spaces import Discrete, MultiDiscrete\n\nfrom minirl import PPO\nfrom minirl.advantages import gae\nfrom minirl.errors import ReplayWarning\nfrom minirl.rollout import Table\nfrom minirl.testing.trials import compare, curves, damage, fails_then_passes, random_return, score\nfrom minirl.tools.style import GREY, RIGHT, WRONG, figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Symptom\n\nTraining runs for a while, perhaps for hours, and then stops inside the advantage computation:\n\n`ValueError: operands could not be broadcast together with shapes (571,) (570,)`\n\nThe two numbers differ by one. They need not match your batch size: 571 is one worker's share when 28\nsplit 16,000 steps. The next run fails somewhere else, or not at all. The bug is not in the line that raises the error.\n\n## The bug\n\nThe collector takes whatever each step reports, and appends it to the list of that name. Nothing checks that the lists are equally long.",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "def store_in_lists(rows):\n    columns = defaultdict(list)\n    for row in rows:\n        for key, value in row.items():\n            columns[key].append(value)\n    return {key: np.array(column) for key, column in columns.items()}\n\n\ndef td_errors(rewards, values, bootstrap=0.0, gamma=0.9):\n    values = np.append(values, bootstrap)\n    return rewards + gamma * values[1:] - values[:-1]",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Now let one step report no value. Perhaps its action came from a script or a warm-up policy, so the model\nwas never called. Perhaps an exception was caught between two appends, or `if value:` met an exact zero.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "rows = [{\"reward\": np.array(1.0), \"value\": np.array(10.0)} for _ in range(571)]\ndel rows[200][\"value\"]\nrollout = store_in_lists(rows)  # no error\n\nwith pytest.raises(ValueError, match=\"operands could not be broadcast\") as error:\n    td_errors(rollout[\"reward\"], rollout[\"value\"])\nprint(f\"ValueError: {error.value}\")",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The error comes 370 steps after its cause. In the smallest case there is none, because NumPy broadcasts a length of one:",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "# A perfect critic, on an episode's last two steps.\nwhole = td_errors(np.ones(2), np.array([1.9, 1.0]))\nragged = td_errors(np.ones(2), np.array([1.9]))\nprint(f\"both values: {whole.round(2)}, the second one lost: {ragged.round(2)}\")\nassert np.allclose(whole, 0) and np.allclose(ragged, -0.9)",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The damage\n\nA tempting fix is to trim the rewards, or pad the values, until the shapes agree. But the gap is in the middle, so every later value is still shifted by one step.\n\nTake four episodes of ten steps with a reward of 1 each, and a perfect critic. Every\nadvantage should be zero. Then lose the value of step 14.",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "left = 10 - np.arange(41) % 10  # steps left in the episode\nvalues, ends = (1 - 0.9**left) / (1 - 0.9), left[:40] == 1\nmoved_up = np.append(np.delete(values, 14), values[-1])\nright, wrong = (\n    gae(np.ones(40), v[:-1], v[1:], ends, np.zeros(40, bool), gamma=0.9, gae_lambda=0.95)\n    for v in (values, moved_up)\n)\nassert np.allclose(right, 0) and np.allclose(wrong[:10], 0) and (abs(wrong[14:39]) > 0.01).all()\n\n_, ax = figure()\nax.plot(right, label=\"aligned\", **RIGHT)\nax.plot(wrong, label=\"one value lost\", marker=\".\", **WRONG)\nax.axvline(14, color=GREY, linestyle=\":\", label=\"where it was lost\")\nax.set(xlabel=\"step of the rollout\", ylabel=\"advantage\")\nax.legend(loc=\"lower left\");",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "One missing value has corrupted three of the four episodes, and the error is a bias. Step $t$ now has the baseline $V(s_{t+1})$, which depends on the action. A good action raises the return and the baseline alike, and gets no credit.\n\nThis matters where rewards are delayed. In this quiz there are seven questions with fixed answers, and each right answer is rewarded one step later.\nEvery env loses one value, at a random place, in every rollout. With padding, even this rate raises no error.",
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Padded(PPO):\n    def collect(self):\n        rollout, episodes = super().collect()\n        rng = np.random.default_rng([self.seed, self.num_timesteps])\n        for b, hole in enumerate(rng.integers(self.n_steps, size=self.n_envs)):\n            bootstrap = rollout.next_values[-1, b]\n            values = np.append(np.delete(rollout.values[:, b], hole), [bootstrap, bootstrap])\n            rollout.values[:, b], rollout.next_values[:, b] = values[:-1], values[1:]\n        return rollout, episodes",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Quiz(gym.Env):\n    \"\"\"The observation is the question's number, and whether the last answer was right.\"\"\"\n\n    observation_space, action_space = MultiDiscrete([9, 2]), Discrete(4)\n    answers = [2, 0, 3, 1, 1, 3, 0, None]\n\n    def reset(self, *, seed=None, options=None):\n        self.t = self.right = 0\n        return np.array([0, 0]), {}\n\n    def step(self, action):\n        reward, self.right = self.right, int(action == self.answers[self.t])\n        self.t += 1\n        return np.array([self.t, self.right]), float(reward), self.t == 8, False, {}\n\n\ndef trial(env, steps, seeds):\n    makers = {\"aligned\": PPO, \"a value lost, then padded\": Padded}\n    with pytest.warns(ReplayWarning):  # minirl notices that the stored values are not the model's\n        runs = compare({k: lambda s, c=c: c(env, seed=s) for k, c in makers.items()}, steps, seeds)\n    curves(runs)\n    return [[score(agent) for agent in agents] for agents in runs.values()]",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndamage(*trial(Quiz, 8_000, 5), 7 / 4, \"one value in 32 lost and padded, a quiz, PPO, 8,000 steps\")",
"execution_count": null,
"outputs": [],
"id": "cell-13"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The agent with the bug is clearly slower. On CartPole, neighbouring states have much the same value, so a shift of one place might seem harmless.",
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ntask = \"one value in 32 lost and padded, CartPole, PPO, 20,000 steps\"\ndamage(*trial(\"CartPole-v1\", 20_000, 10), random_return(\"CartPole-v1\"), task)",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The two keep pace for half of the run, and then the agent with the bug falls behind here too.\n\n## Why, and the fix\n\nSeparate lists tie a reward to its value by position alone, and nothing checks the position. To find the\nstep in your own collector, compare the lists' lengths after *every* step, and look at the first that differs.\n\nThen make the bug impossible. <span title=\"docs/course/08_rollouts.html\">The rollout chapter</span> allocates `[T, B]` arrays\nup front and writes a whole row at a time. All columns share one length, and an incomplete row raises an error at once.\n\n<span title=\"docs/course/10_advantages.html\">The advantage function</span> checks again. It compares shapes exactly, and takes\n`next_values` as a column like any other, so there is no array that is meant to be one longer.\n\nThe length 571 is not itself a problem: workers may return fragments of different lengths, as long as each\nfragment's own columns agree. <span title=\"docs/pitfalls/uneven-fragments.html\">Uneven fragments</span> covers what can go wrong in the split.\n\n## The test\n\nThe store must refuse the incomplete row, and say which it was.",
"id": "cell-16"
},
{
"cell_type": "code",
"metadata": {},
"source": "def store_in_a_table(rows):\n    table = Table(len(rows), rows[0])\n    for t, row in enumerate(rows):\n        table.write(t, row)\n    return table.columns\n\n\ndef test_an_incomplete_row_is_refused(store):\n    assert store(rows[:200])[\"value\"].shape == (200,)\n    with pytest.raises(ValueError, match=\"row 200\"):\n        store(rows)\n\n\nfails_then_passes(\n    test_an_incomplete_row_is_refused, store_in_lists, store_in_a_table, pytest.fail.Exception\n)",
"execution_count": null,
"outputs": [],
"id": "cell-17"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "And the advantages must refuse columns that differ. Test two rewards against one value. With 571 against 570,\nNumPy raises an error itself, and the test would pass with no check at all.",
"id": "cell-18"
},
{
"cell_type": "code",
"metadata": {},
"source": "def test_two_rewards_need_two_values(advantages_of):\n    rollout, _ = agent.collect()\n    assert rollout.rewards.shape == rollout.values.shape == (2, 1)\n    advantages_of(rollout)\n    with pytest.raises(ValueError, match=\"one shape\"):\n        advantages_of(rollout._replace(values=rollout.values[:1]))\n\n\nagent = PPO(\"CartPole-v1\", n_envs=1, n_steps=2, seed=0)\nfails_then_passes(\n    test_two_rewards_need_two_values,\n    lambda rollout: td_errors(rollout.rewards[:, 0], rollout.values[:, 0]),\n    agent.prepare,\n    pytest.fail.Exception,\n)",
"execution_count": null,
"outputs": [],
"id": "cell-19"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Seen in the wild\n\n- [RLlib #34778](https://github.com/ray-project/ray/issues/34778): PPO self-play failed with shapes `(14,)` and\n  `(13,)` on Ray 2.3.1 and 2.4, in the line that adds rewards to values. The order of the shapes shows that the\n  values were the shorter. The reporter's code had run on earlier versions. The cause is not known to us.\n- RLlib's older collector, `agent_collector.py` (read in Ray 2.61), keeps a list for each column and appends to\n  those whose keys a step supplies.\n- Columns can be out of step and equally long. In\n  [Spinning Up #50](https://github.com/openai/spinningup/issues/50) each slot held the reward from the step before.\n  In [Stable-Baselines3 #105](https://github.com/DLR-RM/stable-baselines3/issues/105) the done flags were off by\n  one, and the reporter's PPO improved sharply with the fix. No shape check finds those. A\n  <span title=\"docs/pitfalls/bootstrap-observation.html\">counting env</span> does.",
"id": "cell-20"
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

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Bootstrapping from the wrong observation\n\n> Where an episode or a rollout is cut, the critic must value the observation that the last action led to, and two wrong ones lie closer to hand.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import gymnasium as gym\nimport numpy as np\nimport torch\nfrom gymnasium.spaces import Box, Discrete, MultiDiscrete\nfrom gymnasium.vector import AutoresetMode, SyncVectorEnv\nfrom gymnasium.wrappers import TimeLimit\nfrom torch import nn\n\nfrom minirl import PPO\nfrom minirl.testing.trials import compare, curves, damage, fails_then_passes, random_return, score",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Symptom\n\nThere may be none that you can see. You do <span title=\"docs/pitfalls/truncation.html\">bootstrap at time limits</span>, and the agent learns. But in a\ndump of the TD errors, the largest sit on the last step before each cut. Or the trained agent runs its world down as if\nsomeone were about to reset it.\n\n## The bug\n\nLet the observation count the steps, with a time limit of 3, in a vector env that resets within the same step.",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Counter(gym.Env):\n    observation_space, action_space = Box(0, 100, (1,)), Discrete(2)\n\n    def reset(self, *, seed=None, options=None):\n        self.t = 0\n        return np.float32([0]), {}\n\n    def step(self, action):\n        self.t += 1\n        return np.float32([self.t]), 1.0, False, False, {}\n\n\nenvs = SyncVectorEnv([lambda: TimeLimit(Counter(), 3)], autoreset_mode=AutoresetMode.SAME_STEP)\nnext_obs, _ = envs.reset()\nfor _ in range(3):\n    obs = next_obs\n    next_obs, _, _, truncated, info = envs.step([0])\n\nseen = {\"obs\": obs.item(), \"next_obs\": next_obs.item(), \"final_obs\": info[\"final_obs\"][0].item()}\nassert truncated[0] and list(seen.values()) == [2, 0, 3]\nseen",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The episode reached 3. The variable called `next_obs` holds 0, the start of another episode. And `obs` holds 2,\nwhose value has just been computed and is free to reuse. The right one is tucked away in `info`.\n\nThe free one tempts a second time at the end of every rollout, where the loop's last `values` are still in scope.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "class AfterReset(PPO):\n    def collect(self):\n        r, episodes = super().collect()\n        cut = r.truncated[:-1]\n        r.next_values[:-1][cut] = r.values[1:][cut]  # the next row is the next episode\n        return r, episodes\n\n\nclass OneStepStale(PPO):\n    def collect(self):\n        r, episodes = super().collect()\n        r.next_values[r.truncated] = r.values[r.truncated]  # at each time limit\n        r.next_values[-1] = r.values[-1]  # and at the end of the rollout\n        return r, episodes",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The damage\n\nA value from after the reset says that whatever state the agent leaves behind, it will be handed a new one. An agent can\nlearn to rely on that, and <span title=\"docs/pitfalls/two-masks.html#the-damage\">the pasture</span> shows one that does.\n\nA stale value was computed before the last action, so it cannot say what that action did. It must hurt where an action pays later and the cut always falls on the same action.\nThat happens when episodes have a fixed length and all the envs run in step. This quiz has seven questions with fixed answers, and each right answer is paid one step later.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Quiz(gym.Env):\n    \"\"\"The observation is the question's number, and whether the last answer was right.\"\"\"\n\n    observation_space, action_space = MultiDiscrete([9, 2]), Discrete(4)\n    answers = [2, 0, 3, 1, 1, 3, 0, None]\n\n    def reset(self, *, seed=None, options=None):\n        self.t = self.right = 0\n        return np.array([0, 0]), {}\n\n    def step(self, action):\n        reward, self.right = self.right, int(action == self.answers[self.t])\n        self.t += 1\n        return np.array([self.t, self.right]), float(reward), self.t == 8, False, {}\n\n\ndef trial(env, steps, n_envs=64):\n    wide = {\"n_envs\": n_envs, \"n_steps\": 4}\n    makers = {\"right\": PPO, \"one step stale\": OneStepStale}\n    runs = compare({k: lambda s, c=c: c(env, seed=s, **wide) for k, c in makers.items()}, steps)\n    curves(runs)\n    return [[score(agent) for agent in agents] for agents in runs.values()]",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndamage(*trial(Quiz, 12_000), 7 / 4, \"a stale bootstrap every 4 steps, a quiz, PPO, 12,000 steps\")",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Each score is the area under a curve: a seed's training return, averaged over the whole run (<span title=\"docs/pitfalls/index.html#what-they-cost\">how to read this line</span>).\n\nEvery rollout ends on the fourth question or on the episode's end. The agent with the stale value learns six answers and never the fourth, however long it trains. Now the same two agents on CartPole, in 16 envs because its episodes are longer:",
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ntask = \"a stale bootstrap every 4 steps, CartPole, PPO, 15,000 steps\"\ndamage(*trial(\"CartPole-v1\", 15_000, n_envs=16), random_return(\"CartPole-v1\"), task)",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Here no harm shows. The cuts fall in different places in each episode, and a CartPole state changes so little in one step that its value\nis a fair stand-in for the next one's. So the usual benchmark will not find this bug for you, and it takes an exact test.\n\n## Why, and the fix\n\nMost of the time, \"what this action led to\" and \"what to act on next\" are the same observation, so one variable\nserves for both. At a reset they part. <span title=\"docs/course/07_stepping.html\">The stepper</span> keeps two: each step's `next_obs`\nis always what the action led to, in <span title=\"docs/pitfalls/autoreset.html\">any autoreset mode</span>.\n\n<span title=\"docs/course/08_rollouts.html\">The collector</span> then stores a `next_values` column. It costs an extra call of the model\nonly on a step that is truncated or is the rollout's last. Elsewhere it is a copy of the next row.\n\nA recurrent critic needs <span title=\"docs/pitfalls/recurrent-bootstrap.html\">the right state</span> as well: the one that the last step left,\nbefore it is reset for the new episode.\n\n## The test\n\nUse the counter, with a critic whose value is its observation. Every stored number then says where it came from.\nA second critic adds up all that it has seen, and so gives away its state too.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Echo(nn.Module):\n    def __init__(self, observation_space, action_space):\n        super().__init__()\n        self.logits = nn.Parameter(torch.zeros(2))\n\n    def forward(self, obs, state):\n        return self.logits.expand(*obs.shape[:2], 2), obs[..., 0], state\n\n\nclass RunningSum(Echo):\n    def initial_state(self, batch_size):\n        return (torch.zeros(batch_size),)\n\n    def forward(self, obs, state):\n        logits, values, _ = super().forward(obs, state)\n        values = state[0] + values.cumsum(0)\n        return logits, values, (values[-1],)\n\n\ndef test_each_step_is_followed_by_what_it_led_to(algorithm):\n    for model, limit, expected in [\n        (Echo, 100, [1, 2, 3, 4, 5]),  # only the rollout is cut\n        (Echo, 3, [1, 2, 3, 1, 2]),  # the episode is cut at 3\n        (RunningSum, 3, [1, 3, 6, 1, 3]),  # 6 = 0 + 1 + 2 + 3; a reset state would give 3\n    ]:\n        agent = algorithm(TimeLimit(Counter(), limit), model=model, n_steps=5, normalize_obs=False)\n        got = agent.collect()[0].next_values[:, 0].tolist()\n        assert got == expected, f\"next values {got}, not {expected}\"\n\n\nfor bug in AfterReset, OneStepStale:\n    fails_then_passes(test_each_step_is_followed_by_what_it_led_to, bug, PPO)",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Seen in the wild\n\n**Established**\n\n- [ML-Agents #574](https://github.com/Unity-Technologies/ml-agents/pull/574) bootstrapped timeouts from the new\n  episode's observation. The fix reports better results on three environments.\n- [Stable-Baselines3 #183](https://github.com/DLR-RM/stable-baselines3/issues/183): the value at the end of each rollout\n  was one step stale. A reader found it by studying the code. The\n  [fix](https://github.com/DLR-RM/stable-baselines3/pull/185) remarks that there seemed to be no good way to test it.\n- [UniLab #236](https://github.com/Motphys/UniLab/issues/236): PPO used the stale value at timeouts, although the env\n  supplied the final observation. Other workers there made the opposite mistake, and *acted* on the final observation.\n- [RSL-RL #151](https://github.com/leggedrobotics/rsl_rl/issues/151): the stale value is deliberate. A maintainer calls\n  it the next best thing when the final state is not available.\n- [rl_games #128](https://github.com/Denys88/rl_games/issues/128) points out its cost: $V(s_t)$ already includes the last\n  reward, which is then counted twice.\n\n**Guessed**\n\n- A stale value at timeouts alone touches one step in each episode, so with long episodes it should cost little, unless\n  that step carries a large reward. We have not measured such a task.",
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

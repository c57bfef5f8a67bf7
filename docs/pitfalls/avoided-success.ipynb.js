save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# The agent learns to avoid success\n\n> Every step near the goal pays, and reaching it ends the episode. So the best policy is to stop just short.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import gymnasium as gym\nimport numpy as np\nfrom gymnasium.spaces import Discrete\n\nimport minirl\nfrom minirl import PPO\nfrom minirl.testing.trials import compare, curves, damage, fails_then_passes",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Symptom\n\nThe return rises, and the success rate rises with it for a while and then falls to zero. The robot brings the cube almost to its target, and holds it there. The same task is solved by the simulator's own training script.\n\n## The bug\n\nA hand moves along six cells, for at most 20 steps. Each step pays more the nearer the hand is to the last cell, and most of all on it. Such a *dense* reward is usual in robotics, since it shows the way.",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Reach(gym.Env):\n    \"\"\"The actions are back, stay and forward.\"\"\"\n\n    observation_space, action_space = Discrete(6), Discrete(3, start=-1)\n\n    def __init__(self, ends_on_success=True):  # the bug\n        self.ends_on_success = ends_on_success\n\n    def reset(self, *, seed=None, options=None):\n        self.cell = self.t = 0\n        return self.cell, {}\n\n    def step(self, move):\n        self.cell, self.t = np.clip(self.cell + move, 0, 5), self.t + 1\n        success = self.cell == 5\n        reward = 1.0 if success else self.cell / 10\n        terminated = success and self.ends_on_success\n        return self.cell, reward, terminated, self.t == 20, {\"success\": success}\n\n\ndef finish(cell):\n    return 1\n\n\ndef hover(cell):\n    return int(cell < 4)\n\n\nfor rule in finish, hover:\n    print(f\"{rule.__name__:6} earns {minirl.evaluate(rule, Reach, episodes=1).mean:.1f}\")",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Success pays 1, once. Hovering pays only 0.4, but at every step. `terminated` tells the agent that nothing follows, so it is right to hover.\n\n## The damage\n\nFive agents are trained where success ends the episode, and five where the episode goes on to its time limit. The curves show how often an episode ends on the goal.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndef maker(ends):\n    kwargs = {\"ends_on_success\": ends}\n    return lambda seed: PPO(Reach, env_kwargs=kwargs, info_keywords=[\"success\"], seed=seed)\n\n\nruns = compare({\"the episode goes on\": maker(False), \"success ends it\": maker(True)}, 15_000)\ncurves(runs, key=\"info/success\").axes[0].set_ylabel(\"success rate\")\nrates = ([agent.history[\"info/success\"][-1] for agent in agents] for agents in runs.values())\ndamage(*rates, 0, \"the final success rate on a reach with a dense reward, PPO, 15,000 steps\")",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The floor is an agent that never succeeds. Where success ends the episode, the agent first learns to move forward, and so succeeds more often. Then it learns what that costs. Nothing has gone wrong with the learning.\n\n## Why, and the fix\n\nAn episode's end is worth zero. If all other states pay something, the end is the worst place to be, whatever it is called. With negative rewards the reverse holds, and an agent may learn to crash.\n\nThere are three ways to make success worth having.\n\n- **Let the episode go on** to its time limit, so that staying on the goal goes on paying. That is the fix above.\n- **Make the rewards negative**, by taking off the most that a step can pay. Then ending sooner is better.\n- **Pay a bonus** for success that is larger than all that hovering could earn.\n\nManiSkill's tasks have dense positive rewards, and report success as `terminated`. Its own PPO is not caught, because it bootstraps from the last observation at *every* end, as if success were a <span title=\"docs/pitfalls/truncation.html\">time limit</span>.\nA trainer that believes `terminated`, as minirl does, must be given the first fix: `ManiSkillVectorEnv(env, ignore_terminations=True)`. <span title=\"docs/guides/many-envs.html#maniskill\">The guide</span> has the whole construction.\n\nminirl cannot tell this from a task in which ending is meant to be bad, such as CartPole. So log the success rate beside the return, with `info_keywords`.\n\n## The test\n\nWrite down a policy that does the task, and one that stops just short. The first must earn more. No training is needed.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "def test_finishing_pays_better_than_hovering(env):\n    done, short = (minirl.evaluate(rule, env, episodes=1).mean for rule in (finish, hover))\n    assert done > short, f\"finishing earns {done:.1f}, and hovering {short:.1f}\"\n\n\nfails_then_passes(test_finishing_pays_better_than_hovering, Reach(), Reach(ends_on_success=False))",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Seen in the wild\n\n**Established**\n\n- A Meta-World user [ended episodes on success](https://github.com/Farama-Foundation/Metaworld/issues/378), and saw the agent stop just before the goal and keep still. A maintainer replied that the benchmark does not end them, for this reason.\n- A proposal to end Gym's HotterColder at the right guess [was met with the same argument](https://github.com/openai/gym/pull/1964): the agent would do best to guess almost right until the last step.\n- ManiSkill's [vector env](https://github.com/haosulab/ManiSkill/blob/main/mani_skill/vector/wrappers/gymnasium.py) passes terminations on by default, and [its PPO](https://github.com/haosulab/ManiSkill/blob/main/examples/baselines/ppo/ppo.py) bootstraps through them.\n\n**Guessed**\n\n- That ManiSkill's own tasks fail in this way with minirl. We have trained only on this stand-in.",
"id": "cell-8"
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

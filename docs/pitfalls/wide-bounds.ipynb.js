save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Action bounds are too wide to learn\n\n> If the policy is scaled to very wide bounds, it almost never samples a useful action.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "from functools import partial\n\nimport gymnasium as gym\nimport numpy as np\nfrom gymnasium.spaces import Box, Discrete\nfrom gymnasium.wrappers import TransformAction\n\nfrom minirl import PPO\nfrom minirl.testing.trials import compare, damage, fails_then_passes, random_return, score\nfrom minirl.tools.style import RIGHT, WRONG, figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Symptom\n\nThe return is flat from the first update, or hugely negative. The actions that you print are in the thousands, where you expected numbers near 1. The same env works in a library that ignores the bounds.\n\n## The bug\n\nThe best action here is 1, and one that is 2 or more away earns next to nothing. The env declares a large bound to mean \"no limit\". minirl ignores a bound this large, so `believes` recreates the bug by scaling a ±1 policy to it.",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Dial(gym.Env):\n    observation_space = Discrete(1)\n\n    def __init__(self, bound=1e6):  # the bug\n        self.action_space = Box(-bound, bound, (1,))\n\n    def reset(self, *, seed=None, options=None):\n        return 0, {}\n\n    def step(self, action):\n        return 0, float(np.exp(-((action[0] - 1.0) ** 2))), True, False, {}\n\n\ndef believes(bound, seed=0):\n    def scaled():\n        return TransformAction(Dial(bound), lambda action: bound * action, Box(-1, 1, (1,)))\n\n    return PPO(scaled, n_steps=32, seed=seed)\n\n\ndef sees_through(bound, seed=0):\n    return PPO(Dial, env_kwargs={\"bound\": bound}, n_steps=32, seed=seed)\n\n\ndef actions_of(agent, bound):\n    \"\"\"What reaches the dial.\"\"\"\n    return agent.predict(np.zeros(1_000, int))[0] * (bound / agent.action_space.high)\n\n\nfor bound in 2, 1e6:\n    actions = actions_of(believes(bound).learn(1_000, progress_bar=False), bound)\n    typical = f\"{np.median(actions):,.1f} ± {actions.std():,.1f}\"\n    print(f\"bounds of ±{bound:,.0f}: after 1,000 steps a typical action is {typical}\")",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The damage\n\nWe vary only the declared bounds.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nbounds, scores = [2, 10, 100, 1e4, 1e6], {}\n_, ax = figure()\nfor make, label, style in (sees_through, \"minirl\", RIGHT), (believes, \"believes any bound\", WRONG):\n    runs = compare({bound: partial(make, bound) for bound in bounds}, 6_000)\n    scores[make] = np.array([[score(agent) for agent in agents] for agents in runs.values()])\n    ax.plot(scores[make].mean(1), marker=\"o\", label=label, **style)\nax.set(xlabel=\"declared bound\", ylabel=\"mean return over the run\", xticks=range(5))\nax.set_xticklabels([f\"{bound:,.0f}\" for bound in bounds])\nax.legend()\nright, wrong, floor = scores[sees_through][-1], scores[believes][-1], random_return(Dial, 2_000)\ndamage(right, wrong, floor, \"a dial whose best setting is 1, with bounds of 1e6\")",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The harm begins long before a million, and minirl is affected too until it treats the bounds as infinite. What counts is the ratio of the bounds to the precision that the task needs.\n\n## Why, and the fix\n\nThe bounds are an env's only information about the scale of its actions. <span title=\"docs/course/04_models.html\">minirl's Gaussian head</span> measures its mean in half-widths of the `Box`, and its noise too, up to a half-width of 10,000. So `Box(0, 1000)` learns as `Box(-1, 1)` does.\nWith bounds of a million, hardly a sample lands near 1. And one small gradient step moves the mean by thousands, so a smaller `log_std_init` does not fix it. A tanh that is scaled to the bounds has the same trouble.\n\nA library that ignores the bounds and starts with a standard deviation of 1 works on this env, but has the opposite problem: if the useful actions *are* in the thousands, it never gets there.\n\n- Declare the useful range, not the legal one. Best of all, declare `Box(-1, 1)` and scale inside the env.\n- If there is truly no limit, write `np.inf`. minirl then starts near 0 with a standard deviation of 0.6.\n- If the env is not yours, wrap it: `TransformAction(env, lambda a: a, Box(-2, 2, shape))`.\n\nminirl takes bounds that reach 100,000 on both sides of zero to mean \"no limit\", and learns as if they were infinite. If your actions really are that large, declare `Box(-1, 1)` and scale them.\nOther bounds are used as given, since `Box(0, 1e6)` may well be a price. minirl reports them above a half-width of 10,000, and <span title=\"docs/guides/doctor.html\">the doctor</span> gives advice from a half-width of 1,000.\n\n## The test\n\nLook at an untrained agent's actions. They must be small for each usual way to write \"no limit\".",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "def test_the_first_actions_are_small(make_agent):\n    for bound in 2, 1e6, 1e30:\n        size = np.median(abs(actions_of(make_agent(bound), bound)))\n        assert size < 3, f\"with bounds of {bound:.0g}, actions are near {size:.2g}\"\n\n\nfails_then_passes(test_the_first_actions_are_small, believes, sees_through)",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Seen in the wild\n\n- The authors of a microgrid env [had trouble with several libraries](https://github.com/upb-lea/openmodelica-microgrid-gym/issues/44) because its actions were unbounded, and proposed to restrict them to reasonable values.\n- The opposite problem is reported often. [A Stable Baselines user](https://github.com/hill-a/stable-baselines/issues/637) had bounds of ±2,000, and actions that rarely reached ±2. [A Stable-Baselines3 user](https://github.com/DLR-RM/stable-baselines3/issues/1362)\n  asks whether a policy would ever find ±500.",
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

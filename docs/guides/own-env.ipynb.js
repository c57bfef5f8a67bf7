save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Your own env\n\n> Train on any Gymnasium env: its spaces, what it may return, running it in processes, and what happens when it fails.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. This page also needs MiniGrid: `pip install minigrid`. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import os\n\nimport gymnasium as gym\nimport numpy as np\nfrom gymnasium.spaces import Box, Dict, Discrete, MultiBinary\nfrom minigrid.wrappers import ImgObsWrapper\n\nimport minirl\nfrom minirl import PPO\nfrom minirl.errors import EnvError\nfrom minirl.tools.style import figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Write it, and pass the class\n\nA gardener tends one plant at each step. The action has three parts of three kinds: which feed to\ngive, how much water, and which of two sprays. Each part earns up to a third of a point, so a\nperfect round of 20 plants earns 20.",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Gardener(gym.Env):\n    def __init__(self, plants=20):\n        self.plants = plants\n        self.observation_space = Dict(kind=Discrete(3), thirst=Box(0, 5), pests=MultiBinary(2))\n        self.action_space = Dict(feed=Discrete(3), litres=Box(0, 5), spray=MultiBinary(2))\n\n    def next_plant(self):\n        rng = self.np_random\n        self.plant = dict(kind=rng.integers(3), thirst=rng.uniform(0, 5), pests=rng.random(2) < 0.5)\n        return self.plant\n\n    def reset(self, *, seed=None, options=None):\n        super().reset(seed=seed)  # seeds self.np_random\n        self.t = 0\n        return self.next_plant(), {}\n\n    def step(self, action):\n        scores = {\n            \"feed\": action[\"feed\"] == self.plant[\"kind\"],\n            \"litres\": max(0, 1 - abs(action[\"litres\"][0] - self.plant[\"thirst\"]) / 2),\n            \"spray\": (action[\"spray\"] == self.plant[\"pests\"]).all(),\n        }\n        self.t += 1\n        reward = np.mean(list(scores.values()))\n        return self.next_plant(), reward, False, self.t >= self.plants, scores",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "code",
"metadata": {},
"source": "with PPO(Gardener, env_kwargs={\"plants\": 10}, seed=0) as agent:\n    agent.learn(500, progress_bar=False)\n\nobs, info = Gardener().reset(seed=0)\naction, state = agent.predict(obs, deterministic=True)\nassert action in agent.action_space\naction",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The round ends as *truncated*, not *terminated*, because the agent cannot see the count.\n<span title=\"docs/pitfalls/truncation.html\">Mixing the two up</span> is a silent bug. Run\n<span title=\"docs/guides/doctor.html\">`minirl.doctor`</span> on a new env before a long run.\n\n`info_keywords` logs values from each episode's last `info`. Here they show that all three parts\nof the action are learned. The score for litres lags, because in training the agent samples the amount around its mean. The greedy returns have none of that noise.",
"id": "cell-5"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nparts = \"feed\", \"litres\", \"spray\"\nagents = [PPO(Gardener, seed=seed, info_keywords=parts) for seed in range(3)]\nruns = [agent.learn(60_000, progress_bar=False).history for agent in agents]\nprint(\"greedy returns:\", [round(minirl.evaluate(agent, seed=0).mean, 1) for agent in agents])\n\nfig, (left, right) = figure(2)\nminirl.plot({\"PPO\": runs}, ax=left)\nfor part in parts:\n    scores = np.array([run[f\"info/{part}\"] for run in runs])\n    right.plot(runs[0][\"timesteps\"], scores.mean(0), label=part)\nright.xaxis.set_major_formatter(left.xaxis.get_major_formatter())\nright.set(xlabel=left.get_xlabel(), ylabel=\"score of the part, mean of 3 seeds\", ylim=(0, 1.05))\nright.legend();",
"execution_count": null,
"outputs": [],
"id": "cell-6"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## A curriculum\n\n`agent.envs` reaches the envs that are in training, through any wrappers, in this process or in their own. Here a callback\nlengthens the round during training.",
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "def curriculum(agent):\n    agent.envs.set_attr(\"plants\", 4 + agent.num_timesteps // 16)\n\n\nwith PPO(Gardener, n_envs=2, n_steps=16, seed=0) as agent:\n    curriculum(agent)  # for the first rollout\n    agent.learn(128, callback=curriculum, progress_bar=False)\n    assert agent.envs.get_attr(\"plants\") == (12, 12)\nagent.history.episode_lengths",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "| `agent.envs.` | What it does |\n| --- | --- |\n| `get_attr(name)` | returns a tuple with each env's attribute |\n| `set_attr(name, value)` | sets it in each env; a list or tuple gives each env its own value |\n| `call(name, *args, **kwargs)` | calls a method of each env, and returns a tuple of the results |\n\n- A name that the envs lack is an `AttributeError`.\n- A value that you set becomes part of <span title=\"docs/reference/envs/recipe.html#the-recipe\">how the envs are made</span>. New envs get it after `close`, an error or Ctrl-C, and so do those of `evaluate`, `play` and `load`. To evaluate at another level, pass it in `env_kwargs`, or pass another env.\n- A checkpoint holds the values that are plain data, arrays or tensors. Any other must be set again after `load`, and the agent will not learn until it is.\n- Calls are not repeated in new envs. After one that returned nothing, and so was made for its effect, the agent refuses new envs until you call it again. After any other it warns. For a lasting change, use `set_attr`, with a property for any side effects.\n- With `workers`, the envs are out of reach, and all three raise errors.\n\n## What `env` may be\n\n| Pass | Envs | Closed by |\n| --- | --- | --- |\n| an id: `\"CartPole-v1\"`, or `\"my_envs:Maze-v0\"` to import `my_envs` first | `n_envs` (16) | `agent.close()`, or a `with` block |\n| a class, or a function that makes a new env at each call | `n_envs` (16) | the same |\n| one `gymnasium.Env` | that one | you |\n| a `VectorEnv`, in any autoreset mode, or <span title=\"docs/guides/many-envs.html\">a simulator that steps a batch</span> | its own | you |\n\nPrefer the first two. Only they take `env_kwargs` and `vector=\"async\"`, and only they let\n`evaluate` make envs of its own. Each env gets its own copy of the dicts, lists and arrays in `env_kwargs`, as they were when the agent was built.\n\nPut wrappers inside the function. `NormalizeObservation` and `NormalizeReward` are refused: minirl normalises by itself, and saves the statistics with the agent.\nAn env's spaces must be final before its first `reset`. With highway-env, pass the `config` to `gym.make`, not to `configure` afterwards.\n\n## Spaces\n\n| Space | As an observation | As an action |\n| --- | --- | --- |\n| `Box`: any rank, dtype and bounds | standardised by running statistics | Gaussian, clipped to the bounds; rounded for an integer dtype |\n| <span title=\"docs/guides/pixels.html#what-counts-as-an-image\">an image</span> `Box` | through a CNN; uint8 is stored as uint8 | |\n| `Discrete`, `MultiDiscrete`: any rank and `start` | one-hot | categorical; can be <span title=\"docs/guides/action-masks.html\">masked</span> |\n| `MultiBinary` | zeros and ones | independent bits |\n| `Dict` and `Tuple`, nested to any depth | each part as above, side by side | independent parts |\n\nOther spaces, such as `Text`, are refused with an error that names their key:",
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "try:\n    PPO(\"MiniGrid-Empty-Random-6x6-v0\")\nexcept ValueError as error:\n    refused = str(error).partition(\" is \")[0]\nassert refused == \"observation_space['mission']\"\nprint(refused, \"...\")",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## A grid of small integers\n\nA wrapper drops MiniGrid's mission and keeps its 7 × 7 × 3 grid. Its space declares an image\nwith values up to 255, but holds codes below 11. Dividing by 255 alone would leave values near zero. The built-in CNN copes, because minirl also standardises each channel of its images by running statistics.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "def grid_world():\n    return ImgObsWrapper(gym.make(\"MiniGrid-Empty-Random-6x6-v0\"))\n\n\nenv = grid_world()\nassert env.reset(seed=0)[0].max() < 11\nenv.observation_space",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nagents = [PPO(grid_world, seed=seed).learn(12_000, progress_bar=False) for seed in range(3)]\nprint(\"greedy returns:\", [round(minirl.evaluate(agent, seed=0).mean, 2) for agent in agents])\nminirl.plot({\"PPO\": [agent.history for agent in agents]})",
"execution_count": null,
"outputs": [],
"id": "cell-13"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The reward is 1 for reaching the goal, less a little for each step taken. The curve starts late,\nonce every env has finished an episode. The curve is of sampled actions, and\na greedy policy may score less, though these three do not. In a grid it can\nrepeat a useless move, since it never samples another.\n\n## What an env may return\n\n| Value | Accepted | Refused, with the env and the step |\n| --- | --- | --- |\n| observation | arrays of any numeric dtype, lists, Python and NumPy scalars; values beyond a `Box`'s bounds; extra dict keys | a wrong shape, a missing key, NaN or infinity, a choice outside its space, a value that an integer dtype cannot hold |\n| reward | any one number, an array of shape `(1,)` included | `None`, several numbers, NaN or infinity |\n| terminated, truncated | bools, ints, arrays with one element | several values |\n| info | any dict; a value's type may change between envs and steps | a list, a string |\n\nAn env may reuse its arrays and dicts from step to step: minirl <span title=\"docs/reference/envs/adapters.html#tidying-an-env\">copies them</span>.\n\nA `VectorEnv` of your own gets the same checks on what it returns, and raises its own exceptions. Its <span title=\"docs/reference/envs/infos.html#reading-infos\">infos</span> may be batched as Gymnasium,\nALE, EnvPool or ManiSkill batch them, or be a list. Unless it sends its last observations, it must declare `metadata[\"autoreset_mode\"]`, which minirl\n<span title=\"docs/reference/envs/checks.html#checking-the-autoreset-mode\">checks against its steps</span>. In same-step mode an episode's last `info` is read from `final_info`. ALE sends none, so `info_keywords` is refused there: use its default mode.\n\nIf a wrapper ends an episode at each lost life, or changes the rewards, as is usual for <span title=\"docs/guides/pixels.html#atari\">Atari</span>, a return is not the game's score. `evaluate` <span title=\"docs/reference/tools/scores.html\">refuses</span> when it sees that.\n\n## Slow envs: one process each\n\n`vector=\"async\"` steps each env in its own process, and gives the same run as `\"sync\"` for an env\nthat samples from `self.np_random`. Each step then goes through a pipe, so it helps only for a slow env\nand with cores to spare.\n\nAn env that raises an error, dies or takes longer than `env_timeout` (60 seconds; `None` for no limit)\nends `learn` with an `EnvError`. The agent keeps all its finished updates. You can save it, and\nthe next `learn` makes new envs.",
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Fragile(Gardener):\n    steps = 0\n\n    def step(self, action):\n        self.steps += 1\n        if self.steps > 40:\n            os._exit(1)  # as a crash in a simulator would\n        return super().step(action)\n\n\nwith PPO(Fragile, vector=\"async\", n_envs=2, n_steps=16, seed=0) as agent:\n    for _ in range(2):\n        try:\n            agent.learn(1000, progress_bar=False)\n        except EnvError as error:\n            print(f\"after {agent.num_timesteps} steps: {error}\")\nassert agent.num_timesteps == 128",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "- With `\"sync\"`, an exception gives the same `EnvError`, with the env's index and traceback. A\n  crash or a hang there also stops your program.\n- Ctrl-C <span title=\"docs/guides/save-resume-deploy.html#save-as-you-go\">leaves the agent usable</span> with `\"async\"` too.\n- One env is always made in your own process, to read the spaces. No timeout guards that one.\n- No process outlives yours, even if yours is killed.\n- On macOS and Windows, a script must start its work under `if __name__ == \"__main__\":`.\n  <span title=\"docs/reference/envs/processes.html#the-parent\">The reference page</span> has the details.\n\n## Large observations\n\nThe rollout buffer holds `n_envs * n_steps` observations. One of more than 16 GiB is refused when the agent is built, as is any other size over\n<span title=\"docs/reference/agent/building.html#limits\">minirl's limits</span>. Give images as uint8: they take a quarter of the memory.",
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

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Pixels and Atari\n\n> When an observation goes through the CNN, and a preset for Atari on ALE's own vector env.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. This page also needs ALE and MinAtar: `pip install ale-py minatar`.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## What counts as an image\n\n| A Box that is | By default | With `encoder=\"cnn\"` |\n| --- | --- | --- |\n| uint8, with two or more axes | the CNN | the CNN |\n| of any type, with three axes and at least 16 by 16 | the CNN | the CNN |\n| anything else with two or more axes, such as MinAtar's planes of booleans, or a stack of float colour frames, which has four axes | flattened | the CNN |\n\nThe channels may come first or last, and stacked frames become further channels. <span title=\"docs/reference/networks.html#encoders\">The CNN</span> is small, and its depth follows the picture's size. For another, pass <span title=\"docs/guides/own-model.html\">an encoder of your own</span>.\n\nminirl warns when it flattens a Box that looks like a picture, such as the planes of MinAtar's Breakout.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {},
"source": "import gymnasium as gym\nimport minatar.gym\nimport pytest\nfrom ale_py import AtariVectorEnv\n\nimport minirl\nfrom minirl import PPO",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "def breakout():\n    return minatar.gym.BaseEnv(\"breakout\")\n\n\nwith pytest.warns(UserWarning) as caught:\n    PPO(breakout)\nprint(caught[0].message)\nPPO(breakout, encoder=\"cnn\", share_layers=True).learn(1, progress_bar=False)",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<span title=\"docs/benchmarks/pixels.html\">The benchmark</span> trains on that game, and has its preset.\n\n## Atari\n\nALE's vector env does the usual preprocessing itself: 84 by 84 grey frames, four of them stacked, each action repeated four times, and rewards clipped to ±1. The settings below are those of\n[CleanRL's `ppo_atari.py`](https://github.com/vwxyzjn/cleanrl/blob/master/cleanrl/ppo_atari.py), with minirl's smaller CNN, without its clipped value loss, and on whole games. They are also in `nbs/benchmarks/presets/atari.toml`.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "ATARI = dict(\n    n_steps=128, batch_size=256, n_epochs=4, gamma=0.99, clip_range=0.1, ent_coef=0.01,\n    learning_rate=[[0, 2.5e-4], [10_000_000, 0]], share_layers=True, net_arch=[],\n    vf_coef=0.25, normalize_obs=False, normalize_reward=False,\n)  # fmt: skip\nenvs = AtariVectorEnv(\"pong\", num_envs=8)\nagent = PPO(envs, seed=0, device=\"auto\", **ATARI)\nagent.learn(1, progress_bar=False)  # the schedule is for 10,000,000",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "code",
"metadata": {},
"source": "import tomllib\nfrom pathlib import Path\n\nif (preset := Path(\"../benchmarks/presets/atari.toml\")).exists():\n    assert tomllib.loads(preset.read_text()) == ATARI | {\"total_timesteps\": 10_000_000}\nenvs.close()",
"execution_count": null,
"outputs": [],
"id": "cell-6"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**No Atari game has been trained to the end with minirl, so it claims no score.** For a run of ten million steps, use <span title=\"docs/guides/devices.html\">a GPU</span>.\n\nLeave `episodic_life` off. CleanRL's wrapper of that name ends the episode at a lost life and lets the game go on. ALE's option restarts the whole game, so the agent would only ever play first lives.\n\nThe rewards are clipped, so the history's returns are not the game's score, and `evaluate` <span title=\"docs/reference/tools/scores.html\">refuses</span> such an env. For the score, make one that does not clip. Use `gym.make_vec`, which records that:\nan `AtariVectorEnv` cannot tell anyone. The ids have sticky actions, which the class by default has not, so switch them off to match.",
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "whole_games = gym.make_vec(\"ALE/Pong-v5\", 2, reward_clipping=False, repeat_action_probability=0)\nresult = minirl.evaluate(agent, whole_games, 2, deterministic=False, seed=0)\nwhole_games.close()\nresult.returns",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "That is the agent after one update. ALE ends a game after 27,000 steps, so pass `max_episode_steps=27_000` for an agent that lasts longer than 10,000.",
"id": "cell-9"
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

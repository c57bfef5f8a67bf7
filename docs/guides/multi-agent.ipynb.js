save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Two players, or many\n\n> Self-play on tic-tac-toe, and one policy for a whole team, on PettingZoo envs.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. This page also needs PettingZoo and MPE2: `pip install pettingzoo pygame-ce mpe2`. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "minirl trains one policy. That covers the two most common uses of a [PettingZoo](https://pettingzoo.farama.org) env, each through a short adapter.\n\n| The game | Make it |\n| --- | --- |\n| Two players take turns | [a Gymnasium env with the opponent inside](#Self-play) |\n| Several players act at once, with the same spaces | [a vector env with a row for each player](#One-policy-for-a-team) |",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {},
"source": "import copy\n\nimport gymnasium as gym\nimport numpy as np\nimport pettingzoo\nfrom gymnasium.vector import AutoresetMode, VectorEnv\nfrom gymnasium.vector.utils import batch_space\nfrom mpe2 import simple_spread_v4\n\nimport minirl\nfrom minirl import PPO",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Self-play\n\nTo one player, the opponent is part of the env. Each episode samples a seat and an opponent, and each step makes our move and the reply. The observation has an `\"action_mask\"`, so the agent <span title=\"docs/guides/action-masks.html\">only makes legal moves</span>. It shows the board from the mover's side, so one policy can play both seats.",
"id": "cell-3"
},
{
"cell_type": "code",
"metadata": {},
"source": "class OneSeat(gym.Env):\n    \"\"\"A turn-based game against one of `opponents`, each a function of an observation.\"\"\"\n\n    def __init__(self, opponents):\n        self.game, self.opponents = pettingzoo.make(\"aec\", \"classic/tictactoe_v3\"), opponents\n        self.observation_space = self.game.observation_space(self.game.possible_agents[0])\n        self.action_space = self.game.action_space(self.game.possible_agents[0])\n\n    def reset(self, *, seed=None, options=None):\n        super().reset(seed=seed)\n        self.game.reset(seed=seed)\n        self.me = self.np_random.choice(self.game.possible_agents)\n        self.opponent = self.opponents[self.np_random.integers(len(self.opponents))]\n        return self.wait_for_my_turn()[0], {}\n\n    def step(self, action):\n        self.game.step(action)\n        return self.wait_for_my_turn()\n\n    def wait_for_my_turn(self):\n        while self.game.agent_selection != self.me:\n            obs, _, terminated, truncated, _ = self.game.last()\n            self.game.step(None if terminated or truncated else self.opponent(obs))\n        return self.game.last()  # with the reward since my last move, so a loss counts too",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "An agent that only plays its latest version can forget how to beat earlier ones. So the opponents are a *pool* of frozen copies, to which a callback adds one every five updates.\nThe function that makes the envs closes over the list, so they all see it grow. That needs envs in this process: `vector=\"async\"` and `workers` would each get a copy of it.\n\nPlayers that have settled on a few openings never reach most positions, and do not learn them. A large entropy bonus keeps the games varied.",
"id": "cell-5"
},
{
"cell_type": "code",
"metadata": {},
"source": "def frozen(agent):\n    past = copy.deepcopy(agent)\n    return lambda obs: past.predict(obs)[0]\n\n\ndef self_play(seed, steps, *callbacks):\n    pool = []\n    agent = PPO(lambda: OneSeat(pool), ent_coef=0.1, net_arch=[128, 128], seed=seed)\n    pool.append(frozen(agent))\n\n    def grow(agent):\n        if len(agent.history[\"timesteps\"]) % 5 == 0:\n            pool.append(frozen(agent))\n\n    return agent.learn(steps, [grow, *callbacks], progress_bar=False)",
"execution_count": null,
"outputs": [],
"id": "cell-6"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "We evaluate the greedy policy against a fixed opponent, which picks a legal move at random. A win returns 1, a draw 0 and a loss −1.",
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "def against_random(agent, games):\n    rng = np.random.default_rng(0)\n    at_random = [lambda obs: rng.choice(np.flatnonzero(obs[\"action_mask\"]))]\n    return np.array(minirl.evaluate(agent, lambda: OneSeat(at_random), games, seed=0).returns)\n\n\nreturns = against_random(self_play(0, 3_000), 100)\nassert returns.mean() > 0.3\nprint(f\"After 3,000 steps it wins {np.mean(returns > 0):.0%} and loses {np.mean(returns < 0):.0%}.\")",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Now five seeds, of 120,000 steps each. As they train we also let each play its current version, for the figure below.",
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndef score(agent):\n    if len(agent.history[\"timesteps\"]) % 10 == 1:\n        itself, seed = [frozen(agent)], agent.num_timesteps\n        mirror = minirl.evaluate(agent, lambda: OneSeat(itself), 200, False, seed)\n        agent.history.record(\"against itself\", mirror.mean)\n        agent.history.record(\"against a random player\", against_random(agent, 200).mean())\n\n\nagents = [self_play(seed, 120_000, score) for seed in range(5)]\ngames = np.array([against_random(agent, 4_000) for agent in agents])\nfor seed, returns in enumerate(games):\n    print(f\"seed {seed}: wins {np.mean(returns > 0):.1%}, loses {np.mean(returns < 0):.1%}\")\nassert np.mean(games < 0, axis=1).max() < 0.02",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Every seed loses under 2% of 4,000 games, in which it starts about half.\n\n### The pitfall: scoring self-play by its own return\n\nIn a zero-sum game one side's gain is the other's loss. So an agent's mean return against itself is zero, whether it plays at random or perfectly. Its return against the pool, which the progress bar shows, is little better, because the pool improves too.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nkeys = {\"against the pool\": \"episode_return\"}\nkeys |= {key: key for key in (\"against itself\", \"against a random player\")}\ncurves = {\n    label: [{\"timesteps\": a.history[\"timesteps\"], \"return\": a.history[key]} for a in agents]\n    for label, key in keys.items()\n}\nassert abs(np.nanmean([run[\"return\"] for run in curves[\"against itself\"]])) < 0.05\nminirl.plot(curves, key=\"return\")",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "So do not use the training return to judge progress, to stop (`stop_reward`) or to keep a best checkpoint. Score against opponents that stay fixed: a random player, a scripted one, or a frozen set of old versions. For `EvalCallback`, that means passing it an `env` of its own.",
"id": "cell-13"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## One policy for a team\n\nIn a parallel env all players act at once. If they have the same spaces, make each a row of a <span title=\"docs/guides/many-envs.html\">vector env</span>. One network then acts for every player, from that player's own observation, and learns from all their steps. This is *parameter sharing*, or independent PPO with shared weights.",
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Team(VectorEnv):\n    \"\"\"Each player of each parallel env in `games` is one row.\"\"\"\n\n    def __init__(self, games):\n        self.games, self.players = games, games[0].possible_agents\n        self.num_envs = len(games) * len(self.players)\n        self.metadata = {\"autoreset_mode\": AutoresetMode.NEXT_STEP}\n        self.single_observation_space = games[0].observation_space(self.players[0])\n        self.single_action_space = games[0].action_space(self.players[0])\n        self.observation_space = batch_space(self.single_observation_space, self.num_envs)\n        self.action_space = batch_space(self.single_action_space, self.num_envs)\n\n    def rows(self, dicts):\n        return np.array([by_player[player] for by_player in dicts for player in self.players])\n\n    def reset(self, *, seed=None, options=None):\n        seeds = np.random.default_rng(seed).integers(2**31, size=len(self.games)).tolist()\n        return self.rows(game.reset(seed=s)[0] for game, s in zip(self.games, seeds)), {}\n\n    def step(self, actions):\n        results, zeros = [], dict.fromkeys(self.players, 0)\n        for game, own in zip(self.games, np.split(actions, len(self.games))):\n            if not game.agents:  # it ended at the last step, so this one only resets it\n                results.append((game.reset()[0], zeros, zeros, zeros))\n            elif game.agents == self.players:\n                results.append(game.step(dict(zip(self.players, own)))[:4])\n            else:\n                raise ValueError(\"Team needs players whose episodes all end together\")\n        obs, rewards, terminated, truncated = map(self.rows, zip(*results))\n        return obs, rewards, terminated.astype(bool), truncated.astype(bool), {}",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "In `simple_spread`, three players must cover three landmarks without colliding. It is one of the particle envs that PettingZoo keeps in the package `mpe2`. The reward is mostly shared, and is always negative.",
"id": "cell-16"
},
{
"cell_type": "code",
"metadata": {},
"source": "def spread():\n    return Team([simple_spread_v4.parallel_env() for _ in range(8)])\n\n\ndef team_score(agent):\n    return minirl.evaluate(agent, spread(), episodes=240, deterministic=False, seed=0).mean\n\n\nagent = PPO(spread(), seed=0).learn(1_000, progress_bar=False)\nassert agent.n_envs == 24 and set(agent.history.episode_lengths) == {25}",
"execution_count": null,
"outputs": [],
"id": "cell-17"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nfor seed in range(3):\n    agent = PPO(spread(), gamma=0.9, seed=seed)\n    before, after = team_score(agent), team_score(agent.learn(200_000, progress_bar=False))\n    print(f\"seed {seed}: from {before:.1f} untrained to {after:.1f}\")\n    assert after > before + 5",
"execution_count": null,
"outputs": [],
"id": "cell-18"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The score is one player's mean return. Steps, episodes and `n_envs` all count players, so these 200,000 steps are a third as many steps of the game.\n\nIf the players need different roles, add each one's index to its observation. To give the critic the whole game's state, as MAPPO does, put it under a key of its own and name that in <span title=\"docs/guides/research.html#a-critic-that-sees-more\">`critic_keys`</span>. Both need a few more lines in `rows`, which here stacks plain arrays.",
"id": "cell-19"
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

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# II.15 PPO\n\n> Many gradient steps on each rollout, while staying near the policy that collected it.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "PPO improves sample efficiency by taking many gradient steps on each rollout. It clips the probability ratio to stay near the policy that collected the rollout. How near does it stay?\n\nHere are the ratios of the first eight rollouts of a run on CartPole, each at the end of its update. We turn off the <span title=\"docs/course/09_normalization.html\">normalisation of observations</span> with `normalize_obs=False`, so that only the weights change.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The module's imports\n#| exports\nimport math\nfrom dataclasses import dataclass\nfrom typing import Any\n\nimport torch\nfrom gymnasium.spaces import Box\nfrom torch import Tensor\n\nfrom minirl._agent.history import add_metrics\nfrom minirl.agent import Agent, Metrics, Terms, approx_kl, summarize\nfrom minirl.devices import to_numpy\nfrom minirl.distributions import Distribution\nfrom minirl.normalization import moments\nfrom minirl.parsing import Schedule, count, number, optional, schedule, value_at\nfrom minirl.sequences import Batch, Dataset\nfrom minirl.settings import setting\nfrom minirl.spaces import tree_leaves",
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
"source": "# Imports for the examples\nimport numpy as np\nimport pytest\nfrom torch.testing import assert_close\n\nimport minirl\nfrom minirl.distributions import Categorical\nfrom minirl.sequences import replay\nfrom minirl.tools.style import LIGHT_GREY, figure",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Making the updates, and the plotting code\nagent = minirl.PPO(\"CartPole-v1\", normalize_obs=False, seed=0)\nratio = torch.zeros(0)\nfor _ in range(8):\n    rollout, _ = agent.collect()\n    (batch,) = agent.prepare(rollout).epoch()\n    agent.update(rollout)\n    with agent.policy.mode(learning=False):\n        now = agent.policy.distribution(replay(agent.policy, batch)[0])\n    ratio = torch.cat([ratio, (now.log_prob(batch.samples) - batch.log_probs).exp()])\n\nfig, ax = figure()\nax.axvspan(0.8, 1.2, color=LIGHT_GREY, zorder=0)\nax.hist(ratio, 40)\nax.set(xlabel=\"ratio ρ (shaded: the clip range)\", ylabel=\"steps\")\noutside = ((ratio - 1).abs() > 0.2).float().mean()\nassert outside > 0.1\nprint(f\"{outside:.0%} of the ratios are outside the clip range.\")",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Clipping removes a sample's own gradient once its ratio has moved far enough. But all samples share the network's weights, so gradients from other samples can push a ratio outside the clip range. <span title=\"docs/foundations/04_ppo.html\">Part I's loss</span> does not show when this happens:\n\n```python\nratio = (net.policy(obs).log_prob(actions) - old_log_probs).exp()\nclipped = ratio.clamp(1 - clip, 1 + clip)\nobjective = torch.minimum(ratio * advantages, clipped * advantages).mean()\n```\n\nThese lines do not report how far an update moved the policy, and cannot stop one that goes too far. The distance matters, because the ratio corrects only for which *actions* were taken. It does not correct for which *states* were visited, and\nthose are still the old policy's. The further the policy moves, the less they resemble the states that it will visit. This chapter keeps the objective, and measures how far each update goes. It then adds three optional limits on that distance.\n\n## The objective\n\nWith $\\rho_t$ the ratio of an action's probability now to its probability when it was taken, and $\\hat A_t$ the advantage estimate,\n\n$$\\begin{aligned} \\bar\\rho_t &= \\operatorname{clip}(\\rho_t, \\, 1 - \\epsilon, \\, 1 + \\epsilon) \\\\ S^\\text{clip} &= \\operatorname{mean}_t \\, \\min ( \\rho_t \\hat A_t, \\; \\bar\\rho_t \\hat A_t ) \\end{aligned}$$\n\nand $L_\\text{policy} = -S^\\text{clip}$. Here $\\epsilon$ is the hyperparameter `clip_range`, 0.2 by default. `clipped_objective` is the part inside the mean.",
"id": "cell-5"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\ndef clipped_objective(\n    ratio: Tensor,  # Each action's probability now, over its probability when it was taken, `[N]`.\n    advantages: Tensor,  # Each action's advantage, `[N]`.\n    clip: float,  # How far from 1 the objective rewards moving the ratio.\n) -> Tensor:  # The objective `[N]`, to be maximised.\n    \"\"\"PPO's objective for each step: nothing is gained by moving `ratio` beyond 1 ± `clip`.\"\"\"\n    return torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)",
"execution_count": null,
"outputs": [],
"id": "cell-6"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "We check it against part I's table. A ratio that has moved too far in the direction of its advantage gets no gradient, and one that has moved in the other direction keeps its gradient.",
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "ratio = torch.tensor([1.5, 0.5, 1.5, 0.5], requires_grad=True)\nobjective = clipped_objective(ratio, torch.tensor([1.0, 1.0, -1.0, -1.0]), clip=0.2)\nobjective.sum().backward()\nassert_close(objective, torch.tensor([1.2, 0.5, -1.5, -0.8]))\nassert ratio.grad.tolist() == [0, 1, -1, 0]",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The algorithm\n\n`PPO` is a subclass of <span title=\"docs/course/12_loop.html\">the loop's `Agent`</span>. On a first reading, skip the code marked *optional*, which does nothing by default. It has three further limits on an update, [explained below](#Three-optional-limits): early stopping (`target_kl`), a KL penalty (`kl_coef`, `kl_scale`) and value clipping (`clip_range_vf`). The rest has four parts.\n\n**The hyperparameters.** `@dataclass` makes each annotated field a keyword argument, <span title=\"docs/course/13_pg.html\">as in PG</span>. <span title=\"docs/reference/settings.html\">`setting(default, parser, help)`</span> declares a field with its default and a line of help. The *parser* is a function that raises an error if you pass an invalid value.\n\n| Parser | Accepts |\n|---|---|\n| `count()` | a whole number of 1 or more |\n| `number(0)` | a number of 0 or more. With `above=True`, it must be more than 0 |\n| `schedule(p)` | a number that the parser `p` accepts, or a <span title=\"docs/course/12_loop.html#the-learning-rate\">schedule</span> of such numbers. The type `Schedule` means either |\n| `optional(p)` | None, or whatever `p` accepts |\n\n**`moving_defaults`** returns values for the hyperparameters that you leave at None. The agent calls it again whenever `num_timesteps` changes, so these defaults can change during a run. [The next section](#The-defaults) defines them, in `_defaults`.\n\n**`policy_loss`** is the formula above, where `clip_range=None` means an infinite $\\epsilon$. It also logs the <span title=\"docs/course/12_loop.html#two-measurements\">approximate KL</span>, and `clip_fraction`, the fraction of the ratios that are outside $1 \\pm \\epsilon$.\n\n**`optimize`** makes `n_epochs` passes over the rollout, in minibatches of about `batch_size` transitions. On CartPole a rollout starts at 32 steps of 16 envs, so that is\n8 epochs of 2 gradient steps. A minibatch needs at least one <span title=\"docs/course/11_sequences.html\">sequence</span>, so there are at most `len(data)` of them. If several processes train together, `peers.gather` makes them all use the same number.",
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\n@dataclass(kw_only=True, eq=False, repr=False)\nclass PPO(Agent):\n    \"\"\"Proximal policy optimisation: many gradient steps on a rollout, close to the old policy.\"\"\"\n\n    learning_rate: Schedule = setting(\n        None, optional(schedule(number(0))), \"The learning rate. None: 0.001, then decaying.\"\n    )\n    ent_coef: Schedule = setting(\n        None, optional(schedule(number(0))), \"The entropy coefficient. None: 0 to 0.04, by task.\"\n    )\n    batch_size: int | None = setting(\n        None, optional(count()), \"A minibatch's steps. None: 256, or 128 with Box actions.\"\n    )\n    n_epochs: int | None = setting(\n        None, optional(count()), \"Passes over each rollout. None: 8, or 4 with memory.\"\n    )\n    clip_range: Schedule | None = setting(\n        0.2, optional(schedule(number(0))), \"Ratios are clipped to 1 ± this. None: no clipping.\"\n    )\n\n    def moving_defaults(self) -> dict[str, Any]:\n        return _defaults(self)\n\n    def policy_loss(self, batch: Batch, dist: Distribution) -> Terms:\n        clip_range = math.inf if self.clip_range is None else self.clip_range\n        clip = value_at(clip_range, self.num_timesteps)\n        log_ratio = dist.log_prob(batch.samples) - batch.log_probs\n        ratio = log_ratio.exp()\n        terms = {\"policy_loss\": -clipped_objective(ratio, batch.advantages, clip).mean()}\n        terms[\"approx_kl\"] = approx_kl(log_ratio.detach())\n        terms[\"clip_fraction\"] = ((ratio.detach() - 1).abs() > clip).float().mean()\n        if self.kl_coef:  # optional\n            terms[\"kl\"] = self.policy.distribution(batch.params).kl(dist).mean()\n            terms[\"policy_loss\"] += self.kl_coef * self.kl_scale * terms[\"kl\"]\n        return terms\n\n    def optimize(self, data: Dataset) -> Metrics:\n        assert self.n_epochs and self.batch_size  # never None here: this tells the type checker\n        wanted, log = math.ceil(math.prod(self.rollout_shape) / self.batch_size), list[Metrics]()\n        n_batches = min(wanted, *self.peers.gather(len(data)))  # each needs a sequence\n        for batch in (batch for _ in range(self.n_epochs) for batch in data.epoch(n_batches)):\n            log.append(self.backward(batch, first=not log))\n            if self._moved_too_far(log[-1]):  # optional\n                break\n            self.optim.step()\n        metrics = summarize(log)\n        if self.kl_coef:  # optional\n            metrics = add_metrics(metrics, kl_coef=self.kl_coef * self.kl_scale)\n            self._adapt_penalty(batch)  # estimates the KL on the last minibatch only\n        return metrics\n\n    # The rest of the class is for the optional limits.\n    target_kl: float | None = setting(\n        None, optional(number(0, above=True)), \"End an update at 1.5 times this KL.\"\n    )\n    kl_coef: float = setting(0.0, number(0), \"The initial weight of an adaptive KL penalty.\")\n    clip_range_vf: float | None = setting(\n        None, optional(number(0, above=True)), \"A value that has moved this far gets no gradient.\"\n    )\n    kl_scale = 1.0  # what the adaptation has multiplied kl_coef by\n\n    def _moved_too_far(self, last: Metrics) -> bool:\n        limit = self.target_kl\n        return limit is not None and self.peers.mean(last[\"approx_kl\"], last[\"steps\"]) > 1.5 * limit\n\n    def _adapt_penalty(self, batch: Batch) -> None:\n        moved = self.policy.distribution(batch.params).kl(self._policy_now(batch))\n        kl = self.peers.pool(moments(to_numpy(moved))).mean\n        self.kl_scale = adapt_kl_scale(self.kl_scale, kl, self.target_kl or 0.01)\n\n    def value_loss(self, batch: Batch, values: Tensor) -> Tensor:\n        if (clip := self.clip_range_vf) is not None:\n            values = batch.values + (values - batch.values).clamp(-clip, clip)\n        return super().value_loss(batch, values)\n\n    def state_dict(self) -> dict[str, Any]:\n        return super().state_dict() | {\"kl_scale\": self.kl_scale}\n\n    def load_state_dict(self, state: dict[str, Any]) -> None:\n        super().load_state_dict(state)\n        self.kl_scale = state[\"kl_scale\"]",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The defaults\n\nThe best hyperparameters early in a run differ from the best ones later. So the defaults depend on the step count `t`: the rollouts grow, the learning rate falls and the entropy bonus decays to zero.\n<span title=\"docs/experiments/02_what_matters.html#defaults-that-change-during-a-run\">Part III</span> has the reasons and the evidence. The defaults also depend on the agent:\n\n- `has_memory` is true if the model has a hidden state. An epoch then takes longer, so there are half as many.\n- `has_box` is true if `policy.actions`, the action space as a <span title=\"docs/course/02_spaces.html\">tree</span>, contains a `Box`. Such continuous actions get long rollouts from the start, and smaller minibatches.\n- `wants_bonus` turns the entropy bonus on only without memory or `Box` actions. Its coefficient assumes standardised advantages, so it needs those too.\n\n`usual_steps(times)` returns the `n_steps` that gives a rollout of `times` × 512 transitions, with at least 32 steps in each env.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\ndef _defaults(agent: PPO) -> dict[str, Any]:\n    t, has_memory = agent.num_timesteps, bool(agent.policy.initial_state(1))\n    has_box = any(isinstance(space, Box) for space in tree_leaves(agent.policy.actions))\n    wants_bonus = agent.normalize_advantage and not has_box and not has_memory\n    return {\n        \"n_steps\": agent.usual_steps(times=4 if has_box or t >= 1e5 else 2 if t >= 5e4 else 1),\n        \"learning_rate\": 1e-3 / min(max(t / 1e5, 1), 10),  # as 1 / t, from 100,000 to a million\n        \"ent_coef\": 0.04 * max(0.0, 1 - t / 2e5) if wants_bonus else 0.0,\n        \"batch_size\": 128 if has_box else 256,\n        \"n_epochs\": 4 if has_memory else 8,\n    }",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## By hand\n\nTwo actions were each taken once, at probability ½, with advantage estimates of +1 and -1. The new policy gives them ¾ and ¼.\nBoth ratios, 1.5 and 0.5, are clipped, so the policy loss is $-(1.2 - 0.8) / 2$. We put these numbers into a real batch with `_replace`, which copies a named tuple with some fields changed.",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent = PPO(\"CartPole-v1\", seed=0, n_envs=1, n_steps=2)\n(batch,) = agent.prepare(agent.collect()[0]).epoch()\nbatch = batch._replace(\n    samples=torch.tensor([0, 1]),\n    params=torch.zeros(2, 2),\n    log_probs=torch.full((2,), 0.5).log(),\n    advantages=torch.tensor([1.0, -1.0]),\n    values=torch.zeros(2),\n    returns=torch.ones(2),\n)\nnew = Categorical(torch.tensor([[0.75, 0.25]] * 2).log())\nterms = agent.loss(batch, new, values=torch.ones(2))\nassert terms[\"policy_loss\"] == pytest.approx(-0.2) and terms[\"clip_fraction\"] == 1",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Three optional limits\n\nAs the first figure showed, clipping is not a hard limit. There are three more ways to limit an update, and all are off by default.\n\n**Early stopping.** With `target_kl`, an update ends once a minibatch's approximate KL passes 1.5 times that target. `_moved_too_far` makes this test. It averages the KL over the processes with `peers.mean(value, weight)`, which in one process returns `value`.\n\n**An adaptive KL penalty.** With `kl_coef`, the loss gains the term $\\beta \\cdot \\mathrm{KL}(\\pi_{\\text{old}} \\Vert \\pi)$. This KL is exact, computed from the recorded `params`, and is logged as `kl`. The PPO paper offers the penalty as an alternative to clipping: for that, add `clip_range=None`.\n\nNo fixed $\\beta$ suits a whole run, so it is `kl_coef` times a factor `kl_scale`, which starts at 1. The history logs this product under the name `kl_coef`. After each update, `_adapt_penalty` measures the mean KL, and `adapt_kl_scale` below adjusts the factor to aim at a KL of `target_kl` (or 0.01).\nThe factor must survive saving and loading. An agent's `state_dict` returns what goes into a *checkpoint*, its saved file, and `load_state_dict` restores that, so `PPO` adds `kl_scale` to both.\n\n**Value clipping.** With `clip_range_vf` (*vf* for value function), `value_loss` gives no gradient to a value that is already that far from the recorded one, in units of scaled reward.",
"id": "cell-15"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\ndef adapt_kl_scale(\n    scale: float,  # The current multiplier of `kl_coef`.\n    kl: float,  # How far the last update moved the policy.\n    target: float,  # The KL to aim for. Within a factor of 1.5 of it, the scale is unchanged.\n) -> float:  # The next scale, kept between 1e-4 and 1e4.\n    \"\"\"Double the penalty if the policy moved too far, and halve it if it hardly moved.\"\"\"\n    factor = 2.0 if kl > 1.5 * target else 0.5 if kl < target / 1.5 else 1.0\n    return min(max(scale * factor, 1e-4), 1e4)",
"execution_count": null,
"outputs": [],
"id": "cell-16"
},
{
"cell_type": "code",
"metadata": {},
"source": "assert [adapt_kl_scale(1.0, kl, target=0.01) for kl in (0.001, 0.01, 0.1)] == [0.5, 1, 2]",
"execution_count": null,
"outputs": [],
"id": "cell-17"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "In the example above the KL is $\\frac12 \\ln \\frac43$, and `kl_coef=2` adds twice that to the loss. With `clip_range_vf=0.2`, values that were 0 and are now 1 count as 0.2, against targets of 1.",
"id": "cell-18"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent.kl_coef, agent.clip_range_vf = 2.0, 0.2\nterms = agent.loss(batch, new, values=torch.ones(2))\nassert terms[\"policy_loss\"] == pytest.approx(-0.2 + math.log(4 / 3), abs=1e-6)\nassert terms[\"value_loss\"] == pytest.approx(0.8**2)",
"execution_count": null,
"outputs": [],
"id": "cell-19"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## How far does the policy move?\n\nWe take 60 gradient steps on one CartPole rollout, and record the approximate KL at each. `learn(1)` makes exactly one update, because it always completes a rollout.",
"id": "cell-20"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Watched(PPO):\n    def backward(self, batch, first=False):\n        metrics = super().backward(batch, first)\n        moved.append(metrics[\"approx_kl\"])\n        return metrics\n\n\nvariants = {\n    \"no clipping\": {\"clip_range\": None},\n    \"clipping\": {},\n    \"no clipping, target_kl=0.02\": {\"clip_range\": None, \"target_kl\": 0.02},\n}\nruns = {}\nfor label, limits in variants.items():\n    runs[label] = moved = []\n    agent = Watched(\"CartPole-v1\", seed=0, n_epochs=60, batch_size=512, **limits)\n    agent.learn(1, progress_bar=False)",
"execution_count": null,
"outputs": [],
"id": "cell-21"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Plotting code\nfig, ax = figure()\nfor label, moved in runs.items():\n    ax.semilogy(range(1, len(moved)), moved[1:], label=label, marker=\"o\", markevery=[-1])\nax.set(xlabel=\"gradient steps on one rollout\", ylabel=\"KL from the old policy\")\nax.legend()\n\nfree, clipped, stopped = runs.values()\nassert free[0] < 1e-10  # the policy has not moved yet\nassert free[-1] > 10 * clipped[-1] and stopped[-2] <= 0.03 < stopped[-1]",
"execution_count": null,
"outputs": [],
"id": "cell-22"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Without clipping, the KL keeps growing as the policy overfits these 512 transitions. With it, the KL levels off at less than a tenth of that. `target_kl` ends the update as soon as the KL passes 0.03.",
"id": "cell-23"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## What goes wrong here\n\nPPO needs $\\rho = 1$ before the first gradient step, which is why the loop checks the replayed outputs against the recorded ones. Otherwise ratios would be clipped although the policy had not changed.\n\n- <span title=\"docs/pitfalls/dropout.html\">Dropout</span> and <span title=\"docs/pitfalls/batch-norm.html\">batch norm</span>.\n- <span title=\"docs/pitfalls/shuffled-time.html\">Shuffled time steps</span> in a recurrent model.\n- <span title=\"docs/pitfalls/value-clipping.html\">Value clipping that removes the gradient</span>.\n- <span title=\"docs/pitfalls/wrong-diagnostics.html\">A clip fraction from the last minibatch only</span>.",
"id": "cell-24"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Change it and train\n\n`train` runs this notebook's `PPO` on CartPole. For each of three seeds, it prints the mean return of the latest episodes, and the run's mean `clip_fraction`.",
"id": "cell-25"
},
{
"cell_type": "code",
"metadata": {},
"source": "def train(algorithm, *definitions):\n    results = []\n    with minirl.using(*definitions):\n        for seed in range(3):\n            history = algorithm(\"CartPole-v1\", seed=seed).learn(4_000, progress_bar=False).history\n            score, outside = history[\"episode_return\"][-1], np.mean(history[\"clip_fraction\"])\n            print(f\"seed {seed}: return {score:.0f}, {outside:.1%} outside\")\n            results.append((score, outside))\n    return results\n\n\nbefore = train(PPO, clipped_objective, _defaults)",
"execution_count": null,
"outputs": [],
"id": "cell-26"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Beyond the clip range the objective is flat, so no gradient moves a ratio back. *Simple policy optimisation* (Xie and others, 2025) replaces it with a parabola, whose maximum is at $1 + \\epsilon$ for a positive advantage estimate, and at $1 - \\epsilon$ for a negative one.",
"id": "cell-27"
},
{
"cell_type": "code",
"metadata": {},
"source": "original = clipped_objective\n\n\ndef clipped_objective(ratio, advantages, clip):\n    return ratio * advantages - advantages.abs() * (ratio - 1) ** 2 / (2 * clip)\n\n\nafter = train(PPO, clipped_objective, _defaults)\nclipped_objective = original\nassert all(new[0] < old[0] and new[1] < 0.01 < 0.1 < old[1] for old, new in zip(before, after))",
"execution_count": null,
"outputs": [],
"id": "cell-28"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The fraction of ratios outside the range falls from over 10% to under 1%. With these smaller updates the return also rises more slowly at first, and three short runs cannot say which objective reaches the higher return in the end. <span title=\"docs/experiments/01_comparing.html\">Comparing fairly</span> shows how to find out.\n\n## Summary\n\n- The ratio corrects for the actions and not for the states, so PPO's objective is accurate only near the policy that collected the rollout.\n- Clipping does not guarantee that the policy stays near. `approx_kl` and `clip_fraction` report how far the policy had moved, on average over an update's gradient steps.\n- `target_kl` ends an update early, and `kl_coef` penalises the distance.",
"id": "cell-29"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Exercises",
"id": "cell-30"
},
{
"cell_type": "code",
"metadata": {},
"source": "from minirl.testing.exercises import check, close",
"execution_count": null,
"outputs": [],
"id": "cell-31"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**1. Evaluate a policy from another's data.** Write `expected_reward(old, new, samples, rewards)`. `old` and `new` are distributions for `N` pulls of a\n<span title=\"docs/course/13_pg.html\">bandit</span>. The actions `samples` were sampled from `old`, and got `rewards`; both are `[N]`. Use the ratio to estimate the mean reward that `new` would get.",
"id": "cell-32"
},
{
"cell_type": "code",
"metadata": {},
"source": "def expected_reward(old, new, samples, rewards):\n    raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-33"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(expected_reward)\ndef _(answer):\n    old, new = (Categorical(torch.tensor([p] * 4).log()) for p in ([0.75, 0.25], [0.1, 0.9]))\n    samples = torch.tensor([0, 0, 1, 0])  # in exactly the proportions of `old`\n    got = float(answer(old, new, samples, torch.tensor([1.0, 1, 5, 1])))\n    assert not close(got, 2), \"That is the old policy's mean reward.\"\n    assert not close(got, 1.2), \"Arm 0 was pulled more often: divide by the old probability too.\"\n    assert not close(got, 18.4), \"That is the sum over the pulls. Take the mean.\"\n    assert not close(got, 215 / 36), \"The ratio is upside down. It is new over old.\"\n    assert close(got, 4.6), f\"The arms give 1 and 5, so `new` would get 0.1 + 4.5, not {got:.3g}.\"\n    got = float(answer(new, new, samples, torch.tensor([3.0, 3, -1, 7])))\n    assert close(got, 3), f\"If the policy has not changed, expect the mean reward, 3: {got=}.\"",
"execution_count": null,
"outputs": [],
"id": "cell-34"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef expected_reward(old, new, samples, rewards):\n    ratio = (new.log_prob(samples) - old.log_prob(samples)).exp()\n    return (ratio * rewards).mean()\n```\n\nThis is *importance sampling*. In the check, one pull of the four carries 90% of the weight. Noise in that one reward would dominate the estimate. This high variance is one reason why PPO stays near $\\rho = 1$. A bandit has one state, so here the ratio corrects everything. With more states it does not.\n\n</details>",
"id": "cell-35"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**2. Dual-clip PPO.** Call an action *bad* if its advantage estimate is negative. Its objective then falls without limit as the ratio grows, so one sample with a ratio of 100 can dominate a minibatch's gradient. *Dual-clip PPO* (Ye and others, 2020) gives it a lower bound. Write\n`floored_objective(ratio, advantages, clip, cap)`, for tensors `[N]`. It equals `clipped_objective`, except that for a bad action it is flat beyond a ratio\nof `cap`.",
"id": "cell-36"
},
{
"cell_type": "code",
"metadata": {},
"source": "def floored_objective(ratio, advantages, clip, cap):\n    raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-37"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(floored_objective)\ndef _(answer):\n    ratio = torch.tensor([0.5, 2, 9] * 2, requires_grad=True)\n    got = answer(ratio, torch.tensor([2.0, 2, 2, -2, -2, -2]), 0.2, 3.0)\n    assert close(got[:3], [1, 2.4, 2.4]), \"For a good action, nothing should change.\"\n    assert close(got[3:5], [-1.6, -4]), \"Below the cap, a bad action is as in clipped_objective.\"\n    assert close(got[5], -6), f\"Beyond the cap, expected cap times the advantage, -6: got {got[5]}.\"\n    got.sum().backward()\n    assert close(ratio.grad, [2, 0, 0, 0, -2, 0]), (\n        f\"The values are right, but the gradient is {ratio.grad.tolist()}. It should be the slope.\"\n    )\n    got = answer(torch.tensor([9.0, 9, 1.5, 9]), torch.tensor([-1.0, -5, -8, 1]), 0.1, 2.0)\n    assert close(got, [-2, -10, -12, 1.1]), (\n        f\"With a cap of 2, expected -2, -10, -12, 1.1 and got {got.tolist()}. Each step has \"\n        \"its own lower bound: the cap times its advantage estimate.\"\n    )",
"execution_count": null,
"outputs": [],
"id": "cell-38"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef floored_objective(ratio, advantages, clip, cap):\n    objective = clipped_objective(ratio, advantages, clip)\n    floored = torch.maximum(objective, cap * advantages)\n    return torch.where(advantages < 0, floored, objective)\n```\n\nThe drawback is that a bad action which has become far too likely gets no gradient to correct it. So `cap` should lie well beyond $1 + \\epsilon$.\n\n</details>",
"id": "cell-39"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Read next\n\n- Wang and others (2019), [Truly proximal policy optimization](https://arxiv.org/abs/1903.07940). Shows that the clip does not bound the ratio, and proposes a remedy.\n- Xie and others (2025), [Simple policy optimization](https://arxiv.org/abs/2401.16025). The parabola that we tried.\n- Ye and others (2020), [Mastering complex control in MOBA games with deep reinforcement learning](https://arxiv.org/abs/1912.09729). Introduces dual-clip PPO, for a multiplayer online battle arena (MOBA) game.\n- <span title=\"docs/experiments/02_what_matters.html\">What matters in PPO</span>, in part III, measures the effect of each hyperparameter.\n\nNext: <span title=\"docs/course/16_a3c.html\">learning from several processes at once</span>.",
"id": "cell-40"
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

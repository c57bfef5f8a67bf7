save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# II.12 The training loop\n\n> The loop that every algorithm shares: collect a rollout, estimate the advantages, and take gradient steps.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "We now have all the parts of an agent. In what order must they run, and how much of that order is shared by the plain policy gradient (PG), A2C and PPO, the algorithms of the next three chapters?",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The module's imports\n#| exports\nimport math\nfrom collections.abc import Sequence\nfrom statistics import fmean\nfrom typing import Self\n\nimport torch\nimport torch.nn.functional as F\nfrom torch import Tensor, nn\n\nfrom minirl._agent.base import BaseAgent\nfrom minirl._agent.guards import check_replay, check_terms, has_kl, interruptible, non_finite_loss\nfrom minirl._agent.history import add_metrics\nfrom minirl._agent.optimizer import check_rate\nfrom minirl._agent.parts import before_update\nfrom minirl._agent.watching import Callback, watching\nfrom minirl.advantages import explained_variance, gae\nfrom minirl.devices import to_floats\nfrom minirl.distributions import Distribution\nfrom minirl.normalization import Normalizer, merge, moments, reward_scale\nfrom minirl.parsing import count, parse, value_at\nfrom minirl.rollout import Rollout\nfrom minirl.sequences import Batch, Dataset, replay\nfrom minirl.stepping import Episode",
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
"source": "# Imports for the examples\nimport gymnasium as gym\nimport numpy as np\nimport pytest\nfrom torch.testing import assert_close\n\nimport minirl\nfrom minirl.tools.style import BLUE, GREY, figure",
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
"source": "# Drawing the loop\nstages = [\n    \"collect\\na rollout\",\n    \"prepare\\nthe estimates\",\n    \"optimise\\nthe loss\",\n    \"update the\\nstatistics\",\n]\nfig, ax = figure(size=(6.4, 1.7))\narrow = {\"arrowstyle\": \"->\", \"color\": GREY}\nfor x, name in enumerate(stages):\n    ax.bar(x, 0.8, 0.76, -0.4, color=(BLUE, 0.45 if x == 2 else 0.15))\n    ax.text(x, 0, name, ha=\"center\", va=\"center\")\n    if x:\n        ax.annotate(\"\", (x - 0.38, 0), (x - 0.62, 0), arrowprops=arrow)\nax.plot([3, 3, 0], [-0.4, -0.8, -0.8], color=GREY, linestyle=\"-\", linewidth=1)\nax.annotate(\"\", (0, -0.4), (0, -0.83), arrowprops=arrow)\nax.plot([0.62, 0.62, 3.38, 3.38], [0.5, 0.6, 0.6, 0.5], color=GREY, linestyle=\"-\", linewidth=1)\nax.text(2, 0.7, \"one update\", ha=\"center\")\nax.set(ylim=(-0.9, 1))\nax.axis(\"off\");",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "They differ only in the third box. Each collects a <span title=\"docs/course/08_rollouts.html\">rollout</span>, <span title=\"docs/course/10_advantages.html\">estimates the advantages</span>, <span title=\"docs/course/11_sequences.html\">replays</span> the steps to get a gradient, and\nupdates the <span title=\"docs/course/09_normalization.html\">running statistics</span>. Everything that we do with one collected rollout is called an **update**. Here is <span title=\"docs/foundations/04_ppo.html\">part I's loop</span>:\n\n```python\nwhile self.envs.steps < goal:\n    data = collect(self.net, self.envs)\n    ...\n            self.optimizer.zero_grad()\n            loss.backward()\n            self.optimizer.step()\n```\n\nIt serves one algorithm, and reports nothing while it runs. It does not check that the replayed outputs match the recorded ones, and a single NaN from the env makes its weights NaN. This chapter writes the loop once for all algorithms, with those checks.\n\nThe loss has up to three terms:\n\n$$\\begin{aligned} L = L_\\text{policy} & + c_V \\operatorname{mean}_t \\big( \\hat V(s_t) - y_t \\big)^2 \\\\ & - c_E \\operatorname{mean}_t \\text{entropy}_t \\end{aligned}$$\n\nThe second, the *value loss*, trains the critic towards its target $y_t$. The third, the *entropy bonus*, rewards the policy for a high <span title=\"docs/course/03_distributions.html\">entropy</span>, so that it keeps exploring. The coefficients\n$c_V$ and $c_E$ are the hyperparameters `vf_coef` and `ent_coef`, by default 0.5 and 0 (<span title=\"docs/course/15_ppo.html\">PPO</span> has its own default for the second). The first term, the *policy loss*, differs between algorithms, so this chapter leaves it undefined.",
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Two measurements\n\nThe first measurement is how far an update has moved the policy. Let $\\rho$ be the **ratio** of an\naction's probability now to its probability when it was taken. By the definition of the <span title=\"docs/course/03_distributions.html\">KL divergence</span>, the mean of $-\\log \\rho$ over\nthe stored actions estimates the KL from the old policy to the new. We add $\\rho - 1$, which has mean zero, and average $\\rho - 1 - \\log \\rho$ instead.\nEach term is then zero at $\\rho = 1$ and positive elsewhere. It is the third of three estimators that Schulman (2020) compares, and so is known as $k_3$. In the code, `expm1(x)` is $e^x - 1$, computed accurately for small $x$.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\nTerms = dict[str, Tensor]  # Named 0-dimensional tensors: a loss, its parts, and others to log.\nMetrics = dict[str, float]  # Named Python numbers, for the training log.\n\n\ndef approx_kl(log_ratio: Tensor) -> Tensor:  # The estimate, as a 0-dimensional tensor.\n    \"\"\"Estimate KL(old || new). `log_ratio` is each action's new log-prob minus its old one.\"\"\"\n    return (log_ratio.expm1() - log_ratio).mean()",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "assert approx_kl(torch.zeros(3)) == 0\nassert approx_kl(torch.tensor([2.0, 0.5]).log()) == pytest.approx(0.25)  # (1 - ln 2 - ½ + ln 2) / 2",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The second is a summary of the update. A *metric* is a named number that we log, such as the loss. Each gradient step gives a dict of them, which includes `steps`, the number of transitions (env steps) in its minibatch, and its gradient norm, `grad_norm`.\n\n`summarize` averages these dicts. Minibatches can differ in size, so it calls Python's `fmean(values, weights)` with `steps` as the weights. It also reports the largest gradient norm and the number of minibatches.\nThe helper `add_metrics(metrics, name=value)` returns the dict with more entries. It raises an error if a name is already there, so that a metric of yours is never overwritten.",
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\ndef summarize(log: list[Metrics]) -> Metrics:  # Also `grad_norm_max` and `minibatches`.\n    \"\"\"Average each metric over all steps. `log` has what `backward` gave for each minibatch.\"\"\"\n    means = {}\n    for key in {key: None for row in log for key in row if key != \"steps\"}:\n        rows = [row for row in log if key in row]\n        means[key] = fmean([row[key] for row in rows], [row[\"steps\"] for row in rows])\n    largest = max(row[\"grad_norm\"] for row in log)\n    return add_metrics(means, grad_norm_max=largest, minibatches=len(log))",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "log = [{\"loss\": 1.0, \"grad_norm\": 5.0, \"steps\": 3}, {\"loss\": 5.0, \"grad_norm\": 1.0, \"steps\": 1}]\nassert summarize(log) == {\"loss\": 2, \"grad_norm\": 4, \"grad_norm_max\": 5, \"minibatches\": 2}",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Clipping the gradient\n\nOne unusual rollout can give a huge gradient. In supervised learning the next batches would correct that step. Here it may ruin the policy, which then collects poor data for the next update.\nSo we compute the **gradient norm**, the Euclidean length of all the gradients as one vector. If it is above `max_grad_norm`, 0.5 by default, we scale the gradients down to that norm. This is **gradient clipping**. The hyperparameter `grad_clip_by` offers two other forms.\n\n| `grad_clip_by` | What is limited | Keeps the gradient's direction |\n|---|---|---|\n| `\"global_norm\"`, the default | the norm of all gradients together | yes |\n| `\"norm\"` | the norm of each tensor's gradient | within each tensor |\n| `\"value\"` | the absolute value of each element | no |",
"id": "cell-12"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\ndef gradient_norm(parameters: list[nn.Parameter]) -> Tensor:  # A 0-dimensional tensor.\n    \"\"\"The norm of all the gradients as one vector. `parameters` are the weights that hold them.\"\"\"\n    grads = [p.grad.flatten() for p in parameters if p.grad is not None]\n    norm: Tensor = torch.linalg.vector_norm(torch.cat(grads or [parameters[0].new_zeros(1)]))\n    return norm\n\n\ndef clip_gradients(\n    parameters: list[nn.Parameter],  # The weights, with their gradients.\n    norm: float,  # Their `gradient_norm`.\n    limit: float | None,  # The largest norm or absolute value allowed. None: no limit.\n    by: str,  # What is limited: a value of `grad_clip_by`.\n) -> None:\n    \"\"\"Clip the gradients in place, if they are over the limit.\"\"\"\n    if limit is None or norm <= limit:  # then no part of the gradient is over the limit either\n        return\n    grads = [p.grad for p in parameters if p.grad is not None]\n    shrink = grads[0].new_full((), limit / norm)\n    for grad in grads:\n        if by == \"global_norm\":\n            grad.mul_(shrink)\n        elif by == \"norm\":\n            grad.mul_((limit / grad.norm()).clamp(max=1))\n        else:\n            grad.clamp_(-limit, limit)",
"execution_count": null,
"outputs": [],
"id": "cell-13"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Gradients of (3, 4) and (12) have norms 5 and 12, and 13 together.",
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "for by, limit, expected in [\n    (\"global_norm\", 6.5, [1.5, 2, 6]),\n    (\"norm\", 6.5, [3, 4, 6.5]),\n    (\"value\", 3.5, [3, 3.5, 3.5]),\n    (\"global_norm\", None, [3, 4, 12]),\n]:\n    a, b, unused = (nn.Parameter(torch.zeros(n)) for n in (2, 1, 1))\n    a.grad, b.grad = torch.tensor([3.0, 4]), torch.tensor([12.0])\n    assert gradient_norm([a, b, unused]) == 13\n    clip_gradients([a, b, unused], 13, limit, by)\n    assert torch.cat([a.grad, b.grad]).tolist() == pytest.approx(expected)",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## One gradient step\n\nAn algorithm is five classes, each a subclass of the one before. The first two contain no RL, so the course only uses them.\n\n| Class | Adds |\n|---|---|\n| <span title=\"docs/guides/settings.html\">`Settings`</span> | the hyperparameters. A keyword argument such as `gamma=0.9` is validated, and stored as `self.gamma` |\n| <span title=\"docs/reference/agent/base.html#the-agent\">`BaseAgent`</span> | a constructor that builds the objects of the earlier chapters, and methods to predict and save |\n| `Learner`, below | the loss and the gradient step |\n| `Agent`, below | the loop |\n| `PPO`, or another | the policy loss |\n\n`Learner` inherits these attributes:\n\n| Attribute | Meaning |\n|---|---|\n| `policy` | the agent's <span title=\"docs/course/06_policy.html\">`Policy`</span>. Its network is `policy.model` |\n| `parameters`, `optim` | the list of the network's weight tensors, and their optimiser, Adam by default |\n| `num_timesteps` | the number of transitions that the agent has learned from, over all envs |\n| `rollout_shape` | a rollout's `(T, B)`, which are the hyperparameters `n_steps` and `n_envs` |\n| `use_critic` | whether the agent learns a value function. If not, the value loss is zero |\n| `history` | the training log. `history[\"loss\"]` is a list with that metric's value for each update |\n| `peers` | the link to other processes that train the same weights |\n\n<span title=\"docs/experiments/06_scale.html\">Several processes</span> can each run this loop on their own rollouts. They must then average their gradients and statistics, and agree on when to stop. The calls on `peers` do this. By default there is one process, and these calls change nothing.\n\n| `peers.` | With several processes | With one |\n|---|---|---|\n| `average_gradients(parameters, n)` | averages their gradients, each weighted by its `n` transitions | does nothing |\n| `gather(x)` | lists each one's `x` | `[x]` |\n| `pool(m)` | merges their <span title=\"docs/course/09_normalization.html\">moments</span> | `m` |\n| `report` | combines their metrics, episodes and step counts | returns its arguments |\n| `size` | their number | 1 |\n\n`loss` is the formula from the start of the chapter. Its <span title=\"docs/course/11_sequences.html\">`batch`</span> holds what was recorded. Its `dist` and `values` are the action distribution and the values that replay gives with the current weights, and only those two carry a gradient. `loss` has two details:\n\n- `value_at(x, num_timesteps)` gives the current value of a hyperparameter that may follow a [*schedule*](#The-learning-rate), which makes it a function of the step count. A plain number is returned as it is.\n- `critic_warmup` is 0 by default. It is for a policy that is <span title=\"docs/guides/demonstrations.html\">already trained</span> while its critic is not. For the first `critic_warmup` steps, a penalty on the KL from the recorded policy replaces the policy loss, so that only the critic learns.\n\n`backward` is PyTorch's usual backward pass, followed by gradient clipping. It returns the metrics as <span title=\"docs/course/01_devices.html\">Python floats</span>, and uses three helpers to report bugs:\n\n| Helper | What it does |\n|---|---|\n| `check_replay` | warns and returns False if the replayed outputs differ from the recorded ones. It runs on an update's `first` minibatch, before the weights change |\n| `check_terms` | raises an error unless each term of the loss is a tensor with one element |\n| `non_finite_loss` | builds the error for a NaN or infinite loss or gradient, naming the env and step where it began |\n\n`optimize` takes one gradient step on the whole rollout. It then replays the rollout with the new weights, in `_policy_now`, to measure the KL.",
"id": "cell-16"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\nclass Learner(BaseAgent):\n    \"\"\"Takes gradient steps on a `Dataset`. An algorithm supplies `policy_loss`.\"\"\"\n\n    _replay_ok = True  # until the check has failed, so that it warns only once\n\n    def policy_loss(self, batch: Batch, dist: Distribution) -> Terms:  # The terms.\n        \"\"\"`{\"policy_loss\": ...}`, and other 0-dimensional tensors. Each gets a history column.\"\"\"\n        raise NotImplementedError(\"choose an algorithm (PG, A2C or PPO), or define policy_loss\")\n\n    def value_loss(self, batch: Batch, values: Tensor) -> Tensor:  # The mean squared error.\n        \"\"\"The critic's loss. `values` `[N]` are its current outputs, with gradients.\"\"\"\n        return F.mse_loss(values, batch.returns)\n\n    def loss(self, batch: Batch, dist: Distribution, values: Tensor) -> Terms:  # The terms.\n        \"\"\"The terms of `policy_loss`, `value_loss`, `entropy`, and the `loss` to minimise.\"\"\"\n        terms = self.policy_loss(batch, dist)\n        entropy, ent_coef = dist.entropy().mean(), value_at(self.ent_coef, self.num_timesteps)\n        value_loss = self.value_loss(batch, values) if self.use_critic else entropy.new_zeros(())\n        actor_loss = terms[\"policy_loss\"]\n        if self.use_critic and self.num_timesteps < self.critic_warmup:  # hold the policy still\n            actor_loss, ent_coef = self.policy.distribution(batch.params).kl(dist).mean(), 0.0\n        loss = actor_loss + self.vf_coef * value_loss\n        if ent_coef:  # at zero, skip the backward pass through the entropy\n            loss = loss - ent_coef * entropy\n        return add_metrics(terms, value_loss=value_loss, entropy=entropy, loss=loss)\n\n    def backward(self, batch: Batch, first: bool = False) -> Metrics:  # The terms, and `grad_norm`.\n        \"\"\"Compute a batch's clipped gradient, into `.grad`. `first` checks the replay too.\"\"\"\n        params, values = replay(self.policy, batch)\n        if first and self._replay_ok:\n            self._replay_ok = check_replay(self.policy.model, batch, params, values)\n        terms = check_terms(self.loss(batch, self.policy.distribution(params), values))\n        for p in self.parameters:\n            p.grad = None  # as `optim.zero_grad()` does\n        terms[\"loss\"].backward()\n        self.peers.average_gradients(self.parameters, len(values))\n        metrics = to_floats(add_metrics(terms, grad_norm=gradient_norm(self.parameters)))\n        if not math.isfinite(metrics[\"grad_norm\"] + metrics[\"loss\"]):\n            raise non_finite_loss(batch, params, values, terms, self.rollout_shape[1])\n        clip_gradients(self.parameters, metrics[\"grad_norm\"], self.max_grad_norm, self.grad_clip_by)\n        return add_metrics(metrics, steps=len(values))\n\n    def optimize(self, data: Dataset) -> Metrics:  # The update's metrics, for the history.\n        \"\"\"Take the update's gradient steps: here, one. `data` is what `prepare` gave.\"\"\"\n        (batch,) = data.epoch()\n        metrics = self.backward(batch, first=True)\n        self.optim.step()\n        log_ratio = self._policy_now(batch).log_prob(batch.samples) - batch.log_probs\n        return summarize([add_metrics(metrics, approx_kl=approx_kl(log_ratio).item())])\n\n    def _policy_now(self, batch: Batch) -> Distribution:\n        \"\"\"The action distribution at the batch's steps, with the current weights.\"\"\"\n        with self.policy.mode(learning=False):\n            return self.policy.distribution(replay(self.policy, batch)[0])",
"execution_count": null,
"outputs": [],
"id": "cell-17"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The learning rate\n\nThe hyperparameter `learning_rate` is a number or a *schedule*. A schedule such as\n`[(0, 1e-3), (100_000, 0)]` lists `(num_timesteps, value)` pairs, and `value_at` interpolates linearly between them. Since it depends on the agent's total step count, a schedule continues across calls of `learn`.\n\nThe learning rate can also adapt to the KL, which is off by default. With `adaptive_lr=0.01`, it is multiplied by the agent's `rate_scale`, which starts at 1. That factor falls after an update with a KL above 0.01, and rises after one with a KL below half of that.",
"id": "cell-18"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\ndef adapt_rate_scale(\n    scale: float,  # The current multiplier of the learning rate.\n    kl: float,  # How far the last update moved the policy.\n    target: float,  # The largest acceptable KL.\n) -> float:  # The next scale, kept between 0.001 and 10.\n    \"\"\"Lower the learning rate if the policy moved too far, and raise it if it hardly moved.\"\"\"\n    factor = 1 / 1.5 if kl > target else 1.5 if kl < target / 2 else 1\n    return min(max(scale * factor, 1e-3), 10)",
"execution_count": null,
"outputs": [],
"id": "cell-19"
},
{
"cell_type": "code",
"metadata": {},
"source": "assert [adapt_rate_scale(3, kl, target=0.01) for kl in (0.001, 0.008, 0.1)] == [4.5, 3, 2]",
"execution_count": null,
"outputs": [],
"id": "cell-20"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The loop\n\n`learn` calls `iterate` repeatedly. `iterate` gets a rollout from `collect`, the inherited method that runs the agent's <span title=\"docs/course/08_rollouts.html\">`Collector`</span>, and passes it to `update`. `update` calls `prepare` and then `optimize`. A subclass can override any of them.\n\n**`learn`** runs until it has taken `total_timesteps` more steps. A *callback* is a function of yours, which gets the agent after each update and can stop the training by returning False.\n\n| Name | Meaning |\n|---|---|\n| `parse(name, count(0), x)` | returns `x` as an `int`, or raises an error unless it is a whole number of 0 or more |\n| `watching` | opens the progress bar, and provides `wants_stop` |\n| `wants_stop()` | advances the bar and runs the callbacks. True if one returned False, or `stop_reward` is reached |\n| `episode_return` | the metric in the history that holds the recent mean return. It averages the latest episodes of each env, and then averages over the envs, using about 20 episodes in all |\n| `interruptible` | restores the train or eval mode and the random generators if you press Ctrl-C |\n| `random` | the agent's <span title=\"docs/course/01_devices.html\">`RandomStream`</span> |\n\n**`update`** computes the <span title=\"docs/course/09_normalization.html\">reward scale</span>, sets the learning rate and takes the gradient steps. Only then does it update the observation statistics, count the steps and add a row to the history.\n\n| Name | Meaning |\n|---|---|\n| `before_update` | gives the optimiser any weights that you have added to the agent, and raises an error if all weights are frozen |\n| `normalize_reward` | whether rewards are divided by the reward scale. True by default |\n| `return_moments` | the moments of the `discounted` column of all earlier rollouts. `seen` adds this rollout's |\n| `freeze_obs_stats` | stops the updates of the observation statistics, as a pretrained policy needs. False by default |\n| `info_keywords` | keys of each episode's last `info` to log, such as `\"is_success\"`. Empty by default |\n| `history.append` | adds the row. It needs the number of envs, to compute `episode_return` |\n| `has_kl` | raises an error unless `optimize` returned an `approx_kl`. PPO measures that before each gradient step, so in an update of just one step it is always 0. `has_kl` then warns and returns False |\n\n**`prepare`** computes the advantage estimates with <span title=\"docs/course/10_advantages.html\">`gae`</span>. Without a critic the values are all zero, so it uses $\\lambda = 1$, which gives plain discounted returns. With `normalize_advantage`, the default, it standardises the estimates over the rollout's real steps, so that the actor's gradient does not depend on the size of the rewards.\nIt forms the critic's targets, `returns`, *before* that, since they must stay in the units of the values.\n\n**`_set_rate`** writes the learning rate into each of the optimiser's `param_groups`, PyTorch's groups of weights that share a rate. You can give a group an `lr_scale`, which multiplies its rate. A rate that you set directly on the optimiser would be overwritten here,\nso `check_rate` raises an error if a group's rate differs from `last_lr`, the one that we last wrote.",
"id": "cell-21"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\nclass Agent(Learner):\n    \"\"\"An agent, such as a `PPO`. This class has the training loop that every algorithm shares.\"\"\"\n\n    def learn(\n        self,\n        total_timesteps: float,\n        callback: Callback | Sequence[Callback] | None = None,\n        progress_bar: bool = True,\n        stop_reward: float | None = None,\n    ) -> Self:\n        \"\"\"Train for at least `total_timesteps` more steps, or until a callback returns False.\n\n        Args:\n            total_timesteps: How many more steps to take, over all envs. The last rollout may go\n                beyond it.\n            callback: A function of the agent, or a list of them, called after each update.\n            progress_bar: Show a bar with the recent return.\n            stop_reward: Stop once `episode_return` reaches this, over 20 or more episodes of this\n                call.\n\n        Returns: The agent itself.\n        \"\"\"\n        goal = self.num_timesteps + parse(\"total_timesteps\", count(0), total_timesteps)\n        with watching(self, goal, callback, progress_bar, stop_reward) as wants_stop:\n            while self.num_timesteps < goal:\n                with interruptible(self.policy, self.random):  # cleans up after Ctrl-C\n                    self.iterate()\n                if any(self.peers.gather(wants_stop())):\n                    break\n        return self\n\n    def iterate(self) -> None:\n        \"\"\"Collect one rollout, and learn from it.\"\"\"\n        rollout, episodes = self.collect()\n        if all(self.peers.gather(bool(rollout.real.any()))):  # a tiny rollout can be all filler\n            self.update(rollout, episodes)\n\n    def update(self, rollout: Rollout, episodes: Sequence[Episode] = ()) -> None:\n        \"\"\"Learn from a rollout, then update the statistics. `episodes` are those it ended.\"\"\"\n        before_update(self)  # finds any weights that the user has added or changed\n        real, seen = rollout.real, self.return_moments\n        if self.normalize_reward:\n            seen = merge([seen, self.peers.pool(moments(rollout.discounted[real]))])\n        data = self.prepare(rollout, reward_scale(seen))\n        explained = explained_variance(rollout.values[real], data.returns[real])\n        rate = self._set_rate(value_at(self.learning_rate, self.num_timesteps))\n        with self.random.active(), self.policy.mode(learning=True):\n            metrics = self.optimize(data)\n        metrics = add_metrics(metrics, explained_variance=explained, learning_rate=rate)\n\n        if isinstance(self.policy.normalizer, Normalizer) and not self.freeze_obs_stats:\n            self.policy.normalizer.update(rollout.obs, real, self.peers.pool)\n        self.return_moments = seen\n\n        metrics, episodes, steps = self.peers.report(metrics, episodes, int(real.sum()))\n        self.num_timesteps += steps\n        n_envs = self.rollout_shape[1] * self.peers.size\n        self.history.append(self.num_timesteps, metrics, episodes, self.info_keywords, n_envs)\n        if (target := self.adaptive_lr) and has_kl(self, metrics):\n            self.rate_scale = adapt_rate_scale(self.rate_scale, metrics[\"approx_kl\"], target)\n\n    def prepare(self, r: Rollout, scale: float = 1.0) -> Dataset:  # The data for `optimize`.\n        \"\"\"Estimate advantages and returns. `r` is the rollout. `scale` divides its rewards.\"\"\"\n        rewards, lam = r.rewards / scale, self.gae_lambda if self.use_critic else 1.0\n        advantages = gae(\n            rewards, r.values, r.next_values, r.terminated, r.truncated, self.gamma, lam, r.real\n        )\n        returns = advantages + r.values\n        n, mean, var = self.peers.pool(moments(advantages[r.real]))\n        if self.normalize_advantage and n > 1:\n            advantages = (advantages - mean) / (math.sqrt(var * n / (n - 1)) + 1e-8)\n        return Dataset(self.policy, r, advantages, returns, self.seq_len or 32)  # 32 by default\n\n    def _set_rate(self, rate: float) -> float:\n        \"\"\"Set the optimiser's learning rate to `rate`, scaled by `adaptive_lr`, and return it.\"\"\"\n        rate *= self.rate_scale if self.adaptive_lr else 1\n        check_rate(self.optim, rate)\n        for group in self.optim.param_groups:  # `check_rate` compares `lr` with `last_lr`\n            group[\"lr\"] = group[\"last_lr\"] = rate * group.get(\"lr_scale\", 1)\n        return rate",
"execution_count": null,
"outputs": [],
"id": "cell-22"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Trying it without an actor\n\nWe have no policy loss yet, but we can already test the rest. If we set that term to zero, only the critic learns.\n\nThis env has one observation and a reward of 1 at every step, and Gymnasium's `TimeLimit` wrapper truncates it after five steps. It never terminates, so\nwith $\\gamma = 0.9$ the value is $1 + 0.9 + 0.9^2 + \\dots = 10$, although no episode's return is more than 5. The critic learns that\nonly if the bootstrap, both episode masks and the reward scale are all right.\n\nA callback records `predict_value(0)`, the critic's estimate for observation 0, after each update. The history also has `timesteps`, the step count at each update, and `episode_returns`, the return of every finished episode.",
"id": "cell-23"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Forever(gym.Env):\n    observation_space = action_space = gym.spaces.Discrete(1)\n\n    def reset(self, *, seed=None, options=None):\n        return 0, {}\n\n    def step(self, action):\n        return 0, 1.0, False, False, {}\n\n\nclass CriticOnly(Agent):\n    def policy_loss(self, batch, dist):\n        return {\"policy_loss\": batch.advantages.new_zeros(())}\n\n\ndef make_env():\n    return gym.wrappers.TimeLimit(Forever(), 5)",
"execution_count": null,
"outputs": [],
"id": "cell-24"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent, values = CriticOnly(make_env, seed=0, gamma=0.9, n_envs=2, n_steps=8), []\nagent.learn(2_400, lambda agent: values.append(agent.predict_value(0)), progress_bar=False)\nassert values[-1] == pytest.approx(10, abs=0.1)\nassert set(agent.history.episode_returns) == {5} and agent.num_timesteps == 2_400",
"execution_count": null,
"outputs": [],
"id": "cell-25"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Plotting code\nfig, ax = figure()\nax.plot(agent.history[\"timesteps\"], values, label=\"the critic's estimate\")\nax.axhline(10, color=GREY, linestyle=\":\", label=\"the true value\")\nax.set(xlabel=\"steps\", ylabel=\"value\")\nax.legend(loc=\"lower right\");",
"execution_count": null,
"outputs": [],
"id": "cell-26"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "We can also check `prepare` by hand. One env takes three steps without a critic, at $\\gamma = \\frac12$. The\ndiscounted returns are 1.75, 1.5 and 1, and the advantage estimates are those numbers standardised.",
"id": "cell-27"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent = CriticOnly(make_env, seed=0, gamma=0.5, n_envs=1, n_steps=3, use_critic=False)\nrollout, _ = agent.collect()\nbatch = agent.prepare(rollout).batch(np.arange(3))  # the three steps, in order\nexpected = torch.tensor([1.75, 1.5, 1.0])\nassert_close(batch.returns, expected)\nassert_close(batch.advantages, (expected - expected.mean()) / expected.std())",
"execution_count": null,
"outputs": [],
"id": "cell-28"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## What goes wrong here\n\n- <span title=\"docs/pitfalls/train-mode.html\">A loss computed in eval mode</span>.\n- <span title=\"docs/pitfalls/float-metrics.html\">A value loss that is a Python float</span> when there is no critic.\n- <span title=\"docs/pitfalls/minibatch-of-one.html\">Standardising a single advantage</span>.\n- <span title=\"docs/pitfalls/schedule-resume.html\">A schedule that restarts</span> with each call of `learn`.",
"id": "cell-29"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Change it and train\n\nA lottery ticket gives a reward of 10 one time in ten, and otherwise 0, so its value is 1. `train` runs the library's <span title=\"docs/course/14_a2c.html\">A2C</span>, a subclass of `Agent` with a critic, on top of this notebook's definitions. For each of three seeds, it prints the critic's mean estimate over the last 20 updates.",
"id": "cell-30"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Lottery(Forever):\n    def reset(self, *, seed=None, options=None):\n        gym.Env.reset(self, seed=seed)  # seeds the env's random generator, np_random\n        return 0, {}\n\n    def step(self, action):\n        return 0, 10.0 * (self.np_random.random() < 0.1), True, False, {}\n\n\ndef record_value(agent):\n    agent.history.record(\"value\", agent.predict_value(0))  # adds a metric to the latest row\n\n\ndef train(*definitions):\n    assert issubclass(Agent, Learner), \"Learner has changed, so run the cell of Agent again.\"\n    results = []\n    with minirl.using(*definitions):\n        for seed in range(3):\n            agent = minirl.A2C(Lottery, seed=seed).learn(5_000, record_value, progress_bar=False)\n            results.append(np.mean(agent.history[\"value\"][-20:]))\n            print(f\"seed {seed}: a value of {results[-1]:.2f}\")\n    return results\n\n\nbefore = train(approx_kl, summarize, gradient_norm, clip_gradients, Learner, Agent)",
"execution_count": null,
"outputs": [],
"id": "cell-31"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Rare large rewards make the squared error noisy, and the usual remedy in regression is the absolute error, `F.l1_loss`. You could edit `value_loss` in `Learner`. To show only the changed method, we override it in a subclass of `Agent` that has the same name.",
"id": "cell-32"
},
{
"cell_type": "code",
"metadata": {},
"source": "original = Agent\n\n\nclass Agent(Agent):\n    def value_loss(self, batch, values):\n        return F.l1_loss(values, batch.returns)\n\n\nafter = train(approx_kl, summarize, gradient_norm, clip_gradients, Learner, Agent)\nAgent = original\nassert np.allclose(before, 1, atol=0.25) and np.allclose(after, 0, atol=0.25)",
"execution_count": null,
"outputs": [],
"id": "cell-33"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The critic's estimate is now about 0. The absolute error is smallest at the *median* of the targets, and the squared error at their *mean*. The value function is defined as a mean, which is why the loop uses the squared error.\n\n## Summary\n\n- All algorithms share one loop. Each supplies `policy_loss`, and may override `optimize`.\n- Each update checks the replayed outputs against the recorded ones, clips the gradient, and keeps NaNs out of the weights.\n- The observation statistics change last, and schedules follow the agent's total step count.",
"id": "cell-34"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Exercises",
"id": "cell-35"
},
{
"cell_type": "code",
"metadata": {},
"source": "from copy import deepcopy\n\nfrom minirl.testing.exercises import check",
"execution_count": null,
"outputs": [],
"id": "cell-36"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**1. Keep the best.** A learning curve can fall as well as rise, so the last policy need not be the best. Finish this callback. Whenever\n`agent.history[\"episode_return\"][-1]` is the highest so far, it keeps the weights, `agent.policy.state_dict()`, in `self.weights`. That metric is NaN until an episode has ended.",
"id": "cell-37"
},
{
"cell_type": "code",
"metadata": {},
"source": "class KeepBest:\n    def __init__(self):\n        self.weights = None\n\n    def __call__(self, agent):\n        raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-38"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(KeepBest)\ndef _(answer):\n    agent, keeper, seen = CriticOnly(make_env, seed=0, n_envs=1, n_steps=4), answer(), []\n    for score in np.nan, -5, -2, -3:\n        agent.iterate()\n        agent.history.record(\"episode_return\", score)\n        assert keeper(agent) is not False, \"A callback that returns False stops the training.\"\n        seen.append(deepcopy(agent.policy.state_dict()))\n    assert keeper.weights is not None, (\n        \"Nothing was kept. Returns can be negative, and max() is NaN if its list starts with NaN.\"\n    )\n    bias = \"model.value_head.bias\"  # the bias of the critic's last layer changes in each update\n    assert isinstance(keeper.weights, dict) and bias in keeper.weights, (\n        \"Keep the state_dict() of agent.policy, which includes the observation statistics.\"\n    )\n    kept = [torch.equal(keeper.weights[bias], weights[bias]) for weights in seen]\n    assert not kept[0], (\n        \"These weights are from before any episode ended. Every < or > with NaN is False.\"\n    )\n    assert not kept[3], \"These are the latest weights. Did you copy them, and note the best score?\"\n    assert kept[2], \"The third update had the best return, but these are not its weights.\"\n    agent.iterate()\n    agent.history.record(\"episode_return\", 4)\n    keeper(agent)\n    assert torch.equal(keeper.weights[bias], agent.policy.state_dict()[bias]), (\n        \"A later update beat the best return, but its weights were not kept.\"\n    )",
"execution_count": null,
"outputs": [],
"id": "cell-39"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\nclass KeepBest:\n    def __init__(self):\n        self.weights, self.best = None, -math.inf\n\n    def __call__(self, agent):\n        score = agent.history[\"episode_return\"][-1]\n        if score > self.best:\n            self.best, self.weights = score, deepcopy(agent.policy.state_dict())\n```\n\nA `state_dict` shares its tensors with the live model, so it must be copied. The policy's `state_dict` includes the observation statistics. The highest of many noisy scores is an overestimate, so evaluate those weights on new episodes.\n\n</details>",
"id": "cell-40"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**2. Four steps on one rollout.** `optimize` takes one gradient step on the whole rollout. Override it to split the rollout into four minibatches, and to take a\ngradient step on each. Return the summary of all four. You may leave out `approx_kl`.",
"id": "cell-41"
},
{
"cell_type": "code",
"metadata": {},
"source": "class FourSteps(CriticOnly):\n    def optimize(self, data):\n        raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-42"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(FourSteps)\ndef _(answer):\n    agent, calls = answer(make_env, seed=0, n_envs=2, n_steps=8), []\n    bias, backward = agent.policy.model.value_head.bias, agent.backward\n\n    def spy(batch, first=False):\n        calls.append((batch.steps.tolist(), first, bias.item()))\n        return backward(batch)\n\n    def optimize(data):\n        metrics = answer.optimize(agent, data)\n        assert isinstance(metrics, dict), \"Return one dict of metrics, as summarize gives it.\"\n        return metrics\n\n    agent.backward, agent.optimize = spy, optimize  # these record and check the calls\n    agent.iterate()\n    assert len(calls) == 4, f\"Expected four calls of backward, got {len(calls)}.\"\n    steps, firsts, biases = zip(*calls)\n    assert sorted(sum(steps, [])) == list(range(16)), \"Use every step once: call epoch once.\"\n    assert len({*biases, bias.item()}) == 5, \"The weights should move after each minibatch.\"\n    assert firsts == (True, False, False, False), (\n        \"The replay matches only before the first step. Pass first=True there, and only there.\"\n    )\n    assert agent.history.get(\"minibatches\") == [4], \"Summarise all four minibatches.\"\n    calls.clear()\n    agent.n_steps = 4\n    agent.iterate()\n    assert [len(steps) for steps, *_ in calls] == [2] * 4, \"Make four, for any size of rollout.\"",
"execution_count": null,
"outputs": [],
"id": "cell-43"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\nclass FourSteps(CriticOnly):\n    def optimize(self, data):\n        log = []\n        for batch in data.epoch(4):\n            log.append(self.backward(batch, first=not log))\n            self.optim.step()\n        return summarize(log)\n```\n\nFrom the second step on, the data come from a slightly different policy than the current one. That hardly affects the critic's regression, but the actor needs the ratio and the clipping of <span title=\"docs/course/15_ppo.html\">PPO</span>.\n\n</details>",
"id": "cell-44"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Read next\n\n- Spinning Up, [Vanilla policy gradient](https://spinningup.openai.com/en/latest/algorithms/vpg.html). Another library's account of the loop, for the plain (\"vanilla\") policy gradient with a critic.\n- Schulman (2020), [Approximating KL divergence](http://joschu.net/blog/kl-approx.html). Compares the bias and variance of three estimators.\n- <span title=\"docs/guides/metrics.html\">The guide to metrics</span> says what each number in the history means.\n\nNext: <span title=\"docs/course/13_pg.html\">the first policy loss</span>.",
"id": "cell-45"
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

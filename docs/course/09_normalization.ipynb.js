save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# II.9 Normalisation\n\n> Bring observations and rewards to a size that a network can learn from.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "One env measures angles in radians and pays a point a step. Another measures heights in millimetres and pays in thousands. Can one set of defaults serve both?",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\nfrom collections.abc import Callable, Iterable\nfrom typing import Any, NamedTuple\n\nimport numpy as np\nimport torch\nfrom gymnasium import Space, spaces\nfrom torch import Tensor, nn\n\nfrom minirl.devices import Array\nfrom minirl.spaces import Tree, channel_axis, is_image, layout, tree_leaves, tree_map",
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
"source": "# Imports for the examples\nimport gymnasium as gym\nimport pytest\nfrom torch.testing import assert_close\n\nimport minirl\nfrom minirl.tools.style import figure",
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
"source": "# Plotting code\ntorch.manual_seed(0)\nraw = torch.tensor([1000, 0]) + torch.tensor([50, 0.05]) * torch.randn(256, 2)\nlayer = nn.Linear(2, 64).requires_grad_(False)\ninputs = {\"raw inputs\": raw, \"standardised inputs\": (raw - raw.mean(0)) / raw.std(0)}\n\nfig, axes = figure(2)\nfor ax, (title, x) in zip(axes, inputs.items()):\n    ax.hist(layer(x).tanh().flatten(), 30, range=(-1, 1))\n    ax.set(title=title, xlabel=\"output of a tanh unit\", ylabel=\"count\")\nassert (layer(raw).tanh().abs() > 0.999).float().mean() > 0.95",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "A network's first weights and its learning rate suit numbers of about 1. The figure shows what a new layer of tanh units makes of a height near 1,000 and an angle near 0. On the raw inputs the units are pinned at ±1, so they\ngive the same output for every observation and pass no gradient back. The library's default layers do not saturate, but there the height would drown the angle.\n\nIn part I we chose the scales by hand, for <span title=\"docs/foundations/05_memory.html\">the observations of CartPole without velocities</span>:\n\n```python\nspace, scale = gym.spaces.Box(-10, 10, (2,)), np.float32([1, 20])\n```\n\nand for <span title=\"docs/foundations/04_ppo.html\">the rewards</span>, with a `reward_scale` of 0.1:\n\n```python\nrewards = reward_scale * rewards\n```\n\nThose numbers suit one env, and have to be found again for the next. In supervised learning we would measure them once on the data set. Here the data arrive a rollout at a time, and change as the agent\ngets better, so we keep *running* statistics.",
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Running moments\n\nA count $n$, a mean $\\mu$ and a variance $\\sigma^2$ are all that we need to keep of a group of\nnumbers. We call the three its *moments*. Groups merge exactly. With $k$ counting the groups, the variance of the whole is the variance inside them plus the\nvariance between them:\n\n$$\\begin{aligned} \\mu &= \\sum_k \\frac{n_k}{n} \\, \\mu_k \\\\ \\sigma^2 &= \\sum_k \\frac{n_k}{n} \\left( \\sigma_k^2 + (\\mu_k - \\mu)^2 \\right) \\end{aligned}$$",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\nclass Moments(NamedTuple):\n    \"\"\"The count, mean and variance of some samples, in float64.\"\"\"\n\n    n: float = 0  # How many samples there were.\n    mean: Any = 0.0  # Their mean: a number, or an array shaped like one sample.\n    var: Any = 0.0  # Their variance, divided by `n` and not by `n - 1`.\n\n\ndef moments(samples: Array) -> Moments:  # The moments, with `n=0` if there are no samples.\n    \"\"\"The moments along the first axis. `samples` `[N, ...]` has one in each row.\"\"\"\n    if not len(samples):\n        return Moments()\n    return Moments(\n        len(samples), samples.mean(0, dtype=np.float64), samples.var(0, dtype=np.float64)\n    )\n\n\ndef merge(parts: Iterable[Moments]) -> Moments:  # The moments of the whole.\n    \"\"\"The moments of several groups together. `parts` are the moments of each group.\"\"\"\n    parts = [part for part in parts if part.n]\n    n = sum(part.n for part in parts)\n    mean = sum(part.n / n * part.mean for part in parts)\n    return Moments(n, mean, sum(p.n / n * (p.var + (p.mean - mean) ** 2) for p in parts))",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The numbers 1, 3, 5, 7 and 9 have mean 5 and variance 8, however they are grouped.",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "left, right = np.array([1.0, 3.0]), np.array([5.0, 7.0, 9.0])\nassert merge([moments(left), Moments(), moments(right)]) == pytest.approx((5, 5, 8))",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Observations\n\nEach number of an observation gets its own mean and standard deviation. An image gets one pair for\neach channel, measured a few frames at a time to spare memory.",
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\ndef _image_moments(space: spaces.Box, images: Array) -> Moments:\n    axis, unit = channel_axis(space), 255 if images.dtype == np.uint8 else 1\n    planes = np.moveaxis(images, axis, 0) if axis else images[None]  # [channels, N, ...]\n    chunks = (planes[:, i : i + 8].reshape(len(planes), -1) for i in range(0, len(images), 8))\n    n, mean, var = merge(moments(np.ascontiguousarray(chunk).T) for chunk in chunks)\n    shape = (-1, 1, 1) if axis == -3 else (-1,)\n    return Moments(n, np.reshape(mean / unit, shape), np.reshape(var / unit**2, shape))",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The statistics are kept in float64, since they sum millions of samples, with a float32 copy on the\nmodel's device. PyTorch's `get_extra_state` hook puts them in the module's `state_dict`: the weights give the right actions only with the\nstatistics that they were trained with.\n\nA number that has never changed has a standard deviation of zero. The `1e-12` keeps the division finite, so that number becomes 0, and the clip limits the harm when it first does change.",
"id": "cell-12"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\nclass Standardize(nn.Module):\n    \"\"\"`(x - mean) / std`, clipped to ±10. `space` is the Box whose observations it gets.\"\"\"\n\n    shift: Tensor\n    scale: Tensor\n\n    def __init__(self, space: spaces.Box) -> None:\n        super().__init__()\n        self.space, self.moments, self.by_channel = space, Moments(), is_image(space)\n        self.register_buffer(\"shift\", torch.zeros(()), persistent=False)\n        self.register_buffer(\"scale\", torch.ones(()), persistent=False)\n\n    def forward(self, x: Tensor) -> Tensor:  # The same shape, from -10 to 10.\n        \"\"\"Standardise by the present moments. `x` holds encoded observations.\"\"\"\n        return (x - self.shift).mul_(self.scale).clamp_(-10, 10)  # in place, since frames are large\n\n    def measure(self, obs: Array) -> Moments:  # For each number, or each channel of an image.\n        \"\"\"Moments in the units that `forward` gets. `obs` `[N, ...]` is as the env gave it.\"\"\"\n        return _image_moments(self.space, obs) if self.by_channel else moments(obs)\n\n    def set_moments(self, new: Moments) -> None:\n        \"\"\"Standardise by other moments from now on. `new` covers all observations so far.\"\"\"\n        self.moments, var = new, new.var if new.n else 1.0\n        self.shift = self.shift.new_tensor(np.float32(new.mean))\n        self.scale = self.scale.new_tensor(np.float32((var + 1e-12) ** -0.5))\n\n    def get_extra_state(self) -> Tensor:\n        return torch.from_numpy(np.array(np.broadcast_arrays(*self.moments), dtype=np.float64))\n\n    def set_extra_state(self, state: Tensor) -> None:\n        n, mean, var = state.cpu().numpy().copy()\n        self.set_moments(Moments(float(n.max()), mean, var))",
"execution_count": null,
"outputs": [],
"id": "cell-13"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Only Boxes need it: one-hot vectors are the right size already, and an action mask that comes inside the observation must stay as it is.\nImages are standardised only for the built-in CNN; a model of your own gets them in 0..1.\n\nThis is the `normalizer` that <span title=\"docs/course/06_policy.html\">the policy</span> holds. Its `update` takes a rollout's `obs` and `real` columns. The argument `pool` matters only when\n<span title=\"docs/experiments/05_scale.html\">several processes learn together</span>.",
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\nclass Normalizer(nn.Module):\n    \"\"\"A `Standardize` for each Box of an observation. Images are left alone unless `images`.\"\"\"\n\n    def __init__(\n        self,\n        observation_space: Space[Any],  # One env's observation space.\n        images: bool = False,  # Standardise images too, channel by channel.\n    ) -> None:\n        super().__init__()\n        tree = layout(observation_space)\n        if isinstance(tree, dict) and \"action_mask\" in tree:  # it must stay zeros and ones\n            tree[\"action_mask\"] = tree_map(lambda _: spaces.MultiBinary(1), tree[\"action_mask\"])\n        self.parts = nn.ModuleList(\n            Standardize(leaf)\n            if isinstance(leaf, spaces.Box) and (images or not is_image(leaf))\n            else nn.Identity()\n            for leaf in tree_leaves(tree)\n        )\n\n    def forward(self, obs: Tree) -> Tree:  # A tree of the same form.\n        \"\"\"Standardise each Box, and change no statistic. `obs` is already encoded.\"\"\"\n        parts = iter(self.parts)\n        return tree_map(lambda x: next(parts)(x), obs)\n\n    def update(\n        self,\n        obs: Tree,  # Observations `[T, B, ...]`, as the env gave them.\n        real: Array,  # `[T, B]`, False on the filler steps in which an env only reset.\n        pool: Callable[[Moments], Moments] = lambda own: own,  # Adds other learners' moments.\n    ) -> None:\n        \"\"\"Take in a rollout's `real` observations. `pool` adds in those of other learners.\"\"\"\n        for part, x in zip(self.parts, tree_leaves(obs), strict=True):\n            if isinstance(part, Standardize):\n                part.set_moments(merge([part.moments, pool(part.measure(x[real]))]))",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Calling a normaliser never changes it; only `update` does. **<span title=\"docs/course/12_loop.html\">The training loop</span> calls `update` last, after\nthe gradient steps.** So the statistics stand still from a rollout's first action to its last gradient\nstep, and the model sees the same numbers when it learns as it saw when it acted. The price is that\nthe very first rollout is only clipped, so on badly scaled inputs the first update may be wasted.\n\nTwo real observations, 98 and 102, have mean 100 and standard deviation 2. The filler row counts for nothing.",
"id": "cell-16"
},
{
"cell_type": "code",
"metadata": {},
"source": "normalizer = Normalizer(spaces.Box(0, 999, (1,)))\nnormalizer.update(np.array([[[98.0], [102.0], [999.0]]]), real=np.array([[True, True, False]]))\nassert_close(normalizer(torch.tensor([100.0, 104, 999])), torch.tensor([0.0, 2, 10]))",
"execution_count": null,
"outputs": [],
"id": "cell-17"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Checks of saving, of a constant number and of an action mask\nrestored = Normalizer(spaces.Box(0, 999, (1,)))\nrestored.load_state_dict(normalizer.state_dict())\nassert restored(torch.tensor([104.0])) == 2\n\nconstant = Normalizer(spaces.Box(0, 999, (1,)))\nconstant.update(np.full((1, 2, 1), 7.0), real=np.ones((1, 2), dtype=bool))\nassert constant(torch.tensor([7.0, 7.1])).tolist() == [0, 10]\n\nwith_mask = Normalizer(spaces.Dict(action_mask=spaces.Box(0, 1, (1,))))\nwith_mask.update({\"action_mask\": np.ones((1, 2, 1))}, real=np.ones((1, 2), dtype=bool))\nassert with_mask({\"action_mask\": torch.ones(1)})[\"action_mask\"] == 1",
"execution_count": null,
"outputs": [],
"id": "cell-18"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Rewards\n\nDividing all rewards by one positive number leaves the best policy as it is. Subtracting a number is safe only if the agent cannot change when an episode terminates, for then every policy loses the same amount. CartPole is not\nsuch an env. Subtract 2 from its +1 a step, and the best policy is to fall over at once, since each further step costs 1. A library has to serve both kinds of env, so we scale rewards and do not shift them.\n\nWhat should be of size 1 is the number that the critic has to predict, the <span title=\"docs/foundations/01_mdps.html\">discounted return</span> $G_t$. That is known only afterwards, so we use a stand-in of about the same size, which adds up the past instead:\n\n$$D_t = \\gamma D_{t-1} + r_t$$\n\nIt restarts with each episode, and it is the rollout's `discounted` column. We divide rewards by the root mean square of $D$, which is $\\sqrt{\\sigma^2 + \\mu^2}$. The standard deviation $\\sigma$ is the more common choice, but it measures the spread of $D$ and\nnot its size. In one full episode of CartPole at $\\gamma = 0.99$, $D$ climbs from 1 to 99, with a standard deviation of 24 and a root mean square of 84. If every episode is one step that pays 300, the standard deviation is zero.",
"id": "cell-19"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| exports\ndef reward_scale(returns: Moments) -> float:  # The scale, or 1 where it would be 0.\n    \"\"\"What rewards are divided by: an RMS. `returns` has the moments of all `discounted` so far.\"\"\"\n    return float(np.sqrt(returns.var + returns.mean**2)) or 1.0",
"execution_count": null,
"outputs": [],
"id": "cell-20"
},
{
"cell_type": "code",
"metadata": {},
"source": "D = moments(np.cumsum(0.99 ** np.arange(500)))  # 500 rewards of 1\nassert round(D.var**0.5) == 24 and round(reward_scale(D)) == 84\nassert reward_scale(moments(np.array([300.0, 300.0]))) == 300\nassert reward_scale(moments(np.zeros(4))) == reward_scale(Moments()) == 1  # no reward yet",
"execution_count": null,
"outputs": [],
"id": "cell-21"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Since this only divides, it can be undone. The critic learns in scaled units, but `agent.predict_value(obs)` multiplies its estimate by the scale again, and\nanswers in the env's own. The episode returns on a learning curve are never scaled.\n\n## What goes wrong here\n\n- <span title=\"docs/pitfalls/normalizer-not-saved.html\">Statistics that are not saved</span> with the weights.\n- <span title=\"docs/pitfalls/unsynchronized-normalizers.html\">Statistics that differ between workers</span>.\n\n## Change it and train\n\n`train` runs PPO with this notebook's `reward_scale`, on a CartPole that pays 1,000 a step. For each of three seeds it prints the mean length of the latest episodes.",
"id": "cell-22"
},
{
"cell_type": "code",
"metadata": {},
"source": "def rich_cartpole():\n    return gym.wrappers.TransformReward(gym.make(\"CartPole-v1\"), lambda reward: 1000 * reward)\n\n\ndef train(seed):\n    with minirl.using(reward_scale):\n        agent = minirl.PPO(rich_cartpole, seed=seed).learn(4_000, progress_bar=False)\n    length = np.mean(agent.history.episode_lengths[-20:])\n    print(f\"seed {seed}: {length:.0f} steps\")\n    return length\n\n\nbefore = [train(seed) for seed in range(3)]",
"execution_count": null,
"outputs": [],
"id": "cell-23"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Here is one edit: leave the rewards as they come.",
"id": "cell-24"
},
{
"cell_type": "code",
"metadata": {},
"source": "def reward_scale(returns):\n    return 1.0\n\n\nafter = [train(seed) for seed in range(3)]\nassert max(after) < min(before)",
"execution_count": null,
"outputs": [],
"id": "cell-25"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Every run is now worse than any before. The critic's targets are in the tens of thousands, far beyond what a new network can reach in a few updates, and its gradient dwarfs the actor's. Try the standard deviation next, or edit the clip in `Standardize` and pass that class to `using`.\n\n## Summary\n\n- Observations are standardised, and rewards divided, by running statistics. These are saved with the weights.\n- The observations' statistics change only after an update's gradient steps, so that acting and learning see the same numbers. The model never sees a reward, so the reward scale can take in each rollout before it is used.\n- Rewards are not shifted, because that can change the best policy when the agent can end an episode.",
"id": "cell-26"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Exercises",
"id": "cell-27"
},
{
"cell_type": "code",
"metadata": {},
"source": "from minirl.testing.exercises import check, close",
"execution_count": null,
"outputs": [],
"id": "cell-28"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**1. Take a group out again.** Running moments never forget the agent's clumsy first rollouts. To keep a window of recent ones, we need the\nopposite of `merge`. Write `without(whole, part)`: from the `Moments` of some numbers and those of a part of them, return the `Moments` of the rest.\nSome always remain.",
"id": "cell-29"
},
{
"cell_type": "code",
"metadata": {},
"source": "def without(whole, part):\n    raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-30"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(without)\ndef _(answer):\n    numbers = np.array([[1.0, 0], [3, 8], [5, 2], [9, 4], [12, 1]])  # two columns\n    whole, part, rest = moments(numbers), moments(numbers[:2]), moments(numbers[2:])\n    n, mean, var = answer(whole, part)\n    assert n == 3, f\"Five numbers less two leave a count of 3, not {n}.\"\n    assert close(mean, rest.mean), \"The mean is off. Each group's mean counts by its size.\"\n    assert close(var, rest.var), (\n        \"The mean is right, and the variance is not. The whole's variance includes the distance \"\n        \"of both groups' means from its own.\"\n    )\n    got = answer(moments(np.array([2.0, 4, 6, 20])), moments(np.array([2.0, 4, 6])))\n    assert close(list(got), [1, 20, 0]), f\"Taking 2, 4 and 6 away should leave just 20: {got=}.\"",
"execution_count": null,
"outputs": [],
"id": "cell-31"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef without(whole, part):\n    n = whole.n - part.n\n    mean = (whole.n * whole.mean - part.n * part.mean) / n\n    spread = whole.n * whole.var - part.n * (part.var + (part.mean - whole.mean) ** 2)\n    return Moments(n, mean, spread / n - (mean - whole.mean) ** 2)\n```\n\nThese are the two formulas for merging, solved for one group. Unlike `merge`, this subtracts large numbers, so rounding can leave a variance just below zero.\n\n</details>",
"id": "cell-32"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**2. Change the units, and keep the estimate.** When the reward scale goes from `old` to `new`, the critic's output stays as it was, and so stands for\nanother amount of reward. Write `rescale(head, old, new)`. It changes the critic's last `nn.Linear` in place, so that output times scale is what it was\nbefore, for every input.",
"id": "cell-33"
},
{
"cell_type": "code",
"metadata": {},
"source": "def rescale(head, old, new):\n    raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-34"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(rescale)\ndef _(answer):\n    head, x = nn.Linear(2, 1), torch.tensor([[0.0, 0], [1, 3]])\n    head.load_state_dict({\"weight\": torch.tensor([[1.0, 2]]), \"bias\": torch.tensor([4.0])})\n    parameters = list(head.parameters())\n    answer(head, old=2.0, new=8.0)\n    got = head(x)[:, 0]  # it was 4 and 11, which stood for 8 and 22\n    assert not close(got, [4, 11]), \"The layer has not changed. Change it in place.\"\n    assert not close(got, [16, 44]), \"That is upside down: a larger scale needs a smaller output.\"\n    assert close(got[0], 1), \"An input of zero gives the wrong value. What about the bias?\"\n    assert close(got, [1, 2.75]), f\"Expected outputs of 1 and 2.75, got {got.tolist()}.\"\n    assert all(a is b for a, b in zip(parameters, head.parameters())), (\n        \"The outputs are right, but these are new parameters. An optimiser holds the old ones.\"\n    )\n    answer(head, old=6.0, new=3.0)\n    assert close(head(x)[:, 0], [2, 5.5]), \"Halving the scale should double the outputs.\"",
"execution_count": null,
"outputs": [],
"id": "cell-35"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef rescale(head, old, new):\n    with torch.no_grad():\n        head.weight *= old / new\n        head.bias *= old / new\n```\n\nminirl does without this, and lets the critic catch up. The scale is a mean over the whole run, so it moves less and less.\n\n</details>",
"id": "cell-36"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Read next\n\n- van Hasselt and others (2016), [Learning values across many orders of magnitude](https://arxiv.org/abs/1602.07714). Normalises the critic's targets as they change, where earlier agents clipped the rewards.\n- Andrychowicz and others (2020), [What matters in on-policy reinforcement learning?](https://arxiv.org/abs/2006.05990) Measures over fifty such choices on five control tasks.\n\nNext: <span title=\"docs/course/10_advantages.html\">estimating advantages in a real rollout</span>.",
"id": "cell-37"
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

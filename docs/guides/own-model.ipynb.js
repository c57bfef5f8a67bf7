save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Your own model\n\n> Replace the encoder, the whole network or the loss, and keep the rest.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "| To change | Use |\n| --- | --- |\n| widths, activation, the kind of memory | <span title=\"docs/guides/settings.html\">settings</span>: `net_arch`, `activation`, `memory` |\n| how observations become features | `encoder=`, which also takes <span title=\"docs/guides/pixels.html\">`\"cnn\"`</span> |\n| the whole network | `model=` |\n| the loss | a subclass |\n| the memory alone, the critic's inputs, further heads, learning rates | <span title=\"docs/guides/research.html\">the recipes for research</span> |",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {},
"source": "import tempfile\nfrom dataclasses import dataclass\nfrom pathlib import Path\n\nimport pytest\nimport torch\nfrom torch import nn\n\nimport minirl\nfrom minirl import PPO\nfrom minirl.errors import ReplayWarning\nfrom minirl.memory import GRU\nfrom minirl.parsing import number\nfrom minirl.settings import setting",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## An encoder\n\n`encoder(observation_space)` returns a module from `[N, ...]` to `[N, F]`. minirl finds `F` automatically, and puts the built-in memory, dense layers and heads after it. Actor and critic share the\nencoder, unless <span title=\"docs/guides/research.html#a-critic-that-sees-more\">the critic sees more</span>.",
"id": "cell-3"
},
{
"cell_type": "code",
"metadata": {},
"source": "def encoder(space):\n    return nn.Sequential(nn.Linear(space.shape[0], 32), nn.LayerNorm(32), nn.GELU())\n\n\nagent = PPO(\"CartPole-v1\", encoder=encoder, memory=\"gru\", seed=0).learn(500, progress_bar=False)\nagent.policy.model.encoder",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "An encoder and a model both get float32 tensors:\n\n| Space | Arrives as |\n| --- | --- |\n| `Box` | its own shape, standardised and clipped to ±10 unless `normalize_obs=False` |\n| an image `Box` | its own shape and channel order, never standardised; uint8 is divided by 255 |\n| `Discrete`, `MultiDiscrete` | one-hot, the choices side by side |\n| `MultiBinary` | its own shape, zeros and ones |\n| `Dict`, `Tuple` | a dict or tuple of these |\n\nA `Box` of integers is standardised too. If yours carries ids for an embedding, or a mask, set\n`normalize_obs=False`, or they will not arrive as the numbers that the env gave. Only a `Dict`'s top-level\n`\"action_mask\"` is always left alone.\n\nIf an image holds small codes, as MiniGrid's does, multiply by 255 to get them back.\n\n## A whole model\n\n`model(observation_space, action_space)` returns a module whose `forward(obs, state)` gives\n`(params, value, state)`. Pass the class, not an instance, so that the agent's seed decides the\nweights.",
"id": "cell-5"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Residual(nn.Module):\n    def __init__(self, observation_space, action_space):\n        super().__init__()\n        self.embed = nn.Linear(observation_space.shape[0], 64)\n        self.block = nn.Sequential(nn.LayerNorm(64), nn.Linear(64, 64), nn.ReLU())\n        self.actor = nn.Linear(64, minirl.n_params(action_space))\n        self.critic = nn.Linear(64, 1)\n\n    def forward(self, obs, state):  # obs is [T, B, 4]\n        x = self.embed(obs)\n        x = x + self.block(x)\n        return self.actor(x), self.critic(x).squeeze(-1), state\n\n\nagent = PPO(\"CartPole-v1\", model=Residual, seed=0).learn(500, progress_bar=False)",
"execution_count": null,
"outputs": [],
"id": "cell-6"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "| Output | Shape | Meaning |\n| --- | --- | --- |\n| `params` | `[T, B, n_params]` | Logits for a choice or a bit. For a `Box` of n numbers, n means and then n log standard deviations. A composite's parts lie side by side, in the space's order. |\n| `value` | `[T, B]` | The value function's estimate. It may be `None` with `use_critic=False`. |\n| `state` | as it came in | The hidden state after the last of the T steps. Without memory it is `()`. |\n\nA `Box`'s means are in the env's own units, or from before the tanh with `squash=True`. Masks are\napplied after your model. Shapes are checked at every call:",
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Unsqueezed(Residual):\n    def forward(self, obs, state):\n        params, value, state = super().forward(obs, state)\n        return params, value[..., None], state\n\n\nwith pytest.raises(ValueError) as caught:\n    PPO(\"CartPole-v1\", model=Unsqueezed).learn(500, progress_bar=False)\nprint(caught.value)",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## A model with memory\n\nAdd `initial_state(batch_size)`, which returns a tuple of tensors, each `[B, ...]`. The cores\n`minirl.memory.LSTM`, `GRU` and `minirl.attention.Attention` take and return their state in that layout. Your model never sees\nan episode boundary: minirl resets the hidden state, and cuts the sequences there.",
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Recurrent(nn.Module):\n    def __init__(self, observation_space, action_space):\n        super().__init__()\n        self.core = GRU(int(observation_space.n), size=32)\n        self.actor = nn.Linear(32, minirl.n_params(action_space))\n        self.critic = nn.Linear(32, 1)\n\n    def initial_state(self, batch_size):\n        return self.core.initial_state(batch_size)\n\n    def forward(self, obs, state):\n        x, state = self.core(obs, state)\n        return self.actor(x), self.critic(x).squeeze(-1), state",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "In this task the agent repeats the bit that it saw two steps ago. Guessing scores about 0, and the maximum is 100. After 10,000 steps it scores about a third of that.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nfor seed in range(3):\n    trained = PPO(\"minirl/RepeatAfterMe-v0\", model=Recurrent, seed=seed)\n    print(minirl.evaluate(trained.learn(10_000, progress_bar=False), seed=0))",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The contract\n\nWhile acting, the model gets one step at a time. While learning, it gets whole sequences, batched with\ndifferent ones and padded at the end. It must give the same numbers both ways. So:\n\n1. It is causal: the output at step t depends on no later step.\n2. It treats the B sequences independently. That rules out <span title=\"docs/pitfalls/batch-norm.html\">batch norm</span>.\n3. It is deterministic. That rules out <span title=\"docs/pitfalls/dropout.html\">dropout</span>.\n4. All that it remembers is in `state`, and its initial state is constant.\n5. A new tensor takes its device from an existing one: `x.new_zeros(...)`.\n\nA pretrained part may keep its batch norm or dropout if you freeze it with `requires_grad_(False)`. minirl keeps a module whose weights are all frozen in eval mode.\n\nEach update starts by comparing the two ways, and warns once if they differ.\n<span title=\"docs/guides/doctor.html\">`minirl.doctor`</span> tests a model more closely.",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "def noisy(space):\n    return nn.Sequential(nn.Linear(space.shape[0], 32), nn.Dropout(0.5))\n\n\nwith pytest.warns(ReplayWarning, match=\"dropout\") as warned:\n    PPO(\"CartPole-v1\", encoder=noisy, seed=0).learn(500, progress_bar=False)\nprint(warned[0].message)",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Saving\n\n<span title=\"docs/guides/save-resume-deploy.html#a-file-holds-no-code\">A checkpoint holds no code</span>, so give the model or the encoder to `load` again.",
"id": "cell-15"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent = PPO(\"minirl/RepeatAfterMe-v0\", model=Recurrent, seed=0).learn(500, progress_bar=False)\nwith tempfile.TemporaryDirectory() as folder:\n    agent.save(Path(folder, \"agent.pt\"))\n    loaded = minirl.load(Path(folder, \"agent.pt\"), model=Recurrent)\nassert loaded.predict_value(1) == agent.predict_value(1)",
"execution_count": null,
"outputs": [],
"id": "cell-16"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## A new loss, with a hyperparameter\n\nAn algorithm is a subclass that overrides one of these:\n\n| Method | Returns |\n| --- | --- |\n| `policy_loss(batch, dist)` | a dict with `\"policy_loss\"` |\n| `value_loss(batch, values)` | a tensor |\n| `loss(batch, dist, values)` | a dict with `\"loss\"`, which is minimised |\n| `optimize(data)` | the update's metrics, after taking its gradient steps |\n\nA <span title=\"docs/course/11_sequences.html\">`batch`</span> holds `samples`, `log_probs`, `params`, `values`,\n`advantages` and `returns`, and also <span title=\"docs/guides/research.html#an-auxiliary-loss\">`obs` and `extras`</span>. Each is flat, with real steps only, so a plain `.mean()` is right.\nEvery tensor in the dict goes into the history.\n\nThis subclass pulls the policy towards a uniform one, by the KL divergence *from* uniform. Unlike\nan entropy bonus, that grows without limit as an action's probability nears zero.",
"id": "cell-17"
},
{
"cell_type": "code",
"metadata": {},
"source": "@dataclass(kw_only=True, eq=False, repr=False)\nclass BarrierPPO(PPO):\n    barrier_coef: float = setting(0.1, number(0), \"The weight of KL(uniform || policy).\")\n\n    def loss(self, batch, dist, values):\n        terms = super().loss(batch, dist, values)\n        uniform = self.policy.distribution(torch.zeros_like(batch.params))\n        barrier = uniform.kl(dist).mean()\n        return terms | {\"barrier\": barrier, \"loss\": terms[\"loss\"] + self.barrier_coef * barrier}\n\n\nbarriers = {}\nfor coef in 0, 1:\n    agent = BarrierPPO(\"CartPole-v1\", barrier_coef=coef, seed=0).learn(2000, progress_bar=False)\n    barriers[coef] = round(agent.history[\"barrier\"][-1], 3)\nassert barriers[1] < barriers[0]\nbarriers",
"execution_count": null,
"outputs": [],
"id": "cell-18"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The setting is checked and saved like any other. Load the file through your class.",
"id": "cell-19"
},
{
"cell_type": "code",
"metadata": {},
"source": "with pytest.raises(ValueError) as caught:\n    agent.barrier_coef = -1\nprint(caught.value)\n\nwith tempfile.TemporaryDirectory() as folder:\n    agent.save(Path(folder, \"agent.pt\"))\n    assert BarrierPPO.load(Path(folder, \"agent.pt\")).barrier_coef == 1",
"execution_count": null,
"outputs": [],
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

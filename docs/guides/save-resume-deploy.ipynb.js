save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Save, resume and deploy\n\n> Keep an agent in one file, resume training later, and run its policy without minirl.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. This page also needs ONNX: `pip install onnx onnxscript onnxruntime`. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import tempfile\nfrom pathlib import Path\n\nimport gymnasium as gym\nimport numpy as np\nimport onnxruntime\nimport torch\nfrom torch import nn\n\nimport minirl\nfrom minirl import PPO\nfrom minirl.tools import CheckpointCallback, CheckpointError\nfrom minirl.tools.style import GREY, RIGHT, figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Save and load\n\nThis agent has everything that is easy to lose: a memory, running statistics for observations and\nrewards, and a learning rate that falls to zero over 20,000 steps.",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "scratch = tempfile.TemporaryDirectory()\nfolder = Path(scratch.name)\npath = folder / \"agent.pt\"\n\nagent = PPO(\n    \"CartPole-v1\", seed=0, memory=\"gru\", memory_size=16, learning_rate=[(0, 3e-3), (20_000, 0)]\n)\nagent.learn(4_000, progress_bar=False)\nagent.save(path)\n\nloaded = minirl.load(path)\nbefore, after = (minirl.evaluate(a, episodes=3, seed=0) for a in (agent, loaded))\nassert after.returns == before.returns\nloaded",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The file is at exactly that path, and missing folders are made. It holds the weights, the optimiser,\nboth normalisers, the settings, the spaces, the step count, the random state and the history.\nIt loads on any device: the default is the CPU, and `device=` chooses another.\n\nSaving is atomic. If the disk fills or the process is killed, the previous file stays intact.\n\n## Resume\n\nCall `learn` on the loaded agent. Its argument is the number of *further* steps, so\n`learn(total - loaded.num_timesteps)` finishes a run. The step count and the schedule continue.\nCallbacks are not saved: pass them again.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "loaded.learn(12_000, progress_bar=False)\n\nfig, axes = figure(2)\nfor ax, key in zip(axes, [\"episode_return\", \"learning_rate\"]):\n    ax.plot(loaded.history[\"timesteps\"], loaded.history[key], **RIGHT)\n    ax.axvline(agent.num_timesteps, color=GREY, linestyle=\":\", label=\"saved and loaded\")\n    ax.set(xlabel=\"env steps\", ylabel=key.replace(\"_\", \" \"))\naxes[1].legend();",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Envs are not saved, so a resumed run starts fresh episodes. That is why the return is level for a while\nafter the dotted line: it waits for each env to finish an episode. A resumed run differs from an uninterrupted one, but two resumes from one file are identical on one machine.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "again = minirl.load(path).learn(1, progress_bar=False)\nrow = len(agent.history[\"loss\"])\nassert again.history[\"loss\"][row] == loaded.history[\"loss\"][row]",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Arguments to `load` change what is resumed.\n\n| Argument | Effect |\n| --- | --- |\n| `learning_rate=1e-4`, or any other setting | Replaces the stored value. A learning rate is used as given, whatever `adaptive_lr` had done to the old one. |\n| `net_arch=`, `memory=` and the rest of the architecture | An error if it differs: the weights would not fit. |\n| `seed=` | Starts a new random stream, if it differs. Use it to branch several runs from one file. |\n| `optimizer=` | Starts that optimiser afresh, if it differs. |\n| `env=` | Trains on this env, which must have the same spaces. An env object or a `VectorEnv` sets `n_envs`; `n_steps` stays, so raise it if there are now fewer envs. |\n| `env_kwargs=` | Overrides the stored arguments, key by key. The stored ones are passed only to the same id, or to a class or function of the same name. With any other id or function, `load` warns that it left them out. Arguments that were not plain data must be given again. Values from `agent.envs.set_attr` go with the arguments, and to an env object too; an argument of the same name wins. |\n| `reset_num_timesteps=True` | For <span title=\"docs/guides/research.html#fine-tuning\">fine-tuning</span>. Keeps the weights, which of them are frozen, and the normalisers. The step count, the schedules, the optimiser and the history start again. |\n| `workers=` | Is 0 unless you give it, so a file opens where Ray is absent. |",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "tuned = minirl.load(path, reset_num_timesteps=True, learning_rate=1e-4)\nassert (tuned.num_timesteps, tuned.learning_rate) == (0, 1e-4)\n\ntry:\n    minirl.load(path, memory=\"lstm\")\nexcept CheckpointError as error:\n    print(str(error).replace(str(path), path.name))",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Save as you go\n\nCtrl-C, or Jupyter's stop button, ends `learn` and leaves the agent usable: evaluate it, save it, or\ncall `learn` again. For what cannot be caught, such as a dead kernel, save during training.",
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "saver = CheckpointCallback(folder / \"kept\" / \"{steps}.pt\", every=1_000)\nPPO(\"CartPole-v1\", seed=0).learn(2_000, saver, progress_bar=False)\nsorted(file.name for file in (folder / \"kept\").iterdir())",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Without `{steps}`, each checkpoint replaces the last. `seconds=` saves by the clock. To keep the agent\nthat scored best, see <span title=\"docs/guides/metrics.html#callbacks\">the metrics guide</span>. For long jobs,\n<span title=\"docs/guides/command-line.html\">`minirl train`</span> does all this, and saves on a signal too.\n\n## A file holds no code\n\nA checkpoint is plain data, read with `weights_only=True`. Loading never imports or runs what a file\nnames. So you pass your own code in again:\n\n| The agent had | Load it with |\n| --- | --- |\n| `model=`, `encoder=` or a `memory=` of your own | The same argument, as in `minirl.load(path, model=MyModel)`. It does not matter whether it was wrapped by `torch.compile`. |\n| a class of your own | `MyPPO.load(path)`. Its <span title=\"docs/guides/research.html#a-module-on-the-agent\">modules and parameters</span> are saved. Extend `state_dict` and `load_state_dict` for anything else. |\n| definitions from `minirl.using` | `minirl.load(path)` inside such a block; the agent keeps them afterwards. Outside one it is refused, unless you pass `library_code=True`. |\n| an env object, a function, or an id such as `module:Env-v0` | `minirl.load(path, env=...)`. Without it, `learn` raises `this agent has no env`, and `evaluate` and `play` ask for an `env=` of their own. `predict` needs no env. |\n| a registered id | Nothing, once the module that registers it is imported. The env is made when it is first needed. |",
"id": "cell-12"
},
{
"cell_type": "code",
"metadata": {},
"source": "def my_encoder(observation_space):\n    return nn.Sequential(nn.Linear(observation_space.shape[0], 32), nn.ReLU())\n\n\nPPO(\"CartPole-v1\", encoder=my_encoder).save(folder / \"custom.pt\")\nminirl.load(folder / \"custom.pt\", encoder=my_encoder)",
"execution_count": null,
"outputs": [],
"id": "cell-13"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Without `encoder=`, that call raises a `CheckpointError` that asks for it. A file that is cut short or damaged, lacks\na part, comes from another library, or has a setting from a later minirl raises one too. The error names the file and says which of these it is.\n\n`copy.deepcopy(agent)` and `pickle` are a save and a load that take your code along, with any attributes that you have set. As with a file, an env object is not copied.\n\n## Watch it\n\n`minirl.play` records one episode. A notebook plays it, and `path=` saves it as a .gif, a .webp or an\nanimated .png. The env must be able to render `rgb_array`; CartPole needs `pygame-ce` for that.",
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nminirl.play(loaded, seed=0, width=300)",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Deploy with minirl\n\nPass the hidden state back in, and start each episode with `None`. Without it, an agent still acts, but worse: see <span title=\"docs/pitfalls/dropped-state.html\">dropped state</span>.",
"id": "cell-16"
},
{
"cell_type": "code",
"metadata": {},
"source": "env = gym.make(\"CartPole-v1\")\n(obs, _), state, done, actions = env.reset(seed=1), None, False, []\nwhile not done:\n    action, state = loaded.predict(obs, state, deterministic=True)\n    obs, _, terminated, truncated, _ = env.step(action)\n    done, actions = terminated or truncated, [*actions, int(action)]\nlen(actions)",
"execution_count": null,
"outputs": [],
"id": "cell-17"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Deploy without it\n\n`minirl.export` writes the greedy policy as one function, from the env's raw observation to the env's\naction. The <span title=\"docs/pitfalls/normalizer-not-saved.html\">normaliser</span> is inside, and so are the mask and\nthe clipping or squashing to a Box. The suffix picks the format: `.pt2` for `torch.export`, or `.onnx`.\nBefore it writes, `export` runs the result beside `predict`, and refuses if they differ.",
"id": "cell-18"
},
{
"cell_type": "code",
"metadata": {},
"source": "minirl.export(loaded, folder / \"policy.pt2\")",
"execution_count": null,
"outputs": [],
"id": "cell-19"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "| Name | Present | Meaning |\n| --- | --- | --- |\n| `obs`, or `obs.KEY` for each part of a Dict or Tuple | always | As the env gives it, in the type shown, with the batch first. `critic_keys` are left out. |\n| `state.0`, `state.1`, ... | with memory | The last step's `next_state.0`, `next_state.1`, ... Zeros will do at first. Actor and critic each have one for a GRU, two for an LSTM, and two for each layer of attention. |\n| `episode_start` | with memory | Where it is true, the model's initial state replaces the given one. |\n| `action_mask` | with masks | True for each allowed option, in <span title=\"docs/guides/action-masks.html#several-choices-at-once\">the flat form</span>. |\n| `action`, or `action.KEY` | always | Inside the action space, as float32 or int64. |\n\nThis loop needs only PyTorch, and takes the same actions as the one above.",
"id": "cell-20"
},
{
"cell_type": "code",
"metadata": {},
"source": "policy = torch.export.load(folder / \"policy.pt2\").module()\nstate = [torch.zeros(1, 1, 16), torch.zeros(1, 1, 16)]\nobs, _ = env.reset(seed=1)\nfor step, expected in enumerate(actions):\n    action, *state = policy(torch.tensor(obs[None]), *state, torch.tensor([step == 0]))\n    assert action.item() == expected\n    obs, *_ = env.step(action.item())",
"execution_count": null,
"outputs": [],
"id": "cell-21"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "ONNX needs no PyTorch where it runs. Exporting needs the `onnx` extra.\n\nONNX Runtime converts no types, so a float64 observation or a mask of integers is an error. This class reads the\ntypes and the state's shape from the file. It serves an agent with or without memory, masks or a flat `Dict` of\nobservations, if the action has one part.",
"id": "cell-22"
},
{
"cell_type": "code",
"metadata": {},
"source": "class OnnxPolicy:\n    \"\"\"An exported policy for one env. It carries the state from call to call.\"\"\"\n\n    DTYPES = {f\"tensor({name})\": name for name in (\"bool\", \"int8\", \"uint8\", \"int64\")}\n    DTYPES[\"tensor(float)\"] = \"float32\"\n\n    def __init__(self, path):\n        self.session = onnxruntime.InferenceSession(path)\n        inputs = self.session.get_inputs()\n        self.types = {x.name: self.DTYPES[x.type] for x in inputs}\n        self.state = {x.name: np.zeros(x.shape[1:]) for x in inputs if x.name.startswith(\"state.\")}\n\n    def __call__(self, obs, episode_start, action_mask=None):\n        parts = {f\"obs.{key}\": obs[key] for key in obs} if isinstance(obs, dict) else {\"obs\": obs}\n        given = parts | self.state | {\"episode_start\": episode_start, \"action_mask\": action_mask}\n        batch = {name: np.array([given[name]], dtype) for name, dtype in self.types.items()}\n        action, *state = (output[0] for output in self.session.run(None, batch))\n        self.state = dict(zip(self.state, state))\n        return action",
"execution_count": null,
"outputs": [],
"id": "cell-23"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nminirl.export(loaded, folder / \"policy.onnx\")\n\npolicy = OnnxPolicy(folder / \"policy.onnx\")\nobs, _ = env.reset(seed=1)\nfor step, expected in enumerate(actions):\n    action = policy(obs, episode_start=step == 0)\n    assert action == expected\n    obs, *_ = env.step(action)\nprint(f\"The same {len(actions)} actions.\")",
"execution_count": null,
"outputs": [],
"id": "cell-24"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "An export has limits. It does not sample, and it gives no value estimate. Unlike `predict`, it does not check its inputs\nfor NaNs or for an all-false mask. Wrappers around the env stay outside it. A custom\nmodel exports if `torch.export` can trace it; if it loops over the batch, give `batch_size=`.",
"id": "cell-25"
},
{
"cell_type": "code",
"metadata": {},
"source": "env.close()\nscratch.cleanup()",
"execution_count": null,
"outputs": [],
"id": "cell-26"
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

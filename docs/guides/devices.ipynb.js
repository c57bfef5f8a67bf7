save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Devices\n\n> Training on a GPU, and testing for one when you have none.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "| `device=` | Runs on |\n|---|---|\n| `\"cpu\"` (the default) | the CPU, where small networks are fastest |\n| `\"cuda\"`, `\"cuda:1\"` | an NVIDIA GPU; worth trying for images or wide networks |\n| `\"mps\"` | an Apple GPU |\n| `\"auto\"` | CUDA if PyTorch sees it, then MPS, then the CPU |\n\nA missing device raises an error. `CUDA_VISIBLE_DEVICES` may be set, empty or unset. Actions are sampled from CPU noise, so a seed gives the same samples on every device.\nA <span title=\"docs/guides/save-resume-deploy.html\">checkpoint</span> loads on any device.\n\nminirl leaves PyTorch's thread count alone. For the default networks one thread is enough, and if you run several agents at\nonce, set `OMP_NUM_THREADS=1` so that they do not compete for cores.\n\n## Transfers\n\nA rollout is collected on the CPU, and goes to the device <span title=\"docs/reference/uploads.html\">once an update</span>, with images as uint8. A transfer is a copy from CPU to GPU (an upload) or back (a read). <span title=\"docs/course/01_devices.html#counting-the-transfers\">The devices chapter</span> says why the counts matter.\n\n| | Reads | Uploads |\n|---|---|---|\n| an env step | 1 | 1 for each leaf of the observation, and 1 for an action mask |\n| a gradient step | 1 | the minibatch's indices, in 2 to 5 small arrays for each <span title=\"docs/course/11_sequences.html#drop-the-padding\">block</span> |\n\nSome cases need more copies:\n\n- A rollout's last step, and any step in which an env is truncated, runs the model a second time, for the bootstrap.\n- Observations that would fill more than a quarter of the GPU's free memory stay on the CPU, and are uploaded one minibatch at a time.\n- With memory, a step in which an episode starts uploads the episode-start flags.\n- Each call of the model uploads a small table for a `MultiDiscrete` observation, and each loss two for `squash=True`.\n- An env that <span title=\"docs/guides/many-envs.html\">gives tensors</span> has them copied to the CPU, and its actions back.\n\n## What has been tested\n\n| | Status |\n|---|---|\n| CPU, x86-64 Linux | real: every test and every figure |\n| CUDA, one GPU | real: `make test-gpu` passes on an NVIDIA H200, with Python 3.12 and torch 2.11.0 for CUDA 13.0. CI has no GPU, so it is not run at every commit. |\n| Two GPUs with CUDA's placement rules | simulated, at every commit: the same tests, on the second GPU |\n| Ray workers with a learner on a GPU | not run; those tests keep A3C's workers in one process |\n| MPS | not run |\n| NCCL | not run; data-parallel learning is tested with gloo on CPUs |\n\nThose tests are [short](#Test-a-real-GPU), and run with TF32 off. They do not show that a whole run learns as well on a GPU as on the CPU: no benchmark here was measured on one.\n\nThe <span title=\"docs/reference/testing/sim.html#the-devices\">simulated devices</span> compute on the CPU. They find tensors in the wrong place, and raise three of\ncuDNN's errors. They say nothing about speed, memory or a real GPU's rounding. `tests/testing/cuda/` holds 135 one-line probes and their results on the H200. On 134 the simulator allows what the H200 allowed, or raises the same kind of error. A test checks that this stays the only difference:\n\n| Probe | CUDA | Simulated |\n|---|---|---|\n| `torch.randn(2, device=d, generator=torch.Generator(d))` | allowed | refused, since a backend written in Python cannot make a generator |\n\n## Test a real GPU\n\nIn a clone, `make test-gpu` runs all the tests that need a GPU, and fails if there is none. `DEVICE=cuda:1` picks one, and `DEVICE=sim:1` simulates one.\nIt trains every algorithm and kind of memory against the CPU, clones a policy, steps an env that gives tensors, moves checkpoints both ways, exports from the device, and\n<span title=\"docs/reference/testing/sim.html#counting-crossings\">counts transfers</span>. It also writes the probes' results to `runs/probes.json`, and compares them with the H200's.\n\n## Test your own model without a GPU\n\nThis model has a bug that no CPU test can show: it makes a tensor without a device.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {},
"source": "import pytest\nimport torch\nfrom torch import nn\n\nfrom minirl import PPO\nfrom minirl.testing import run_on_sim",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Careless(nn.Module):\n    def __init__(self, observation_space, action_space):\n        super().__init__()\n        self.layer = nn.Linear(4, 3)\n\n    def forward(self, obs, state):\n        out = self.layer(obs * torch.tensor([1.0, 1.0, 5.0, 1.0]))\n        return out[..., :2], out[..., 2], state\n\n\ndef train(device):\n    agent = PPO(\"CartPole-v1\", model=Careless, device=device, n_envs=2, n_steps=4)\n    return agent.learn(8, progress_bar=False).num_timesteps\n\n\nassert train(\"cpu\") == 8",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "`run_on_sim` calls a function in a fresh process that has the devices `sim:0` and `sim:1`. Use the second: code that assumes\nthe first device passes on `sim:0`.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "with pytest.raises(RuntimeError, match=\"same device\") as error:\n    run_on_sim(train, \"sim:1\")\nprint(error.value)",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "To fix it, make the tensor with `obs.new_tensor([...])`, or register it as a buffer. <span title=\"docs/guides/doctor.html\">The doctor</span> runs this check for you, and the field guide has\n<span title=\"docs/pitfalls/forgotten-cpu.html\">a page on such bugs</span>.",
"id": "cell-6"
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

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Distributed training hangs when one rank stops early\n\n> A `break` that depends on local data leaves the other ranks waiting for a gradient that never comes.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. Cells that start processes offline need Linux, with `unshare` and `ip`. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import re\n\nimport torch\nimport torch.distributed as dist\nfrom torch.nn.utils import parameters_to_vector\n\nfrom minirl import PPO\nfrom minirl.testing import in_lockstep, torchrun_offline\nfrom minirl.testing.trials import fails_then_passes\nfrom minirl.tools.style import RIGHT, WRONG, figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Symptom\n\nThe script works on one GPU. On two it freezes at a random update.\nOr one process ends and another dies with `RuntimeError: ... Connection closed by peer`. It began when you\nturned on a KL limit, a reward threshold or a recurrent model. (A crash on another rank gives the same error, so read its log first.)\n\n## The bug\n\nPPO ends an update when the policy has moved too far. Each rank measures that on its own minibatch.",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "def update(kl_of_each_minibatch, all_reduce):\n    for kl in kl_of_each_minibatch:\n        if kl > 0.015:\n            break\n        all_reduce(torch.ones(3))  # the gradient\n\n\nkls = [[0.0, 0.009, 0.014], [0.0, 0.011, 0.016]]  # rank 1 is just over the limit",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndef rank():\n    dist.init_process_group(\"gloo\")\n    try:\n        update(kls[dist.get_rank()], dist.all_reduce)\n    except RuntimeError as error:\n        return \"RuntimeError: \" + re.sub(r\"\\[.*?\\]\\S* ?\", \"\", str(error)).split(\"This is\")[0]\n    finally:\n        dist.destroy_process_group()\n    return \"finished\"\n\n\ntorchrun_offline(rank, ranks=2)",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Those were two real `torchrun` processes. Rank 0 got an error only because rank 1 exited. Otherwise both would have waited until the timeout.\n\n## The damage\n\nA tempting fix makes the bug silent: let the rank that is over the limit\nkeep joining the all-reduce, and merely skip its optimiser step.",
"id": "cell-5"
},
{
"cell_type": "code",
"metadata": {},
"source": "class SkipsItsStep(PPO):\n    def optimize(self, data):\n        for batch in (batch for _ in range(self.n_epochs) for batch in data.epoch(2)):\n            metrics = self.backward(batch)  # averages the gradients over all ranks\n            if metrics[\"approx_kl\"] <= 1.5 * self.target_kl:\n                self.optim.step()\n        return metrics\n\n\ndef weights_by_update(cls, seed, updates):\n    def train(peers):\n        agent = cls(\"CartPole-v1\", n_envs=4, n_steps=32, batch_size=64, target_kl=0.003, seed=seed)\n        agent.peers, weights = peers, []\n\n        def note(agent):\n            weights.append(parameters_to_vector(agent.policy.parameters()).detach())\n\n        agent.learn(256 * updates, callback=note, progress_bar=False)\n        return torch.stack(weights)\n\n    return in_lockstep(train, ranks=2)",
"execution_count": null,
"outputs": [],
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nfig, ax = figure()\nvariants = {\"each rank decides\": (SkipsItsStep, WRONG), \"all decide together\": (PPO, RIGHT)}\nfor label, (cls, style) in variants.items():\n    for seed in range(5):\n        ours, theirs = weights_by_update(cls, seed, updates=20)\n        gap = (ours - theirs).norm(dim=1)\n        ax.plot(range(1, 21), gap, label=None if seed else label, **style)\nax.set(xlabel=\"update\", ylabel=\"distance between the ranks' weights\", xticks=[1, 5, 10, 15, 20])\nax.legend();",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Data-parallel code copies the weights once and then relies on equal steps. After one skipped step the ranks are different networks, each updated with gradients partly computed for the other. The checkpoint holds only one.\n\n## Why, and the fix\n\nCollective operations are matched across ranks only by their order. So **every branch that changes the number of collective calls must be taken on a value\nthat all ranks share.** An on-policy loop has several:\n\n| The branch | Why ranks disagree | What minirl's ranks use |\n| --- | --- | --- |\n| End the update at `target_kl` | each has its own minibatch | the mean KL, weighted by steps |\n| Double or halve the KL penalty | the same | the same |\n| The number of minibatches | episodes cut rollouts into different numbers of sequences | the smallest number |\n| `stop_reward`, or a callback's `False` | own episodes, own clock | stop if any rank says so |\n| The step budget is reached | filler rows differ | the sum of real steps |\n| An exception | only one env failed | the error is sent to every rank, and raised there |\n\nA barrier does not help, since it shares no value.\n\nminirl also labels its messages, so ranks that diverge get an error that names each one's operation. See\n<span title=\"docs/experiments/06_scale.html\">the chapter on scale</span>.\n\n## The test\n\nMake one rank report a huge KL, and require that both return,\nafter the same number of minibatches.",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "class Lopsided(PPO):\n    def policy_loss(self, batch, dist):\n        terms = super().policy_loss(batch, dist)\n        return terms | {\"approx_kl\": terms[\"approx_kl\"] + self.peers.rank}\n\n\ndef trusts_its_own_kl(peers):\n    peers.mean = lambda value, weight: value\n    return peers\n\n\ndef test_ranks_stop_together(adapt):\n    def train(peers):\n        agent = Lopsided(\"CartPole-v1\", n_envs=2, n_steps=16, target_kl=0.1, seed=0)\n        agent.peers = adapt(peers)\n        agent.learn(1000, callback=lambda _: peers.rank == 0, progress_bar=False)\n        return agent.history[\"minibatches\"]\n\n    assert in_lockstep(train, ranks=2) == [[1], [1]]  # rank 1's callback ends the run too\n\n\nfails_then_passes(test_ranks_stop_together, trusts_its_own_kl, lambda peers: peers, RuntimeError)",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Seen in the wild\n\n[TRL's pull request 254](https://github.com/huggingface/trl/pull/254) fixed a hang of PPO on\nseveral GPUs with early stopping, by averaging the KL over all of them before deciding. Outside RL,\n[sleap-nn](https://github.com/talmolab/sleap-nn/pull/471) deadlocked when only rank 0 heard a command to stop. It\nhad a barrier; the fix was to share the decision. [RLlib's DD-PPO](https://github.com/ray-project/ray/pull/18959)\nchose to refuse the KL penalty altogether.",
"id": "cell-10"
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

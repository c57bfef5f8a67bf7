save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Settings\n\n> Every setting, its default, and whether it can change on a live agent.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Settings, or hyperparameters, are keyword arguments of `PPO`, `A2C`, `PG` and `A3C`, and flags of <span title=\"docs/guides/command-line.html\">`minirl train`</span>. Names follow\nStable-Baselines3 where it has the concept; the <span title=\"docs/guides/migrating.html\">migration guide</span> has the differences.\nThe defaults <span title=\"docs/benchmarks/defaults.html\">learn many standard tasks</span>. Otherwise, see [what to try first](#What-to-try-first).\n`A3C` has the defaults of `A2C`, except for `workers=2`.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {},
"source": "from IPython.display import Markdown\n\nfrom minirl import A2C, PG, PPO\nfrom minirl.settings import specs",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "rows = [\"| Setting | Meaning and default |\", \"|---|---|\"]\nfor name, spec in specs(PPO).items():\n    default = f\"`{getattr(PPO, name)!r}`\"\n    if name not in specs(A2C):\n        default += \" (PPO only)\"\n    for other in (A2C, PG):\n        if getattr(other, name, getattr(PPO, name)) != getattr(PPO, name):\n            default += f\"; {other.__name__} `{getattr(other, name)!r}`\"\n    live = \" *Live.*\" if spec.live else \"\"\n    rows.append(f\"| `{name}` | {spec.help} **Default:** {default}.{live} |\")\nMarkdown(\"\\n\".join(rows))",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The size of a rollout\n\nWith `n_steps=None`, each algorithm starts with its own length for 16 envs. Fewer envs take more steps each, so that an update has as much\ndata. If you give a longer `seq_len`, `n_steps` grows to match. A `seq_len` above an explicit `n_steps` is an error.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "for algorithm in (PPO, A2C, PG):\n    shapes = [algorithm(\"CartPole-v1\", n_envs=n).rollout_shape for n in (1, 16, 32)]\n    print(algorithm.__name__, \"(n_steps, n_envs):\", *shapes)",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "An epoch of PPO has `ceil(n_envs * n_steps / batch_size)` minibatches of whole sequences, or fewer if the sequences run out.\n`batch_size` need not divide the rollout.\n\n## Defaults that move\n\nThree of PPO's defaults follow the agent's total step count, so they continue across calls of `learn`, and across a save and a load. <span title=\"docs/experiments/02_what_matters.html#defaults-that-change-during-a-run\">What matters in PPO</span> has the reasons.\n\n| Setting | Default at step $t$ |\n|---|---|\n| `n_steps` | A rollout of 512 steps over all envs, 1,024 from step 50,000, and 2,048 from step 100,000. With `Box` actions, 2,048 from the start. Each env takes at least 32. |\n| `learning_rate` | 0.001 until step 100,000, then $100 / t$, and 0.0001 from step 1,000,000 on. |\n| `ent_coef` | A straight line from 0.04 to zero at step 200,000. Zero throughout with `Box` actions, with memory, or with `normalize_advantage=False`. |\n\nA value that you give or assign is used exactly, and the other two keep changing. Assign None to return to the default. `agent.learning_rate` is the present value, while `agent.settings` and a checkpoint hold None for a default that moves.\n\n## Schedules\n\n`learning_rate`, `ent_coef` and `clip_range` also take `[(timestep, value), ...]`. Values are interpolated on the agent's total\nstep count, and stay level beyond the last point.\n\n## Changing a setting\n\nAssign to a setting that the table marks *Live*, and it takes effect at the next update. Assigning to any other raises an `AttributeError`. A setting with no effect, such as `memory_size` without `memory`, gets a warning.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "import pytest",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent = PPO(\"CartPole-v1\")\nagent.learning_rate = [(0, 1e-3), (100_000, 0)]\nwith pytest.raises(AttributeError) as error:\n    agent.memory = \"lstm\"\nprint(error.value)",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## What to try first\n\n| If | Try |\n|---|---|\n| the curve is flat | <span title=\"docs/guides/doctor.html\">the doctor</span>, before any setting |\n| the return rises and then collapses | a lower `learning_rate`, or `target_kl=0.03` |\n| the task changes late in a run, as in a curriculum | a constant learning rate, such as `learning_rate=5e-4` |\n| rewards closely follow actions | a lower `gamma` |\n| rewards come hundreds of steps late | `gamma=0.999`, `gae_lambda=0.98` and more `n_steps` |\n| the policy converges early to a poor one | a constant entropy bonus, such as `ent_coef=0.02`, or a higher `log_std_init` |\n| the reward is almost never found | <span title=\"docs/guides/extra-signals.html#a-bonus-for-curiosity-rnd\">a curiosity bonus</span>, or <span title=\"docs/guides/demonstrations.html\">demonstrations</span> |\n| the env is partially observable | <span title=\"docs/experiments/03_when_memory_helps.html#choosing\">memory</span> |\n| memory does not help | `memory=\"attention\"` for a long, fixed delay; otherwise a `seq_len` longer than the gap between a cue and its use, `n_epochs=8`, and then <span title=\"docs/pitfalls/index.html#it-runs-but-the-result-is-wrong\">the field guide</span> |\n| you set `normalize_reward=False`, and returns are in the hundreds | scaling the rewards yourself, or `activation=\"relu\"`, whose outputs grow faster |\n| the env is slow | `vector=\"async\"`, or <span title=\"docs/experiments/06_scale.html\">workers</span> |\n\nThe <span title=\"docs/guides/metrics.html\">metrics guide</span> shows how to tell which of these you have. To search over many values, <span title=\"docs/guides/tuning.html\">use Optuna</span>.",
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

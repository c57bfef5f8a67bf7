save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# Reading the training metrics\n\n> What each number in the history means, what healthy looks like, and what to try when it is not.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import tempfile\nfrom pathlib import Path\n\nimport numpy as np\n\nimport minirl\nfrom minirl import PPO\nfrom minirl.tools import CSVLogger, EvalCallback\nfrom minirl.tools.style import figure",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The return says whether a run is learning, and the other metrics help to find out why when it is not. `agent.history[key]`\nhas one number for each update; `history.plot(\"entropy\", \"approx_kl\")` draws those you name, and\n`plot_diagnostics()` draws the main ones. <span title=\"docs/guides/failed-runs.html\">`minirl doctor RUN`</span> applies this page's rules for you.\n\n## A healthy run",
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nPPO(\"CartPole-v1\", seed=0).learn(30_000, progress_bar=False).history.plot_diagnostics()",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Entropy falls as the return rises. Each update moves the policy a little: `approx_kl` is about\n0.01. The critic soon explains nearly all the variance of its targets.\n\nEven in a healthy run the KL fluctuates from one update to the next, so judge trends. Late in this\nrun `explained_variance` swings below 0, with nothing wrong. Once the pole seldom falls, the targets\nhardly vary, and a tiny error is large relative to their variance. The value loss, near 0, shows that the critic is fine.\n\n## Every metric\n\nThe ranges are rules of thumb, not limits. A metric from the loss is a mean over the update's\nminibatches, weighted by their real steps.\n\n### Is it learning?\n\n| Key | Meaning | Healthy | If not |\n| --- | --- | --- | --- |\n| `timesteps` | Real env steps so far, over all envs | | |\n| `episode_return` | Mean return of the <span title=\"docs/reference/agent/history.html#which-episodes-are-recent\">latest training episodes</span>: 20, or one from each env if there are more envs. Each env counts the same. | Rises, with dips | NaN: some env has not finished an episode yet, so check the time limit. Flat: run <span title=\"docs/guides/doctor.html\">the doctor</span>, then read on. Rises but does not settle: try <span title=\"docs/guides/settings.html#what-to-try-first\">a lower or decaying learning rate</span>. |\n| `episode_length` | Mean length of those episodes | Depends on the task | Stuck at the time limit: the goal is never found. Falling when rewards are negative: the agent may be ending episodes to escape them. |\n| `info/KEY` | Mean of `info[KEY]` at the ends of each env's latest episodes, for each of `info_keywords`. A flag that is missing counts as 0. | Your true goal, such as a success rate, rises with the return | The return rises alone: the reward favours something else. NaN, with one warning: the key has not appeared. A value that is not one number is an error. |\n| `eval/return`, `eval/std`, `eval/length` | Greedy episodes, from `EvalCallback`. `eval/cut` appears if some were stopped before their end, and counts them. | Near or above `episode_return` | Far below: the task needs a stochastic policy, perhaps because it needs <span title=\"docs/experiments/03_when_memory_helps.html\">memory</span>. |\n\n### How far does the policy move?\n\n| Key | Meaning | Healthy | If not |\n| --- | --- | --- | --- |\n| `approx_kl` | KL divergence from the policy that collected the rollout | About 0.002 to 0.03 for PPO | Higher: lower `learning_rate` or `n_epochs`, or set `target_kl`. Near 0 while the return is flat: raise the learning rate. High even at a tiny one: <span title=\"docs/pitfalls/state-replay.html\">replay differs from record</span>. |\n| `clip_fraction` | Share of steps whose ratio is outside the clip range (PPO) | Up to about 0.3 | As for `approx_kl`. |\n| `entropy` | Randomness of the actions, in nats | Starts at ln *n* for *n* options, and falls as the return rises. For a Box it may be negative. | Collapses early: lower `learning_rate`, or raise `ent_coef`. Never falls: there is no signal, or `ent_coef` is too high. |\n| `kl`, `kl_coef` | The exact KL and its adapted weight, with `kl_coef` set | The weight settles | It keeps doubling: `learning_rate` is too high for the target. |\n| `staleness` | Updates that came between a worker's weights and its gradient (A3C) | About `workers` - 1 | Far higher: one worker is slow. |\n| `minibatches` | Minibatches that the update used | Constant | With `target_kl`, low values mean that updates end early: lower `learning_rate`. |\n\n### Does the critic help?\n\n| Key | Meaning | Healthy | If not |\n| --- | --- | --- | --- |\n| `explained_variance` | Share of the value targets' variance that the critic had predicted | Rises towards 1. Erratic once the targets hardly vary. | Stalls well below 1 with a flat return: rewards are noisy, or the observation lacks something, such as velocity or <span title=\"docs/pitfalls/hidden-deadline.html\">time left</span>. The targets contain the critic's own estimates, so a high value does not prove it right. |\n| `value_loss` | Mean squared error, in scaled reward units | Below about 1. It may rise while the policy improves. | Huge: keep `normalize_reward` on. Growing without end: lower `gamma` or `learning_rate`. |\n\nWithout a critic, as in PG, these two are meaningless.\n\n### Is the optimisation stable?\n\n| Key | Meaning | Healthy | If not |\n| --- | --- | --- | --- |\n| `grad_norm`, `grad_norm_max` | Mean and largest gradient norm, before clipping | Steady; above `max_grad_norm` is normal | Spikes of 100 times: look for outliers in observations or rewards. Exactly 0: the output does not depend on the weights. |\n| `learning_rate` | The rate that this update used | Follows your schedule | 0: the schedule has ended, and so has learning. |\n| `policy_loss`, `loss` | The surrogate loss, and the total loss | Anything finite | Do not read progress from them: each update has new data and new advantages. |\n\n## Too fast and too slow\n\nHere is CartPole with three learning rates, and five seeds of each. The return alone does not say\nwhether to raise the rate or lower it, but the other panels do.",
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nrates = {\"rate 1e-3\": 1e-3, \"rate 5e-2\": 5e-2, \"rate 1e-5\": 1e-5}\nruns = {\n    label: [\n        PPO(\"CartPole-v1\", seed=seed, learning_rate=rate).learn(15_000, progress_bar=False)\n        for seed in range(5)\n    ]\n    for label, rate in rates.items()\n}\n\nfig, axes = figure(2, 2)\nfor ax, key in zip(axes.flat, [\"episode_return\", \"approx_kl\", \"clip_fraction\", \"entropy\"]):\n    minirl.plot(runs, key, ax)\n    ax.get_legend().remove()\nfor band in list(axes[0, 1].collections):\n    band.remove()  # an interval can reach below zero, which a log axis cannot show\naxes[0, 1].set_yscale(\"log\")\nfig.legend(*ax.get_legend_handles_labels(), loc=\"outside upper center\", ncols=3, frameon=False);",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "At 1e-5 the KL is about a millionth, no step is clipped and entropy stays at ln 2: the policy hardly\nchanges.\n\nAt 5e-2 the return drops by less than the variation between seeds, because CartPole is an easy\ntask. But the KL is several times higher. The first update has a KL above 0.1 and\nclips most of its steps, and entropy drops at once. So these metrics show that the rate is too high, while the return hardly does.\n\n## A partially observable task\n\nThese agents have no memory, and train on CartPole with and without its velocities.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nblind = [\n    PPO(\"minirl/StatelessCartPole-v0\", seed=seed).learn(15_000, progress_bar=False)\n    for seed in range(5)\n]\nfig, axes = figure(2)\nfor ax, key in zip(axes, [\"episode_return\", \"explained_variance\"]):\n    minirl.plot({\"sees all\": runs[\"rate 1e-3\"], \"no velocities\": blind}, key, ax)\naxes[1].get_legend().remove()",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Without velocities the return stalls near 50, and the critic explains less than half of the variance:\nstates with the same observation have different values. No learning rate fixes that. Add what is missing\nto the observation, or set `memory=\"lstm\"`. (The other critic's late dips come with long episodes, as in the\nhealthy run.)\n\n## Several seeds\n\nRuns differ from seed to seed, so judge by several. `minirl.plot({label: [agents or histories]})` drew the figures above: a mean\nover seeds, with a <span title=\"docs/reference/tools/intervals.html\">95% confidence interval</span> for that mean. The band is not the spread of single runs.\nWhere runs differ in length, the mean stops with\nthe shortest and the others continue as thin lines. `path=\"curves.png\"` saves any of these figures.\n\n## Callbacks\n\nA callback is a function of the agent. It runs after each update, may `record` a number of its own, and\nstops training by returning `False`. Those in `minirl.tools` never change the run.\n\n| Callback | Does |\n| --- | --- |\n| `EvalCallback(every, episodes, best=path)` | Plays greedy episodes on envs of its own, records `eval/...`, and keeps the best agent. After a resume it scores the agent in that file again, so the score to beat is from the present env. |\n| `CheckpointCallback(path, every=, seconds=)` | <span title=\"docs/guides/save-resume-deploy.html#save-as-you-go\">Saves as it goes</span>. |\n| `CSVLogger(path)` | Keeps a CSV file equal to the history. `history.to_csv(path)` writes one once. A column's name gets a `'` in front if a spreadsheet would take it for a formula. If a spreadsheet has locked the file, the logger warns, and catches up later. If one has saved it, the logger writes it anew. |\n| `TensorBoardLogger(folder)` | Writes every column for `tensorboard --logdir`. It needs the `tensorboard` extra. |\n| `LivePlot(*keys)` | Redraws the learning curve, or the keys you name, while a notebook cell runs. |\n\nPut the loggers last, so that they see what the others recorded.",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "scratch = tempfile.TemporaryDirectory()\nfolder = Path(scratch.name)\n\n\ndef value_of_upright(agent):\n    agent.history.record(\"value_of_upright\", agent.predict_value(np.zeros(4)))\n\n\ncallbacks = [\n    EvalCallback(every=1_000, episodes=3, best=folder / \"best.pt\"),\n    value_of_upright,\n    CSVLogger(folder / \"history.csv\"),\n]\nagent = PPO(\"CartPole-v1\", seed=0).learn(5_000, callbacks, progress_bar=False)",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "agent.history.plot(\"episode_return\", \"eval/return\", \"value_of_upright\")",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The best score during training is biased upwards, because it is a maximum of noisy estimates. Score that agent\nagain on fresh episodes before you report it: see <span title=\"docs/pitfalls/evaluation-bias.html\">evaluation bias</span>.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "best = minirl.load(folder / \"best.pt\")\nassert best.history[\"eval/return\"][-1] == np.nanmax(agent.history[\"eval/return\"])\nassert (folder / \"history.csv\").read_text().count(\"\\n\") == 1 + len(agent.history[\"timesteps\"])\nscratch.cleanup()\nminirl.evaluate(best, episodes=10, seed=1)",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The `interval` is a confidence interval for the mean. `evaluate` takes any policy, and <span title=\"docs/reference/tools/evaluation.html\">one seed means the same episodes</span> for all. So it is easy to see what a one-line rule would have scored, such as pushing the cart the way that the pole leans:",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "minirl.evaluate(lambda obs: int(obs[2] > 0), \"CartPole-v1\", episodes=10, seed=1)",
"execution_count": null,
"outputs": [],
"id": "cell-14"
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

save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# III.1 Comparing fairly\n\n> Why one run misleads, what a confidence interval means, and PG, A2C and PPO side by side.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl. A cell marked `#| slow` can take minutes, and may be skipped.",
"id": "cell-0"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "You change a line, train again, and the return is 50% higher. Did the change help? First, look at what happens when we change nothing. Here is one\nagent, A2C on CartPole, trained twenty times. Only the **seed** differs: the number that fixes the initial parameters, the sampled actions and the envs' starting states.",
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# Imports\nimport numpy as np\nfrom scipy import stats\n\nimport minirl\nfrom minirl import A2C, PG, PPO\nfrom minirl.tools.style import BLUE, figure",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "code",
"metadata": {},
"source": "def on_cartpole(algorithm, first_seed=0, **settings):\n    return lambda seed: algorithm(\"CartPole-v1\", seed=first_seed + seed, **settings)\n\n\ndef finals(agents):\n    return np.array([agent.history[\"episode_return\"][-1] for agent in agents])",
"execution_count": null,
"outputs": [],
"id": "cell-3"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nsame = minirl.compare({\"A2C\": on_cartpole(A2C)}, 12_288, seeds=20).runs[\"A2C\"]\ntwenty = finals(same)\nprint(np.sort(twenty).round().astype(int))",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The drawing\n#| slow\nfig, ax = figure()\nfor agent in same:\n    steps, returns = agent.history[\"timesteps\"], agent.history[\"episode_return\"]\n    ax.plot(steps, returns, \"-\", color=BLUE, alpha=0.6, linewidth=0.9)\nax.set(xlabel=\"env steps\", ylabel=\"episode return\");",
"execution_count": null,
"outputs": [],
"id": "cell-5"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The printed numbers are the runs' **final returns**, each the mean of 20 recent training episodes. The best is more than five times the worst, with the same code and hyperparameters.\n\nThe spread is wider than in supervised learning because an agent collects its own data: good early episodes lead to a better policy, which collects better data. More evaluation episodes only measure one run more precisely. To predict the next run, we need more seeds.\n\n## A confidence interval for the mean\n\nWe want the mean score over all possible seeds. From $n$ seeds we get a sample mean $\\bar x$ and a sample standard deviation $s$. The **standard error** $s / \\sqrt n$ says\nhow much $\\bar x$ would vary between such experiments, and a **95% confidence interval** extends $t$ standard errors to each side:\n\n$$\\bar x \\pm t \\, \\frac{s}{\\sqrt n}$$\n\nWith many seeds, $t$ is the familiar 1.96. With few, $s$ is itself a noisy estimate, so $t$ must be larger. Student's $t$ distribution with $n - 1$ degrees of freedom gives its value.",
"id": "cell-6"
},
{
"cell_type": "code",
"metadata": {},
"source": "def half_width(scores):\n    \"\"\"Half the width of the 95% interval. Seeds lie along the first axis.\"\"\"\n    n = len(scores)\n    return stats.t.ppf(0.975, n - 1) * np.std(scores, 0, ddof=1) / n**0.5\n\n\nassert np.isclose(half_width([1, 2, 3]), 4.303 / 3**0.5, atol=1e-3)  # here s = 1",
"execution_count": null,
"outputs": [],
"id": "cell-7"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "In 95% of experiments, the interval should contain the true mean. We measure this **coverage** on normally distributed scores with mean zero, and also for two other bands that are often drawn around learning curves.",
"id": "cell-8"
},
{
"cell_type": "code",
"metadata": {},
"source": "rng, held = np.random.default_rng(0), {}\nprint(\"seeds  Student's t  1.96 errors  one error\")\nfor n in 3, 5, 10:\n    scores = rng.normal(size=(n, 100_000))\n    error = scores.std(0, ddof=1) / n**0.5\n    bands = half_width(scores), 1.96 * error, error\n    held[n] = [np.mean(abs(scores.mean(0)) < band) for band in bands]\n    print(f\"{n:5} {held[n][0]:12.0%} {held[n][1]:12.0%} {held[n][2]:10.0%}\")\nassert all(abs(shares[0] - 0.95) < 0.005 for shares in held.values())",
"execution_count": null,
"outputs": [],
"id": "cell-9"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Only the first has 95% coverage, and it <span title=\"docs/reference/tools/intervals.html\">assumes</span> that scores are roughly normal. If one run in ten fails outright, five seeds will often show no sign of it.\n\n## A confidence interval for a difference\n\nTo compare two agents, compute the interval of the *difference* of their means. The squared standard errors add:\n\n$$\\bar x - \\bar y \\pm t \\sqrt{\\frac{s_x^2}{n_x} + \\frac{s_y^2}{n_y}}$$\n\nThis is **Welch's interval**, which has its own rule for the degrees of freedom. If it excludes zero, the difference is **statistically significant**, which we call *clear* for short. Two separate intervals can overlap even when the difference is clear:",
"id": "cell-10"
},
{
"cell_type": "code",
"metadata": {},
"source": "x, y = np.array([200, 220, 240, 260, 280]), np.array([140, 160, 180, 200, 220])\nlow, high = stats.ttest_ind(x, y, equal_var=False).confidence_interval()\nprint(f\"x: {x.mean():.0f} ± {half_width(x):.0f}, y: {y.mean():.0f} ± {half_width(y):.0f}\")\nprint(f\"x - y: {low:.0f} to {high:.0f}\")\nassert x.mean() - half_width(x) < y.mean() + half_width(y) and low > 0",
"execution_count": null,
"outputs": [],
"id": "cell-11"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Now we sample two groups from our twenty runs. They come from the same agent, so any difference that we find is a **false positive**.",
"id": "cell-12"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndrawn = rng.permuted(np.tile(twenty, (10_000, 1)), axis=1).T\nours, theirs = drawn[:5], drawn[5:10]\ngap = np.maximum(ours[0], theirs[0]) / np.minimum(ours[0], theirs[0])\nlow, high = stats.ttest_ind(ours, theirs, equal_var=False).confidence_interval()\nfooled, false_alarms = np.mean(gap > 1.2), np.mean((low > 0) | (high < 0))\npicked = ours.max(0).mean() / twenty.mean() - 1\nprint(f\"one seed each: one is over 20% better, {fooled:.0%} of the time\")\nprint(f\"five seeds each: a clear difference, {false_alarms:.0%} of the time\")\nprint(f\"the best of five seeds: {picked:.0%} above the mean\")",
"execution_count": null,
"outputs": [],
"id": "cell-13"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "With one seed each, three comparisons in four show a spurious gap of over 20%. With five seeds and Welch's interval, the false positive rate stays within 5%. Reporting only\nthe best of five seeds would overstate this agent by more than half.\n\n## PG, A2C and PPO\n\n`minirl.compare` does all of this. It takes a function of the seed for each label, trains each on seeds 0 to 4, and gives every final return and every difference from the first row with its interval.\nWe stop early, at 16,384 steps, because agents that have all reached CartPole's maximum of 500 cannot be told apart.",
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nSTEPS, ALGORITHMS = 16_384, {\"PG\": PG, \"A2C\": A2C, \"PPO\": PPO}\ndefaults = minirl.compare({k: on_cartpole(a) for k, a in ALGORITHMS.items()}, STEPS)\ndefaults",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndefaults.plot()",
"execution_count": null,
"outputs": [],
"id": "cell-16"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "A2C and PPO are both clearly ahead of PG. PPO's lead over A2C is clear too, although their two intervals overlap. To get the interval of that difference into the table, put A2C first.\n\nAll three saw the same number of env steps, but they did very different amounts of work with them:",
"id": "cell-17"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nwork = {k: sum(runs[0].history[\"minibatches\"]) for k, runs in defaults.runs.items()}\nprint(\"gradient steps:\", work)",
"execution_count": null,
"outputs": [],
"id": "cell-18"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "So say what was held equal. Equal env steps measure **sample efficiency**, which matters when steps are expensive, as on a robot. With a fast simulator, wall-clock time may matter more, and can give another ranking.\n\n## Tune every algorithm equally\n\nThat table compares three sets of default hyperparameters. Perhaps PG only has a poor learning rate. A fair comparison gives every algorithm the same search, here over five learning rates. The best of several noisy scores is biased upwards, so we search on *other seeds*, from 100 up, and then measure the winners again.",
"id": "cell-19"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nRATES, best = [0.0003, 0.001, 0.003, 0.01, 0.03], {}\nprint(\"rate\", *(f\"{rate:7}\" for rate in RATES))\nfor name, algorithm in ALGORITHMS.items():\n    makers = {rate: on_cartpole(algorithm, 100, learning_rate=rate) for rate in RATES}\n    search = minirl.compare(makers, STEPS, seeds=2)\n    means = {rate: finals(agents).mean() for rate, agents in search.runs.items()}\n    best[name] = max(means, key=means.get)\n    print(f\"{name:4}\", *(f\"{mean:7.0f}\" for mean in means.values()))",
"execution_count": null,
"outputs": [],
"id": "cell-20"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\nmakers = {\n    f\"{name} at {rate}\": on_cartpole(ALGORITHMS[name], learning_rate=rate)\n    for name, rate in best.items()\n}\ntuned = minirl.compare(makers, STEPS)\ntuned",
"execution_count": null,
"outputs": [],
"id": "cell-21"
},
{
"cell_type": "code",
"metadata": {},
"source": "#| slow\ndef clear(result, a, b):\n    x, y = (finals(list(result.runs.values())[i]) for i in (a, b))\n    return stats.ttest_ind(x, y, equal_var=False).pvalue < 0.05\n\n\nassert twenty.max() > 5 * twenty.min() and 0.65 < fooled < 0.85\nassert false_alarms < 0.06 and picked > 0.5\nassert clear(defaults, 0, 1) and clear(defaults, 0, 2) and clear(defaults, 1, 2)\nassert not clear(tuned, 0, 2) and not clear(tuned, 0, 1) and best[\"PG\"] == RATES[-1]\nbefore, after = finals(defaults.runs[\"PG\"]), finals(tuned.runs[\"PG at 0.03\"])\nassert 2.5 < after.mean() / before.mean() < 3.5\nassert finals(tuned.runs[\"PPO at 0.003\"]).mean() < finals(defaults.runs[\"PPO\"]).mean()",
"execution_count": null,
"outputs": [],
"id": "cell-22"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Tuning changes the conclusion. PG's return triples, and neither lead over it is clear any more. PG's best rate was the largest that we tried, so a wider search might help it further.\n\nPPO's winning rate does worse on these seeds than its default did. Two seeds were too few to tell such close scores apart, so the search picked a lucky one. But in the search\nPPO did well at every rate over a hundredfold range, while A2C did well at only two. This robustness is a good reason to try PPO first. All this is one task at one budget, and a general claim would need many tasks.\n\n`score=` ranks the runs by any function of the trained agent, such as `lambda agent: minirl.evaluate(agent, seed=0).mean`. `seeds=[100, 101, 102]` names the seeds, and `jobs=2` trains two runs at a time. If a run fails or is interrupted, the error says where the finished runs are.\n\nOn <span title=\"docs/guides/command-line.html\">the command line</span>, use `minirl train --seeds 5` and `minirl compare`.\n\n## Summary\n\n- Runs of one agent differ widely, so a claim needs several seeds and the interval of the difference.\n- An interval that includes zero is inconclusive. It does not show that there is no difference.\n- Fix the score, the budget and the seeds beforehand, tune every algorithm equally on other seeds, and report every run.\n\n## Exercises",
"id": "cell-23"
},
{
"cell_type": "code",
"metadata": {},
"source": "from minirl.testing.exercises import check, close",
"execution_count": null,
"outputs": [],
"id": "cell-24"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**1. How many seeds?** Two agents' scores both have the standard deviation `s`. With $n$ seeds each, the interval of their difference has a half-width of about $t \\, s \\sqrt{2 / n}$, where $t$ has $2n - 2$ degrees of freedom.\nWrite `seeds_needed(s, gap)`: the smallest $n$, from 2 up, for which that is less than `gap`.",
"id": "cell-25"
},
{
"cell_type": "code",
"metadata": {},
"source": "def seeds_needed(s, gap):\n    raise NotImplementedError  # your code here",
"execution_count": null,
"outputs": [],
"id": "cell-26"
},
{
"cell_type": "code",
"metadata": {
"jupyter": {
"source_hidden": true
}
},
"source": "# The check\n@check(seeds_needed)\ndef _(answer):\n    got = answer(50, 50)\n    assert (got, answer(1, 2)) != (8, 2), \"With few seeds, t is more than 1.96.\"\n    assert got not in (6, 7), \"Both sides vary, and t leaves 2.5% in each tail.\"\n    assert got != 11, \"t has 2n - 2 degrees of freedom.\"\n    assert got == 9, f\"A gap of one standard deviation needs 9 seeds, not {got}.\"\n    assert answer(50, 25) == 32, \"Half that gap needs 32 seeds.\"\n    assert answer(1, 4) == 3, \"t has 2n - 2 degrees of freedom.\"\n    assert answer(1, 100) == 2, \"Start from two seeds.\"",
"execution_count": null,
"outputs": [],
"id": "cell-27"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef seeds_needed(s, gap):\n    n = 2\n    while stats.t.ppf(0.975, 2 * n - 2) * s * (2 / n) ** 0.5 >= gap:\n        n += 1\n    return n\n```\n\nHalf the gap needs three to four times the seeds. Even then, a true difference of that size comes out clear only about half of the time, since the measured one is as often below it as above.\n\n</details>",
"id": "cell-28"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "**2. How often is it better?** One outlier can dominate a mean. Write `chance_better(x, y)`: the share of all pairs of one score from the array `x` and one from `y` in which the first is higher. A tie counts as half.\nThe arrays may differ in length.",
"id": "cell-29"
},
{
"cell_type": "code",
"metadata": {},
"source": "def chance_better(x, y):\n    raise NotImplementedError  # your code here",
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
"source": "# The check\n@check(chance_better)\ndef _(answer):\n    got = answer(np.array([10, 20, 500]), np.array([30, 15, 40]))\n    assert not close(got, 2 / 3), \"Compare every score with every other, not by seed.\"\n    assert close(got, 4 / 9), f\"x is higher in 4 of these 9 pairs, but you gave {got}.\"\n    got = answer(np.array([1, 5]), np.array([0, 2, 3, 4]))\n    assert close(got, 5 / 8), \"There are len(x) * len(y) pairs.\"\n    got = answer(np.array([500, 500]), np.array([500, 100, 500, 500]))\n    assert close(got, 5 / 8), \"A tie counts as half. Expected 2 wins and 6 ties in 8.\"",
"execution_count": null,
"outputs": [],
"id": "cell-31"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<details><summary>Solution</summary>\n\n```python\ndef chance_better(x, y):\n    gaps = x[:, None] - y\n    return np.mean((gaps > 0) + (gaps == 0) / 2)\n```\n\nThis is called the *probability of improvement*. For 10, 20 and 500 against 30, 15 and 40, the first mean is six times the second, and yet the first agent loses more often than it wins.\n\n</details>",
"id": "cell-32"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Read next\n\n- Henderson and others, [Deep Reinforcement Learning that Matters](https://arxiv.org/abs/1709.06560): how far seeds and codebases move published results.\n- [How Many Random Seeds?](https://deepai.org/publication/how-many-random-seeds-statistical-power-analysis-in-deep-reinforcement-learning-experiments): the first exercise in full, as a power analysis.\n- The field guide on <span title=\"docs/pitfalls/narrow-interval.html\">too few seeds for a bootstrap</span>, <span title=\"docs/pitfalls/seeding.html\">seeds that overlap</span> and <span title=\"docs/pitfalls/evaluation-bias.html\">biased evaluation</span>, which all make an interval misleading.\n\nNext: <span title=\"docs/experiments/02_what_matters.html\">what matters in PPO</span>.",
"id": "cell-33"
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

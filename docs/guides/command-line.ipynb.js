save({
"cells": [
{
"cell_type": "markdown",
"metadata": {},
"source": "# The command line\n\n> Train, resume, score, plot and export from a shell, and what the files in a run's folder hold.\n\nTo run this, `pip install \".[notebooks]\"` in a clone of minirl.",
"id": "cell-0"
},
{
"cell_type": "code",
"metadata": {},
"source": "import os\nimport shlex\nimport sys\nimport tempfile\nfrom contextlib import redirect_stderr\nfrom importlib.metadata import entry_points\nfrom pathlib import Path",
"execution_count": null,
"outputs": [],
"id": "cell-1"
},
{
"cell_type": "code",
"metadata": {},
"source": "scratch, home = tempfile.TemporaryDirectory(), os.getcwd()\nos.chdir(scratch.name)\nmain = entry_points(group=\"console_scripts\")[\"minirl\"].load()  # what the shell would call\n\n\ndef run(line, status=0):\n    with redirect_stderr(sys.stdout):\n        assert main(shlex.split(line)[1:]) == status",
"execution_count": null,
"outputs": [],
"id": "cell-2"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "Installing minirl gives you the `minirl` command; `python -m minirl` is the same. On this page,\n`run(\"...\")` runs a line as a shell would, and checks its exit status.",
"id": "cell-3"
},
{
"cell_type": "code",
"metadata": {},
"source": "run(\"minirl --help\")",
"execution_count": null,
"outputs": [],
"id": "cell-4"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Train, score, plot",
"id": "cell-5"
},
{
"cell_type": "code",
"metadata": {},
"source": "run(\"minirl train CartPole-v1 --seed 0 --total-timesteps 4e3 --out runs/first\")\nrun(\"minirl evaluate runs/first --episodes 5 --seed 0\")\nrun(\"minirl plot runs/first\")",
"execution_count": null,
"outputs": [],
"id": "cell-6"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "| Command | Its main flags |\n| --- | --- |\n| `train ENV` | `--algo ppo` (or `a2c`, `pg`, `a3c`), `--total-timesteps` (100,000 by default), `--out`, `--config`, `--resume`, `--overwrite`, `--seeds`, `--jobs`, `--stop-reward`, `--eval-every`, `--tensorboard`, and one for every <span title=\"docs/guides/settings.html\">setting</span> |\n| `evaluate FILE` | `--episodes`, `--seed`, `--no-deterministic`, `--env`, `--env-kwargs`, `--json` |\n| `play FILE` | `--out episode.gif`. Without it, a window opens; with no screen, a GIF is saved beside the file. |\n| `plot DIR...` | `--out`, `--key entropy`, `--diagnostics`. [Seeds](#Several-seeds) become one curve with an interval. |\n| `compare DIR...` | `--out curves.png`. Prints a table of final returns and their differences. |\n| `export FILE` | `--out policy.onnx` or `--out policy.pt2`: see <span title=\"docs/guides/save-resume-deploy.html#deploy-without-it\">deploying</span> |\n| `doctor ENV` | `--model`, `--config` and the settings. Exits with 1 if <span title=\"docs/guides/doctor.html\">the doctor</span> finds a fault. |\n| `doctor RUN` | None. Says <span title=\"docs/guides/failed-runs.html\">why a run failed</span>, from its folder, or from a log of Stable-Baselines3 or CleanRL. |\n| `probe -- COMMAND` | `--memory`, `--only`, `--steps`. <span title=\"docs/guides/probes.html\">Tests any training script</span>, unchanged. |\n\n`FILE` is a checkpoint or a run's folder. Without `--out`, a run goes to `runs/ENV-ALGO`, with the seed\nappended if you gave one.\n\n## Typing values\n\n| Kind | Ways to write it |\n| --- | --- |\n| A count | `--total-timesteps 100000`, `1e5` or `100_000` |\n| True | `--squash`, `--squash true`, `--squash=yes` |\n| False | `--no-normalize-obs`, `--normalize-obs false`, `--normalize-obs 0` |\n| None | `--max-grad-norm none` |\n| A list | `--net-arch 128 128`, `128,128` or `'[128, 128]'`; `'[]'` is empty |\n| A schedule | `--learning-rate 0:1e-3,1e5:0` or `'[(0, 1e-3), (1e5, 0)]'` |\n| Env arguments | `--env-kwargs map_name=8x8 is_slippery=false`, or JSON |\n\nA mistake gets one message and exit status 1, before anything is written. `--traceback` shows the error in full.",
"id": "cell-7"
},
{
"cell_type": "code",
"metadata": {},
"source": "run(\"minirl train CartPole-v1 --num-envs 8\", status=1)\nrun(\"minirl train CartPole-v1 --gamma 99\", status=1)\nrun(\"minirl train CartPole-v1 --out runs/first\", status=1)",
"execution_count": null,
"outputs": [],
"id": "cell-8"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Config files\n\n`--config` reads a TOML file whose keys are flags of `train`, spelled with `_` or `-`, and `env` for the env. Flags on the command line override it. TOML has no None, so write `\"none\"`. Paths are relative to the current folder. Put a Windows path in single\nquotes, as in `out = 'runs\\new'`: between double quotes `\\n` is a newline, which is refused. For a real line break, use triple quotes.\nThe file may be UTF-8, UTF-16 or Windows-1252.",
"id": "cell-9"
},
{
"cell_type": "code",
"metadata": {},
"source": "Path(\"job.toml\").write_text(\"\"\"\nenv = \"minirl/RepeatAfterMe-v0\"\nalgo = \"a2c\"\ntotal_timesteps = 1e3\nmemory = \"gru\"\nlearning_rate = [[0, 3e-3], [1e4, 0]]\nmax_grad_norm = \"none\"\n\n[env_kwargs]\ndelay = 2\n\"\"\")\nrun(\"minirl train --config job.toml --seed 1\")",
"execution_count": null,
"outputs": [],
"id": "cell-10"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## Stop and resume\n\n`train` saves before its first step, every 10 seconds (`--save-seconds`, or `--save-every` in steps)\nand at the end.\n\n| What happens | What is lost | Exit status |\n| --- | --- | --- |\n| Ctrl-C, SIGTERM or SIGHUP | Nothing: the current update finishes and is saved. After five seconds or a second signal, it is interrupted and the agent is saved immediately. | 130, 143 or 129 |\n| The env raises an error, or the loss is NaN | The current update | 1 |\n| SIGKILL, even in the middle of a save | What was learned since the last save | |\n\n`--total-timesteps` is the run's total, so a job that restarts does not overshoot. `--resume` starts\nthe run if the folder holds none, so a scheduler can use one line for the first start and every\nrestart. The run keeps its settings. A flag or config file given again overrides them, but cannot change the architecture.",
"id": "cell-11"
},
{
"cell_type": "code",
"metadata": {},
"source": "run(\"minirl train --out runs/first --resume --total-timesteps 6e3 --eval-every 2e3\")\nrun(\"minirl train --out runs/first --resume\")",
"execution_count": null,
"outputs": [],
"id": "cell-12"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "The return shown is the mean of the latest training episodes. It is unchanged here, because a resumed run starts\nfresh episodes, and the mean waits until each env has finished one.\n\nA run that began in Python resumes here too: save it as `DIR/agent.pt`, and give `--out DIR --resume`.\n\nAn earlier run is replaced only with `--overwrite`, which deletes just the files listed below, and only once the new run has made\nits first update. If it fails before that, on a full disk for example, the old run stays. Two runs\ncannot use one folder at once; that guard needs file locks, and is off on Windows.\n\n## Several seeds\n\n`--seeds 3` trains three seeds one after another, counting up from `--seed` or 0. The limit is 100. `--jobs 2` trains two at a time, with the same results. Each is an ordinary run in `OUT/seed-K`,\nand `evaluate`, `play` and `export` take one of those folders. Without `--out`, the folder's name ends in `-seeds`.\n`compare` prints what <span title=\"docs/reference/tools/comparing.html\">`minirl.compare`</span> does.",
"id": "cell-13"
},
{
"cell_type": "code",
"metadata": {},
"source": "for algo in \"pg\", \"ppo\":\n    run(f\"minirl train CartPole-v1 --algo {algo} --seeds 3 --total-timesteps 4e3 --out runs/{algo}\")",
"execution_count": null,
"outputs": [],
"id": "cell-14"
},
{
"cell_type": "code",
"metadata": {},
"source": "run(\"minirl compare runs/pg runs/ppo\")",
"execution_count": null,
"outputs": [],
"id": "cell-15"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "| With seeds | What happens |\n| --- | --- |\n| Ctrl-C or SIGTERM | The running seeds are saved, and no other starts. |\n| `--out DIR --resume` | Finishes every seed of the plan, those not yet begun included. One that has met `--stop-reward` is finished. A larger `--seeds` adds seeds with the same settings. |\n| `--out DIR/seed-K --resume` | Continues that seed alone. A larger `--total-timesteps` extends no other. |\n| `--seeds N --overwrite` | Replaces every seed in the folder, so that old and new ones never mix. |\n| `--out DIR` for a single run | Is refused, because it would hide the seeds. |\n\n`plot` and `compare` average only runs that one plan started, or that you give one label. Equal settings are not enough, because a checkpoint does not show what a run began with or what code it ran.\n\n| You name | One group is |\n| --- | --- |\n| A folder of seeds | Its finished runs. A seed that is unfinished, is outside the plan, or was later given another budget or other settings, is reported and shown separately. A missing or damaged checkpoint is reported. |\n| A single run | That run. |\n| `LABEL=DIR`, as in `minirl plot mine=a mine=b \"no memory=c\"` | All that have that label. Two with the same seed are refused. |\n\n## Your own code\n\n`module:Env-id` imports a module that registers the env. `--model`, `--encoder`, `--memory` and `--algo` each take a `module:Class`\n<span title=\"docs/guides/own-model.html\">of your own</span>. The current folder is searched first.",
"id": "cell-16"
},
{
"cell_type": "code",
"metadata": {},
"source": "Path(\"my_task.py\").write_text(\"\"\"\nimport gymnasium as gym\n\ngym.register(\"ShortPole-v0\", \"gymnasium.envs.classic_control:CartPoleEnv\", max_episode_steps=30)\n\"\"\")\nrun(\"minirl train my_task:ShortPole-v0 --seed 0 --total-timesteps 2e3 --out runs/mine\")",
"execution_count": null,
"outputs": [],
"id": "cell-17"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "<span title=\"docs/guides/save-resume-deploy.html#a-file-holds-no-code\">A checkpoint holds no code</span>, and no file in a run's folder can cause an import. So name your code again to resume, evaluate, play or export.\nThe stored `env_kwargs` still apply. An agent that was made under `minirl.using` is refused, unless `--library-code` says to run the library's code instead.",
"id": "cell-18"
},
{
"cell_type": "code",
"metadata": {},
"source": "run(\"minirl train my_task:ShortPole-v0 --out runs/mine --resume --total-timesteps 3e3\")\nrun(\"minirl evaluate runs/mine\", status=1)\nrun(\"minirl evaluate runs/mine --env my_task:ShortPole-v0 --seed 0\")",
"execution_count": null,
"outputs": [],
"id": "cell-19"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "With `--algo`, the fields that your class declares by `setting(...)` become flags of `train`, and keys of its config file.",
"id": "cell-20"
},
{
"cell_type": "code",
"metadata": {},
"source": "Path(\"my_algo.py\").write_text(\"\"\"\nfrom dataclasses import dataclass\nfrom minirl import PPO\nfrom minirl.parsing import number\nfrom minirl.settings import setting\n\n@dataclass(kw_only=True, eq=False, repr=False)\nclass Timid(PPO):\n    caution: float = setting(0.0, number(0), \"The weight of the KL in the loss.\")\n\n    def loss(self, batch, dist, values):\n        terms = super().loss(batch, dist, values)\n        kl = self.policy.distribution(batch.params).kl(dist).mean()\n        return terms | {\"loss\": terms[\"loss\"] + self.caution * kl}\n\"\"\")\nrun(\"minirl train CartPole-v1 --algo my_algo:Timid --caution 2 --seed 0 --total-timesteps 1e3\")\nrun(\"minirl evaluate runs/CartPole-v1-timid-0 --algo my_algo:Timid --seed 0\")",
"execution_count": null,
"outputs": [],
"id": "cell-21"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## A run's folder\n\n| File | Holds |\n| --- | --- |\n| `agent.pt` | The latest checkpoint. It alone is enough to resume. |\n| `history.csv` | One row for each update, with a column for each <span title=\"docs/guides/metrics.html\">metric</span>. UTF-8; NaN is an empty cell. |\n| `run.json` | The flags that are not the agent's settings, such as `total_timesteps`, for `--resume`. `reached` is the `--stop-reward` that ended the run, if one did. `changes` lists the settings that a resume changed, with the step. A folder of seeds has its own, which lists the `seeds`. |\n| `best.pt` | With `--eval-every`: the checkpoint with the highest evaluation score. |\n| `tensorboard/` | With `--tensorboard`: event files. |\n| `.lock` | Nothing. The running process holds a lock on it, which ends with the process. |\n| `.NAME.partial` | A write that was killed. The next write of that file removes it. |\n| `.NAME.old` | A file of the earlier run, if `--overwrite` was killed before its first update. Rename it to restore it. |\n\nUnder `torchrun`, only rank 0 writes.",
"id": "cell-22"
},
{
"cell_type": "code",
"metadata": {},
"source": "assert set(os.listdir(\"runs/first\")) == {\n    \"agent.pt\", \"history.csv\", \"run.json\", \"best.pt\", \".lock\", \"curve.png\"\n}  # fmt: skip\nprint(Path(\"runs/first/run.json\").read_text())",
"execution_count": null,
"outputs": [],
"id": "cell-23"
},
{
"cell_type": "markdown",
"metadata": {},
"source": "## The checkpoint format\n\nA checkpoint is a dict that `torch.load(path, weights_only=True)` reads, with every tensor on the CPU.\n\n| Key | Value |\n| --- | --- |\n| `format`, `version` | `\"minirl\"` and `2`. Every later release opens versions 1 and 2; a newer version is refused. |\n| `written_by` | The release of minirl that wrote it. |\n| `algorithm`, `subclass` | `\"PPO\"`, `\"A2C\"`, `\"PG\"` or `\"A3C\"` (None for a class that extends none of them), and the name of your own class or None. |\n| `settings` | Every setting that is plain data, by name. |\n| `needs` | The arguments that were code, such as `{\"model\": \"MyModel\"}`. The names serve only for messages. |\n| `env`, `env_maker` | The env's id, or the name of the class or function that made it. The other is None, and both are None for an env object. |\n| `env_kwargs` | The env's arguments, or None if they were not plain data. |\n| `env_values`, `env_lost` | What `agent.envs.set_attr` had set, with an array as `{\"numpy.array\": [...], \"dtype\": ...}`; and the names of the values that were not plain data. |\n| `env_changes`, `env_commands` | The methods that `agent.envs.call` had called, and those of them that returned nothing. What they changed is not stored. A loaded agent must be given the second kind again, and warns of the others. |\n| `using` | The names that `minirl.using` had swapped. `load` needs them swapped again, or `library_code=True`. |\n| `spaces` | The observation space and the action space, each as a dict with a `kind`. |\n| `state` | `policy` (weights and observation statistics), `parts` (a subclass's modules, parameters and optimisers), `trainable` (parameters that were frozen or unfrozen), `pretrained` (whether the weights were changed by hand before any update), `optimizer` (with its `kind`, the names and options of its `groups`, and whether they were made `by_hand`), `rate_scale`, `num_timesteps`, `return_moments`, `random`, and what the algorithm adds. |\n| `history` | `columns`, with a tensor for each metric; `episode_returns`, `episode_lengths` and `episode_timesteps`. |\n| `keys` | Every other key, at every depth. A file that lacks one is refused, so a script that removes a key on purpose removes this list too. |\n\nA version 1 file is converted to version 2 as it is read. It has no `env_commands`, `parts` or `pretrained`, and its optimiser's options are only in `param_groups`. It may lack `env_maker`, `env_values`, `env_lost`, `env_changes`, `using`, `keys`, `trainable`, `rate_scale`, the optimiser's `kind`, `groups` and `by_hand`, and the `numpy` and `python` parts of `random`. A setting that it lacks has its default, except that `critic_keys` is empty.",
"id": "cell-24"
},
{
"cell_type": "code",
"metadata": {},
"source": "import torch",
"execution_count": null,
"outputs": [],
"id": "cell-25"
},
{
"cell_type": "code",
"metadata": {},
"source": "checkpoint = torch.load(\"runs/first/agent.pt\", weights_only=True)\nprint(*checkpoint, \"\\nstate:\", *checkpoint[\"state\"])",
"execution_count": null,
"outputs": [],
"id": "cell-26"
},
{
"cell_type": "code",
"metadata": {},
"source": "os.chdir(home)\nscratch.cleanup()",
"execution_count": null,
"outputs": [],
"id": "cell-27"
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

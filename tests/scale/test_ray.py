"""Workers on a real Ray. It only ever starts in a network namespace with no route out.

One child process lives through the default story and returns what it saw; the tests judge that.
"""

import os
import re
import signal
import subprocess
import sys
import time
import warnings
from contextlib import suppress
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch

import minirl
from minirl import A3C, PPO
from minirl.scale._workers import WorkerWarning
from minirl.testing import in_process, run_offline
from minirl.testing._offline import NO_NAMESPACE, can_go_offline

pytestmark = pytest.mark.skipif(not can_go_offline(), reason=NO_NAMESPACE)


class Obliging(gym.Wrapper):
    """CartPole that says where it runs, and harms its process if it finds a file asking it to."""

    def __init__(self, folder):
        super().__init__(gym.make("CartPole-v1"))
        self.folder, self.steps = Path(folder), 0

    def step(self, action):
        self.steps += 1
        if self.steps == 1:
            (self.folder / f"pid-{os.getpid()}").write_text(os.readlink("/proc/self/ns/net"))
        if self.steps % 8 == 4:  # in mid-rollout
            with suppress(FileNotFoundError):
                order = (self.folder / "order").rename(self.folder / "taken").read_text()
                if order == "hang":
                    re.match("(a+)+$", "a" * 60 + "b")  # and never lets another thread run
                os.kill(os.getpid(), signal.Signals[order])
        return self.env.step(action)


def order(folder, harm):
    (folder / "draft").write_text(harm)
    (folder / "draft").rename(folder / "order")


def is_alive(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def neighbours():
    """The other processes in this network namespace."""
    found, ours = [], os.readlink("/proc/self/ns/net")
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.readlink(path / "ns/net") == ours and int(path.name) != os.getpid():
                found.append(int(path.name))
    return found


def survivors(pids):
    deadline = time.monotonic() + 60
    while (alive := list(filter(is_alive, pids))) and time.monotonic() < deadline:
        time.sleep(0.2)
    return alive


def learn(agent, steps, **kwargs):
    """Train, and return the warnings about workers."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        agent.learn(steps, progress_bar=False, **kwargs)
    return [str(w.message) for w in caught if w.category is WorkerWarning]


def surroundings():
    caught = re.search(r"SigCgt:\s*(\w+)", Path("/proc/self/status").read_text())
    in_c = caught and int(caught[1], 16) >> (signal.SIGTERM - 1) & 1
    return dict(os.environ), signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT), in_c


def with_the_users_ray(seen, folder):
    import ray

    class Local(Obliging):  # as in a notebook: no worker can import it
        pass

    def callback(agent):
        agent.history.record("score", minirl.evaluate(agent, "CartPole-v1", episodes=1).mean)
        agent.save(folder / "agent.pt")

    gym.register("Local-v0", Local, kwargs={"folder": str(folder)})
    settings = dict(workers=2, n_envs=3, n_steps=8, memory="gru", env_timeout=2, seed=0)
    ray.init(num_cpus=1, include_dashboard=False)
    with PPO("Local-v0", **settings) as agent:
        learn(agent, 48, callback=callback)
        seen["pids"] = {int(path.name[4:]) for path in folder.glob("pid-*")} - {os.getpid()}
        for harm in "SIGKILL", "hang":
            order(folder, harm)
            seen[harm] = learn(agent, 24)
    seen["timesteps"] = agent.history["timesteps"]
    seen["users_ray_runs"] = ray.is_initialized()
    ray.shutdown()
    twin = in_process(PPO("CartPole-v1", **settings))
    learn(twin, 48)
    seen["weights"] = [x.policy.state_dict() for x in (minirl.load(folder / "agent.pt"), twin)]


def with_a_local_ray(seen):
    import ray

    agent, other = (
        PPO("CartPole-v1", workers=1),
        A3C("CartPole-v1", workers=1, memory="gru", seed=0),
    )
    seen["built_without_ray"] = not ray.is_initialized()
    signal.signal(signal.SIGTERM, lambda *_: None)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    before = surroundings()
    agent.source = agent.open_source()  # which starts Ray, and as yet no worker
    learn(other, 1)
    seen["guest"] = [surroundings() == before]
    agent.close()
    seen["shared"] = ray.is_initialized(), learn(other, 1), other.history["staleness"][:]
    processes = neighbours()
    wait = other.source.pool.wait
    other.source.pool.wait = lambda: (signal.raise_signal(signal.SIGINT), wait())
    with pytest.raises(KeyboardInterrupt):
        learn(other, 1)
    seen["stopped"] = ray.is_initialized(), len(processes) > 2, survivors(processes)
    seen["guest"].append(surroundings() == before)
    learn(other, 1)
    seen["updates_after_reopening"] = len(other.history["timesteps"])
    return other


def story(folder):
    os.environ["RAY_worker_niceness"] = "0"  # or they starve while other tests run
    seen = {}
    with_the_users_ray(seen, folder)
    story.left_open = with_a_local_ray(seen)
    return seen | {"at_exit": neighbours()}


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    return run_offline(story, tmp_path_factory.mktemp("ray"))


def test_real_workers_repeat_a_run_in_one_process_whatever_callbacks_do(seen):
    assert len(seen["pids"]) == 2
    torch.testing.assert_close(*seen["weights"], rtol=0, atol=0)


@pytest.mark.parametrize("harm", ["SIGKILL", "hang"])
def test_a_lost_worker_is_replaced_with_a_warning(seen, harm):
    (warning,) = seen[harm]
    assert "partial rollout is dropped" in warning and "env_timeout=2 s" in warning
    assert seen["timesteps"] == [24, 48, 72, 96]


def test_ray_starts_only_to_learn_and_leaves_signals_and_environment_alone(seen):
    assert seen["built_without_ray"] and seen["guest"] == [True, True]


def test_a_users_ray_is_never_stopped(seen):
    assert seen["users_ray_runs"]


def test_agents_share_the_local_ray(seen):
    assert seen["shared"] == (True, [], [0, 0])


def test_ctrl_c_in_the_last_agent_stops_ray_and_learn_starts_it_again(seen):
    assert seen["stopped"] == (False, True, [])
    assert seen["updates_after_reopening"] == 3


def test_no_process_outlives_a_program_that_never_closed_its_agent(seen):
    assert len(seen["at_exit"]) > 2 and not survivors(seen["at_exit"])


def under_fire(folder):
    agent = PPO(
        Obliging, env_kwargs={"folder": folder}, workers=2, n_envs=3, n_steps=8, env_timeout=1
    )
    warned = learn(agent, 24)
    for k, harm in enumerate(["SIGKILL"] * 10 + ["SIGSTOP"]):
        if k % 2:  # from outside, between rollouts
            pids = (int(path.name[4:]) for path in folder.glob("pid-*"))
            os.kill(next(filter(is_alive, pids)), signal.SIGKILL)
        else:
            order(folder, harm)
        warned += learn(agent, 24)
    processes = neighbours()
    agent.close()
    steps = {int(state["step"]) for state in agent.optim.state.values()}
    counted = agent.policy.normalizer.parts[0].moments.n
    return len(warned), agent.history, steps, counted, survivors(processes)


@pytest.mark.slow
def test_ten_kills_and_a_freeze_lose_no_learner_state_and_leave_no_process(tmp_path):
    warnings_given, history, optimizer_steps, counted, left = run_offline(under_fire, tmp_path)
    assert warnings_given == 11 and not left
    assert history["timesteps"] == list(range(24, 24 * 13, 24)) and counted == 24 * 12
    assert optimizer_steps == {sum(history["minibatches"])}


def with_a_network_card(folder):
    del os.environ[
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"
    ]  # as for a user, but still with no route out
    card = "ip link add name near type veth peer name far && ip link set near up"
    card += " && ip addr add 192.0.2.1/24 dev near"
    subprocess.run(card, shell=True, check=True)
    os.dup2(1, 2)
    order(folder, "hang")
    with PPO(Obliging, env_kwargs={"folder": folder}, workers=1, n_envs=1, env_timeout=1) as agent:
        learn(agent, 1)
        sockets = subprocess.check_output(["ss", "-Hltnp"], text=True)
    return [line.split()[3:] for line in sockets.splitlines()]


@pytest.mark.slow
def test_a_local_ray_stays_on_loopback_and_a_hung_env_is_located(tmp_path, capsys):
    sockets = run_offline(with_a_network_card, tmp_path)
    assert re.search(r'test_ray.py", line \d+ in step', capsys.readouterr().out)
    assert sockets and not [row for row in sockets if "127.0.0.1" not in row[0]]


def train(cls, env, steps, target, settings):
    with cls(env, workers=2, seed=0, **settings) as agent:
        agent.learn(steps, progress_bar=False, stop_reward=target)
        return agent.history, minirl.evaluate(agent, seed=0).mean


@pytest.mark.slow
def test_ppo_with_workers_solves_cartpole():
    history, score = run_offline(train, PPO, "CartPole-v1", 150_000, 475, {})
    assert history["episode_return"][-1] >= 475 and score >= 475


@pytest.mark.slow
def test_recurrent_a3c_learns_to_repeat_after_me():
    settings = {"env_kwargs": {"delay": 2}, "memory": "lstm", "gamma": 0.9}
    history, score = run_offline(train, A3C, "minirl/RepeatAfterMe-v0", 300_000, 90, settings)
    assert history["episode_return"][-1] >= 90 and score >= 90
    assert history["timesteps"][-1] <= 300_000 and 0 < np.mean(history["staleness"]) <= 1


def across_two_hosts(folder):

    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "1"  # read on import
    import ray

    host = subprocess.Popen(["unshare", "--net", "sh", "-c", "echo; exec cat"], stdin=-1, stdout=-1)
    host.stdout.readline()
    there, nodes = f"nsenter --target {host.pid} --net", []
    start = f"{Path(sys.executable).with_name('ray')} start --block --num-cpus 1"
    try:
        for command in (
            f"ip link add name near type veth peer name far netns {host.pid}",
            "ip addr add 192.0.2.1/24 dev near",
            "ip link set near up",
            f"{there} ip addr add 192.0.2.2/24 dev far",
            f"{there} ip link set far up",
            f"{there} ip link set lo up",
        ):
            subprocess.run(command.split(), check=True)
        head = ray.init(num_cpus=1, include_dashboard=False, _node_ip_address="192.0.2.1")
        join = f"--address {head.address_info['gcs_address']} --node-ip-address 192.0.2.2"
        nodes.append(subprocess.Popen(f"{there} {start} {join} --disable-usage-stats".split()))
        while len(ray.nodes()) < 2:
            assert nodes[0].poll() is None
            time.sleep(0.5)
        with PPO(Obliging, env_kwargs={"folder": folder}, workers=2, memory="gru") as agent:
            learn(agent, 1024)
            hosts = {path.read_text() for path in folder.glob("pid-*")}
            nodes[0].terminate()  # the second host goes away, and its worker moves to the first
            nodes[0].wait()
            return hosts, learn(agent, 1024), agent.num_timesteps
    finally:
        for process in *nodes, host:
            process.terminate()
            process.wait()
        ray.shutdown()


@pytest.mark.slow
def test_a_run_spans_two_hosts_and_survives_the_loss_of_one(tmp_path):
    hosts, warned, steps = run_offline(across_two_hosts, tmp_path)
    assert len(hosts) == 2 and warned and steps == 2048

"""One process with simulated devices for a whole session, as a real GPU's tests share one too."""

import faulthandler
import os
import pickle
import subprocess
import sys
from contextlib import contextmanager

from minirl.scale._wire import pack, portable
from minirl.testing._sim import enable


def serve():
    """Answer each call that comes on standard input, until that is closed."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a test prints is no reply
    enable()
    while sys.stdin.buffer.peek():
        message = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(600, exit=True)
        try:
            fn, args = pickle.loads(message)
            reply = pack((fn(*args), None))
        except Exception as error:
            reply = pack((None, portable(error, "On the simulated device")))
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(reply, replies)
        replies.flush()


@contextmanager
def simulated(device):
    """Gives `call(fn, *args)`, which returns `fn(device, *args)` from that process."""

    def call(fn, *args):
        pickle.dump(pack((fn, (device, *args))), child.stdin)
        child.stdin.flush()
        value, error = pickle.loads(pickle.load(child.stdout))
        if error is not None:
            raise error
        return value

    command = [sys.executable, "-c", "from tests.simserver import serve; serve()"]
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env) as child:
        try:
            yield call
        finally:
            child.kill()

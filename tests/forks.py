"""Real processes that start at once, because they are forked with their imports already done."""

import multiprocessing
import os


class Fork:
    """Runs `target(*args)` with this process's environment. POSIX only."""

    def __init__(self, target, *args, **environment):
        forks = multiprocessing.get_context("forkserver")
        forks.set_forkserver_preload(["tests.preload"])
        self._ours, self._theirs = multiprocessing.Pipe()
        given = (target, args, dict(os.environ) | environment, self._theirs)
        self.process = forks.Process(target=_child, args=given)

    def start(self):
        self.process.start()
        self._theirs.close()
        return self

    def finish(self):
        """Wait for the end, and return the exit code with all that was printed."""
        with self._ours as pipe:
            output = b"".join(iter(lambda: os.read(pipe.fileno(), 1 << 16), b"")).decode()
        self.process.join()
        return self.process.exitcode, output


def crashed(output):
    return "Traceback" in output or "unexpected error" in output


def _child(target, args, environment, output):
    os.environ.update(environment)
    os.dup2(output.fileno(), 2)
    os.dup2(2, 1)
    target(*args)

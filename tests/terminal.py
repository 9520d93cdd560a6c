"""A program in a real pseudo-terminal, and the screen that it paints. POSIX only."""

import os
import pty
import select
import signal
import subprocess
import termios
import time
from contextlib import suppress
from pathlib import Path

import pyte


class Terminal:
    def __init__(self, command, size=(120, 40), **popen):
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.master, slave = pty.openpty()
        termios.tcsetwinsize(slave, size[::-1])
        env = popen.pop("env", os.environ) | {"TERM": "xterm-256color"}
        env |= {"COLUMNS": str(size[0]), "LINES": str(size[1])}
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), slave)
        self.started = time.perf_counter()
        self.process = subprocess.Popen(command, env=env, start_new_session=True, **ends, **popen)
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.master)

    def hang_up(self, *, with_signal=True):
        """Close the terminal's window: its end goes away, and the shell passes SIGHUP on."""
        with Path(os.devnull).open() as nothing:
            os.dup2(nothing.fileno(), self.master)
        if with_signal:
            self.process.send_signal(signal.SIGHUP)

    @property
    def restored(self):
        """Whether the terminal is fit for a shell again: it echoes, and reports no mouse."""
        mouse = {1000 << 5, 1003 << 5}  # This is how pyte keeps private modes.
        echoes = termios.tcgetattr(self.master)[3] & termios.ECHO
        return bool(echoes) and not mouse & self.screen.mode

    def wait_for_exit(self, timeout=30):
        """Returns the exit code, or None if the program is still running by then."""
        self.idle(timeout)
        self.read(0)
        return self.process.poll()

    @property
    def text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)) for row in rows)

    def type(self, keys):
        """Returns the clock reading just before the keys were written."""
        now = time.perf_counter()
        os.write(self.master, keys.encode())
        return now

    def read(self, timeout, parse=True):
        """Take in what the program writes next. Returns when that arrived, or None."""
        data = b""
        with suppress(OSError):  # Linux reports a closed terminal as an error.
            while select.select([self.master], [], [], 0 if data else timeout)[0]:
                if not (more := os.read(self.master, 1 << 16)):
                    break
                data += more
        arrived = time.perf_counter()
        if parse:  # Parsing is slow, and would take a core from a timed program.
            self.stream.feed(data)
        return arrived if data else None

    def wait_for(self, *texts, timeout=60):
        """Returns when the bytes arrived that put all the texts on screen."""
        arrived, deadline = time.perf_counter(), time.monotonic() + timeout
        while not all(text in self.text for text in texts):
            alive = self.process.poll() is None
            arrived = self.read(0.2)
            assert (arrived or alive) and time.monotonic() < deadline, f"no {texts}:\n{self.text}"
        return arrived

    def idle(self, seconds, parse=True):
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and self.process.poll() is None:
            self.read(left, parse)

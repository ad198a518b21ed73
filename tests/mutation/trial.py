"""Judging many runs of one port quickly: all the requests go in at once."""

import signal
import subprocess
import threading

from tests.runtimes import ROOT
from tinyml.host.conformance import read_suite
from tinyml.host.conformance.judge import fault
from tinyml.host.conformance.runner import epsilon_for
from tinyml.host.conformance.wire import Nonsense, reply_in, request_for

PATIENCE = 20  # seconds, after which a mutant has hung


class Trial:
    """The cases of the profiles that the unchanged port claims, and its replies to them."""

    def __init__(self, words, folder, env=None, only=None):
        self.claims = dict(reply_in(subprocess.check_output(words, input=b"hello\n", env=env)))
        profiles = only or self.claims
        every = read_suite(ROOT / "tests/conformance")
        self.cases = [case for case in every if case["profile"] in profiles]
        self.requests = folder / "requests"
        lines = [request_for(case["op"], case["args"]) + "\n" for case in self.cases]
        self.requests.write_text("".join(lines))
        self.replies = [b""] * len(self.cases)
        assert not (failure := self.failure(words, env)), f"the unchanged port fails {failure}"
        with self._start(words, env) as port:
            self.replies = port.stdout.readlines()

    def failure(self, words, env=None):
        """The first case that this port fails, or None if it passes."""
        with self._start(words, env) as port:
            alarm = threading.Timer(PATIENCE, port.kill)
            alarm.start()
            try:
                return self._first_failure(port)
            finally:
                alarm.cancel()
                port.kill()

    def _first_failure(self, port):
        for case, known_good in zip(self.cases, self.replies):
            reply = port.stdout.readline()
            if not reply:
                return "by hanging" if port.wait() == -signal.SIGKILL else "by crashing"
            if reply != known_good and self._is_wrong(case, reply):
                return case["id"]
        return "by crashing" if port.stdout.readline() or port.wait() else None

    def _start(self, words, env):
        with self.requests.open() as requests:
            pipes = {"stdin": requests, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            return subprocess.Popen(words, env=env, **pipes)

    def _is_wrong(self, case, reply):
        epsilon = epsilon_for(case["profile"], self.claims[case["profile"]])
        try:
            return fault(reply_in(reply), case["expect"], epsilon)
        except Nonsense:
            return True

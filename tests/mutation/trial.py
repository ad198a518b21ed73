"""Judging many runs of one port quickly: all the requests go in at once.

Only a wrong reply is a catch, since only that shows a case telling right from wrong. A port that
dies, whether of a NameError, a bad index or a sanitizer's abort, is no catch, and nor is one that
hangs. Neither has passed, so neither shows a hole in the suite: they are counted apart.
"""

import signal
import subprocess
import threading
from enum import Enum

from tests.runtimes import ROOT
from tinyml.host.conformance import read_suite
from tinyml.host.conformance.judge import fault
from tinyml.host.conformance.runner import epsilon_for
from tinyml.host.conformance.wire import Nonsense, reply_in, request_for

PATIENCE = 20  # seconds, after which a mutant has hung


class Outcome(Enum):
    """What became of a mutant, in the words of the summary."""

    CAUGHT = "are caught by a wrong reply"
    UNBUILT = "do not compile"
    CRASHED = "crash"
    UNSAFE = "are stopped only by a sanitizer"
    HUNG = "hang"
    PASSED = "pass"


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
        assert self.outcome(words, env) is Outcome.PASSED, "the unchanged port fails the suite"
        with self._start(words, env) as port:
            self.replies = port.stdout.readlines()

    def outcome(self, words, env=None):
        """It is decided by the first case that this port does not pass."""
        with self._start(words, env) as port:
            alarm = threading.Timer(PATIENCE, port.kill)
            alarm.start()
            try:
                return self._judged(port)
            finally:
                alarm.cancel()
                port.kill()

    def _judged(self, port):
        for case, known_good in zip(self.cases, self.replies):
            reply = port.stdout.readline()
            if not reply.endswith(b"\n"):  # a port may die in the middle of a line
                return Outcome.HUNG if port.wait() == -signal.SIGKILL else Outcome.CRASHED
            if reply != known_good and self._is_wrong(case, reply):
                return Outcome.CAUGHT
        return Outcome.CRASHED if port.stdout.readline() or port.wait() else Outcome.PASSED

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

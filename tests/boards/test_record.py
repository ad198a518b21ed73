"""`tinyml record`, from a board that only prints. The tutorial's test has it run a sensor.py."""

import io
import os
import pty
import random
import sys
import threading
import time
import tty
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from tinyml.host.board.takes import sample_in, take_of
from tinyml.host.cli import main


@contextmanager
def counting_board(unplugged=lambda: False):
    """The port of a board that prints the lines "0, 0", "1, -1" and so on."""
    own_end, terminal = pty.openpty()
    tty.setraw(terminal)
    is_over = threading.Event()

    def count_aloud():
        for i in count():
            if is_over.wait(0.002) or unplugged():
                return os.close(own_end)
            os.write(own_end, b"%d, %d\r\n" % (i, -i))

    thread = threading.Thread(target=count_aloud)
    thread.start()
    try:
        yield os.ttyname(terminal)
    finally:
        is_over.set()
        thread.join()
        os.close(terminal)


class SlowUser:
    def readline(self):
        time.sleep(0.3)
        return "\n"


def counts_in(path):
    rows = [list(map(int, line.split(","))) for line in Path(path).read_text().split()]
    assert rows == [[i, -i] for i in range(rows[0][0], rows[-1][0] + 1)]
    return [i for i, _ in rows]


def test_takes_are_added_and_hold_nothing_from_between_them(tinyml, monkeypatch):
    Path("up").mkdir()
    Path("up/take-7.csv").write_text("mine")
    monkeypatch.setattr(sys, "stdin", SlowUser())
    with counting_board() as port:
        printed = tinyml("record", "up", "--port", port, "--takes", 2, "--seconds", 0.5)
    assert "Take 2 of 2" in printed and Path("up/take-7.csv").read_text() == "mine"
    assert counts_in("up/take-9.csv")[0] > counts_in("up/take-8.csv")[-1] + 1


def test_unplugging_keeps_the_whole_takes(tinyml, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n" * 10))
    with counting_board(unplugged=Path("up/take-1.csv").exists) as port:
        assert main(["record", "up", "--port", port, "--seconds", "0.5"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "was unplugged" in line
    assert os.listdir("up") == ["take-1.csv"] and counts_in("up/take-1.csv")


@pytest.mark.parametrize(
    "line", ["1,-2.5,3e2", "1 -2.5 3e2\r\n", "(1, -2.5, 3e2)", "1\t-2.5;3e2", "x:1,y: -2.5,z1=3e2"]
)
def test_the_usual_ways_to_print_a_sample(line):
    assert sample_in(line) == ["1", "-2.5", "3e2"]


def test_what_is_no_sample_is_left_out():
    lines = ["x,y", "1,2", "3", "battery 80 low", "", "4,5", "=1+1,2", "1,,2"]
    take = take_of(list(enumerate(lines)))
    assert take.samples == [["1", "2"], ["4", "5"]] and len(take.skipped) == 5
    with pytest.raises(ValueError, match="lines such as 'hello'"):
        take_of([(0, "hello")])


@pytest.mark.parametrize("rate, n_lost", [(50, 0), (50, 3), (50, 40), (1000, 0), (1000, 60)])
def test_lost_samples_make_a_gap_and_late_ones_do_not(rate, n_lost):
    """Lines reach the computer every 16 ms, and once not for 150 ms."""
    generator = random.Random(rate + n_lost)
    for _ in range(10):
        first, stall = generator.randrange(rate, 2 * rate), generator.uniform(0.1, 0.5)
        taken = [i / rate for i in range(3 * rate) if not first <= i < first + n_lost]
        held = [stall + 0.15 if stall < t < stall + 0.15 else t for t in taken]
        take = take_of([(t - t % 0.016, "1") for t in held])
        assert 1 / take.period() == pytest.approx(rate, rel=0.02)
        assert take.gaps() == pytest.approx([n_lost / rate] if n_lost else [], abs=0.03)

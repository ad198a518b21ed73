"""A take: the samples that a board printed, and what their times say of the rate and of gaps."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median_low

from tinyml.host.files import write_file

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
NAME = re.compile(r"[A-Za-z_]\w*\s*[:=]")  # as in "x:12", which Arduino's plotter reads
SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")
AROUND = " \t\r\n()[],;"
MIN_SAMPLES = 2
JITTER = 0.15  # a run that is further than this share from the usual length has a gap or a stall
GAP_PERIODS = 0.75  # how late a sample must be to make a gap,
GAP_SECONDS = 0.017  # and a USB adapter may hold any back for nearly this long


def sample_in(line: str) -> list[str]:
    """The numbers of a line, as they were printed; or none if it is anything else."""
    cells = SEPARATOR.split(NAME.sub(" ", line).strip(AROUND))
    return cells if all(map(NUMBER.fullmatch, cells)) else []


@dataclass(frozen=True)
class Take:
    """Samples, the time of each in seconds, and the lines among them that were no samples."""

    samples: list[list[str]]
    times: list[float]
    skipped: list[str]

    def period(self) -> float:
        """The usual seconds between samples. Lines come in bursts, so runs are timed."""
        run = max(1, len(self.times) // 10)
        lengths = [end - start for start, end in zip(self.times, self.times[run:])]
        usual = median_low(lengths)
        return fmean(each for each in lengths if abs(each - usual) <= JITTER * usual) / run

    def gaps(self) -> list[float]:
        """The seconds that are missing, wherever the samples fell behind and did not catch up."""
        period, taken = self.period(), list(self.times)
        for i in reversed(range(len(taken) - 1)):  # each was taken a period before the next came
            taken[i] = min(taken[i], taken[i + 1] - period)
        delays = [after - before - period for before, after in pairwise(taken)]
        return [delay for delay in delays if delay > max(GAP_PERIODS * period, GAP_SECONDS)]

    def save(self, folder: Path) -> Path:
        """Write it under the next number that the folder does not have."""
        folder.mkdir(parents=True, exist_ok=True)
        numbers = [path.stem.removeprefix("take-") for path in folder.glob("take-*")]
        path = folder / f"take-{max([0, *map(int, filter(str.isdecimal, numbers))]) + 1}.csv"
        write_file(str(path), "".join(",".join(cells) + "\n" for cells in self.samples).encode())
        return path


def take_of(lines: list[tuple[float, str]]) -> Take:
    """From lines and their times. The samples are those with the usual count of numbers."""
    parsed = [(time, line, sample_in(line)) for time, line in lines if line.strip()]
    widths = Counter(len(cells) for _, _, cells in parsed if cells)
    width, count = widths.most_common(1)[0] if widths else (0, 0)
    if count < MIN_SAMPLES:
        seen = f"lines such as {parsed[-1][1].strip()[:60]!r}" if parsed else "nothing"
        raise ValueError(
            f"the board printed {seen}, and a take needs lines of numbers such as 12,-40,4101; "
            "reset the board so that its program runs, or name a --sensor"
        )
    return Take(
        samples=[cells for _, _, cells in parsed if len(cells) == width],
        times=[time for time, _, cells in parsed if len(cells) == width],
        skipped=[line.strip() for _, line, cells in parsed if len(cells) != width],
    )

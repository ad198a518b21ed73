"""`ColumnChoices`: what the user told a command that learns about the data."""

from collections.abc import Sequence
from dataclasses import dataclass

from tinyml.host.data.pictures.design import PictureChoices
from tinyml.host.data.recordings.samples import WindowShape

NO_CHOICES = PictureChoices()


@dataclass(frozen=True)
class ColumnChoices:
    """Each field is the command's option of that name."""

    target: str | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    categorical: Sequence[str] = ()
    group: str | None = None
    series: str | None = None
    window: int | None = None
    step: int | None = None
    events: bool = False
    features: tuple[str, ...] | None = None
    magnitude: str | None = None
    rate: float | None = None
    normal: Sequence[str] = ()
    pictures: PictureChoices = NO_CHOICES

    def check(self) -> None:
        """Raise ValueError for options that do not go together."""
        if self.events and (self.window or self.step):
            raise ValueError("an event is taken whole, so --events takes no --window or --step")
        if self.step and not self.window:
            raise ValueError("--step needs --window")
        for name in () if self.are_samples() else ("series", "features", "magnitude", "rate"):
            if getattr(self, name):
                raise ValueError(f"--{name} needs --window or --events")

    def are_samples(self) -> bool:
        """Whether the rows are a sensor's samples, and not examples."""
        return bool(self.window or self.events)

    def expects_pictures(self) -> bool:
        """Whether an option was given that only pictures have."""
        return self.pictures != NO_CHOICES

    def shape(self) -> WindowShape | None:
        """None for events, or for plain rows."""
        return WindowShape(self.window, self.step or self.window // 2) if self.window else None

    def columns(self) -> list[str]:
        """Every column that is named."""
        named = [self.target, self.group, self.series, *self.ignore, *self.keep, *self.categorical]
        return [name for name in named if name]

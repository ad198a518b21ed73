"""The sets of features that a window or an event can be given."""

from typing import NamedTuple

from tinyml.models.features.spectrum import SOUND_RATE

MAGNITUDES = ("add", "only")

STATS, SPECTRUM = ("stats",), ("spectrum",)
FOR_GESTURES, FOR_VIBRATION = ("stats", "kernels"), ("stats", "spectrum")
RIVALS = (STATS, FOR_VIBRATION, ("stats", "shape"), SPECTRUM, FOR_GESTURES)  # cheap first
RIVALS_FOR_SOUND = (SPECTRUM, FOR_VIBRATION)


class FeatureSet(NamedTuple):
    """The values of --features and --magnitude."""

    names: tuple[str, ...]
    magnitude: str | None = None

    def options(self) -> str:
        """As they are typed."""
        magnitude = f" --magnitude {self.magnitude}" if self.magnitude else ""
        return f"--features {','.join(self.names)}{magnitude}"


def is_sound(rate: float | None) -> bool:
    """Whether so many samples a second mean that they are."""
    return rate is not None and rate >= SOUND_RATE


def rivals_of(
    usual: FeatureSet, names_are_fixed: bool, n_channels: int, rate: float | None
) -> list[FeatureSet]:
    """What else `tune` may try. A magnitude that the user chose stays, as do names."""
    others = () if names_are_fixed else RIVALS_FOR_SOUND if is_sound(rate) else RIVALS
    rivals = [FeatureSet(names, usual.magnitude) for names in others if names != usual.names]
    if n_channels > 1 and not (usual.magnitude or is_sound(rate)):
        rivals[1:1] = [FeatureSet(usual.names, magnitude) for magnitude in MAGNITUDES]
    return rivals

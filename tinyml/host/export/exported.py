"""What every exporter returns."""

from dataclasses import dataclass, field


@dataclass
class Exported:
    """A file's content, and what the user should know about it."""

    content: bytes
    sizes: str  # a sentence on the flash and the RAM that it takes
    advice: str  # a sentence on how to call it
    notes: list[str] = field(default_factory=list)

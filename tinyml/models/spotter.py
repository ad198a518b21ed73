"""From a listener's windows to its words. With an 8-bit model it allocates only to report one.

A word's score is its class's output less the background's, added up over the latest `n_averaged`
windows. When the best score passes the threshold it is followed up to its peak, and the word that
is best there is reported. The next must wait for a pause under the threshold.
"""

from math import floor

from tinyml.core.buffers import SMALL_INT_MAX, rounded
from tinyml.models.stage import finite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Label
    from tinyml.models.listening import Listening
    from tinyml.models.stage import Model

NOTHING = -1  # in place of a class's number


class Spotter:
    def __init__(self, stream: "Listening", model: "Model", classes: "list[Label]") -> None:
        self.stream = stream
        self.model = model
        self.classes = classes
        self.n_classes = len(classes)
        self.limit: float = rounded(stream.n_averaged * rounded(stream.threshold / model.unit))
        if model.integer:
            self.limit = floor(max(-SMALL_INT_MAX, min(self.limit, SMALL_INT_MAX)))
        self.margins: list[float] = [0] * (stream.n_averaged * self.n_classes)  # the newest first
        self.reset()

    def reset(self) -> None:
        self.stream.reset()
        self.n_judged = 0  # which stops at n_averaged
        self.rest = self.stream.pause  # the windows since one was over the threshold
        self.rising = NOTHING  # the word whose peak is awaited
        self.best = NOTHING  # the best word in the latest window, which has the score `top`
        self.top: float = 0

    def hear(self, sample: object) -> "Label":
        """The word that this sample settles, or None."""
        flat = self.stream.checked(sample)
        if len(flat) != 1:
            raise ValueError("a sample of sound is one number, not %d: use push_block" % len(flat))
        self.stream.fill(flat, 0)
        return self._word()

    def hear_block(self, samples: object) -> "tuple[Label, ...]":
        stream = self.stream
        flat, at = stream.checked(samples), 0
        words: tuple[Label, ...] = ()
        while at < len(flat):
            at += stream.fill(flat, at)
            word = self._word()
            if word is not None:
                words += (word,)
        return words

    def _word(self) -> "Label":
        stream = self.stream
        if stream.samples.length < stream.due or not stream.advance():
            return None
        stream.latest, before = stream.row, self.top
        self._judge()
        if self.best == NOTHING:
            return None
        word = self.rising
        if word != NOTHING:
            self.rising = self.best if self.top > before else NOTHING
            return self.classes[word] if self.rising == NOTHING else None
        if self.top > self.limit and self.rest >= stream.pause:
            self.rising = self.best
        self.rest = 0 if self.top > self.limit else min(self.rest + 1, stream.pause)
        return None

    def _judge(self) -> None:
        """Run the model on the stream's window; and once enough are judged, find the best word."""
        margins, k = self.margins, self.n_classes
        for at in range(len(margins) - 1, k - 1, -1):
            margins[at] = margins[at - k]
        self._put_margins()
        self.n_judged = min(self.n_judged + 1, self.stream.n_averaged)
        if self.n_judged == self.stream.n_averaged:
            self._find_best()

    def _put_margins(self) -> None:
        """Of two classes, the first has the output 0."""
        model, margins = self.model, self.margins
        shared, first = model.apply(self.stream.row), self.n_classes - model.n_outputs
        margins[0] = 0
        for m in range(model.n_outputs):
            margins[first + m] = finite(model.output(shared, m))
        of_background = margins[self.stream.background]
        for c in range(self.n_classes):
            margins[c] -= of_background

    def _find_best(self) -> None:
        self.best = NOTHING
        for c in range(self.n_classes):
            score: float = 0
            for window in range(self.stream.n_averaged):
                score += self.margins[window * self.n_classes + c]
            if c != self.stream.background and (self.best == NOTHING or score > self.top):
                self.best, self.top = c, score

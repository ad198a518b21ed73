"""What the estimators that make a linear model share."""

from tinyml._estimators.gradient import GradientClassifier
from tinyml.models.linear import LinearModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Layout


class LinearClassifier(GradientClassifier):
    _DERIVED = "coef_ intercept_"
    n_iter_: int

    def _derive(self, name: str) -> "Data":
        return self._fitted._model.listed(name)

    def _arrays(self, d: int, m: int) -> "Layout":
        return [("f", m * (d + 1))]

    def _model(self, d: int, m: int, arrays: "list[Buffer]") -> LinearModel:
        return LinearModel([d, m], arrays)

    def _rule_buffers(self, d: int, m: int) -> "Layout":
        return []

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml.core.storage import index_type

        return self._arrays(d, self._outputs(k)) + [(index_type(n), n)]

    def _train(self, job: "Data") -> "Data":
        """Passes of the online rule."""
        from tinyml.core.generator import Generator
        from tinyml.ops.vectors import scratch

        me: Data = self
        d, m = job.shape[1], self._outputs(job.shape[2])
        rule = me._rule(LinearModel([d, m], [scratch("f", m * (d + 1))]))
        rule.resize(m)
        self.n_iter_ = rule.train(job, Generator(self.random_state), self)
        job.seen = rule.steps
        return self._stages(LinearModel([d, m], [job.settled(rule.weights)]), job.classes)

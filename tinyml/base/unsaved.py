"""The stage of an estimator that no file can hold."""

from tinyml.models.stage import Record, Transform


class Unsaved(Transform):
    """`what` names the step at fault, for the refusal."""

    def __init__(self, what: str, n_inputs: int = 0) -> None:
        self.what = what
        self.n_inputs = n_inputs
        self.n_outputs = 0

    def record(self) -> Record:
        raise ValueError(
            "cannot save or quantize %s: a file holds only encoders, imputers and a "
            "ColumnTransformer of those and scalers, then numeric transforms, then a model, all of "
            "them tinyml's" % self.what
        )

"""The boundary at which results leave. Inside the package they are plain lists.

Who gave NumPy's arrays or a data frame gets arrays back, and anyone else gets Arrays. In Monty an
Array has no `len`, so there only cross-validation's scores and sparse rows become one.
"""

from tinyml.core.arrays.array import Array, as_array
from tinyml.core.checks import is_numpy, loaded_numpy
from tinyml.core.platform import IN_MONTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Label, T

# Fitted attributes that are lists in scikit-learn too, and those that are lists of arrays.
LISTS = ("loss_curve_", "transformers_", "validation_scores_")
LISTS_OF_ARRAYS = ("categories_", "coefs_", "infrequent_categories_", "intercepts_")


def result(values: "list[T]", *given: object) -> "Array[T]":
    """The values, in the form that suits a user who gave these arguments."""
    made: Array[T] = converted(values, any(is_numpy(each) for each in given))
    return made


def scores(values: "list[T]", *given: object) -> "Array[T]":
    """A cross-validation's `result`, which is an Array even in Monty."""
    return as_array(values) if IN_MONTY else result(values, *given)


def figure(value: object, *given: object) -> "Label":
    """A metric's answer: one number as it is, or else a `result`."""
    return result(value, *given) if isinstance(value, list) else value


def attribute(name: str, value: object, in_numpy: bool) -> object:
    """A fitted attribute, in the form that suits what the estimator was fitted on."""
    if name in LISTS_OF_ARRAYS and isinstance(value, list):
        return [converted(each, in_numpy) for each in value]
    return value if name in LISTS else converted(value, in_numpy)


def converted(values: object, in_numpy: bool) -> "Label":
    """Anything but a list stays as it is."""
    if IN_MONTY or not isinstance(values, list):
        return values
    numpy = loaded_numpy() if in_numpy else None
    if numpy is None:
        return values if isinstance(values, Array) else as_array(values)
    array = numpy.array(values)
    # NumPy would turn the numbers beside a string into text, and cut short any longer string.
    return numpy.array(values, dtype=object) if array.dtype.kind == "U" else array


def in_place_of_sparse(rows: "list[list[Label]]", given: object) -> "Array[list[Label]]":
    """Where scikit-learn has a sparse matrix, scripts ask for the `toarray` of an Array."""
    made = as_array(rows)
    if is_numpy(given):
        made._from_numpy = True
    return made

"""Naive Bayes: classifiers that take the features of a class to be independent."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("GaussianNB", "MultinomialNB")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.naive_bayes._gaussian_nb import GaussianNB
    from tinyml.naive_bayes._multinomial_nb import MultinomialNB
else:
    delay_names(globals())

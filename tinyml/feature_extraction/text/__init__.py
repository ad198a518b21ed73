"""Rows of numbers from texts."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("CountVectorizer", "TfidfVectorizer")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.feature_extraction.text._count_vectorizer import CountVectorizer
    from tinyml.feature_extraction.text._tfidf_vectorizer import TfidfVectorizer
else:
    delay_names(globals())

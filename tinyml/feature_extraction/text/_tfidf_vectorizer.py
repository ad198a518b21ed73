"""Weighing the terms of texts by how rare they are."""

from math import log, sqrt

from tinyml.core.params import check_choice, check_flag
from tinyml.feature_extraction.text._count_vectorizer import CountVectorizer
from tinyml.feature_extraction.text._tokens import USUAL_PATTERN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Label
    from tinyml.base.state import State
    from tinyml.feature_extraction.text._count_vectorizer import Cutter, Vocabulary


class TfidfVectorizer(CountVectorizer):
    """Each term's count times its idf, 1 + log(n / df), where df of the fit's n texts had it.

    norm          "l2" or "l1" gives each row the length 1; or None
    use_idf       if False, every idf is 1
    smooth_idf    whether n and df are each one more, as if another text held every term
    sublinear_tf  whether a count is replaced by 1 + log(count)
    input, encoding, decode_error, strip_accents, lowercase, preprocessor, tokenizer, analyzer
    stop_words, token_pattern, ngram_range, max_df, min_df, max_features, vocabulary, binary, dtype
                  as in `CountVectorizer`
    """

    _PARAMS = CountVectorizer._PARAMS + ("norm", "use_idf", "smooth_idf", "sublinear_tf")
    _ATTRIBUTES = ("idf_", "vocabulary_")
    idf_: "Array[float]"

    def __init__(
        self,
        *,
        input: str = "content",
        encoding: str = "utf-8",
        decode_error: str = "strict",
        strip_accents: "str | None" = None,
        lowercase: bool = True,
        preprocessor: "Callable[[str], str] | None" = None,
        tokenizer: "Cutter | None" = None,
        analyzer: "str | Cutter" = "word",
        stop_words: "Iterable[str] | None" = None,
        token_pattern: "str | None" = USUAL_PATTERN,
        ngram_range: "Sequence[int]" = (1, 1),
        max_df: float = 1.0,
        min_df: float = 1,
        max_features: "int | None" = None,
        vocabulary: "Mapping[str, int] | Iterable[str] | None" = None,
        binary: bool = False,
        dtype: object = None,
        norm: "str | None" = "l2",
        use_idf: bool = True,
        smooth_idf: bool = True,
        sublinear_tf: bool = False,
    ) -> None:
        CountVectorizer.__init__(
            self,
            input=input,
            encoding=encoding,
            decode_error=decode_error,
            strip_accents=strip_accents,
            lowercase=lowercase,
            preprocessor=preprocessor,
            tokenizer=tokenizer,
            stop_words=stop_words,
            token_pattern=token_pattern,
            ngram_range=ngram_range,
            analyzer=analyzer,
            max_df=max_df,
            min_df=min_df,
            max_features=max_features,
            vocabulary=vocabulary,
            binary=binary,
            dtype=dtype,
        )
        self.norm = norm
        self.use_idf = use_idf
        self.smooth_idf = smooth_idf
        self.sublinear_tf = sublinear_tf

    def _check_params(self) -> None:
        CountVectorizer._check_params(self)
        check_choice("norm", self.norm, "l2", "l1", None)
        for name in ("use_idf", "smooth_idf", "sublinear_tf"):
            check_flag(name, getattr(self, name))

    def _weighs(self) -> bool:
        return self.use_idf

    def _idf(self, known: "Vocabulary", j: int) -> float:
        if not self.use_idf:
            return 1.0
        n, df = known.n_texts + self.smooth_idf, known.spread[j] + self.smooth_idf
        if not df:
            raise ValueError("no text of the fit had %r: keep smooth_idf" % known.terms[j])
        return 1.0 + log(n / df)

    def _row(self, known: "Vocabulary", counts: "list[tuple[int, int]]") -> "list[Label]":
        weights = [
            (1.0 + log(count) if self.sublinear_tf else count) * self._idf(known, j)
            for j, count in counts
        ]
        length = 1.0
        if self.norm:
            length = sum(weights) if self.norm == "l1" else sqrt(sum([w * w for w in weights]))
        row = [0.0] * len(known.terms)
        for (j, _), weight in zip(counts, weights):
            row[j] = weight / length
        return row

    def _derive(self, state: "State", name: str) -> object:
        known = self._vocabulary()
        if name == "idf_":
            return [self._idf(known, j) for j in range(len(known.terms))]
        return known.columns

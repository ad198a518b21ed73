"""Counting the terms of texts."""

from tinyml.core.checks import plain, sequence
from tinyml.core.delay import delayed
from tinyml.core.params import (
    check_choice,
    check_flag,
    check_limit,
    check_that,
    is_function,
    is_integer,
    is_number,
)
from tinyml.core.platform import ON_BOARD
from tinyml.core.spelling import lower
from tinyml.models.stage import MAX_WIDTH
from tinyml.base.families.tables import TableTransformer, check_size, counted
from tinyml.base.state import State
from tinyml.base.unsaved import Unsaved
from tinyml.feature_extraction.text._tokens import (
    USUAL_PATTERN,
    character_grams,
    grams_within_words,
    without_accents,
    word_grams,
    words_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import TypeAlias

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Label, Table
    from tinyml.core.progress import Progress
    from tinyml.feature_extraction.text import _english

    Cutter: TypeAlias = Callable[[str], list[str]]
else:
    results = delayed("tinyml.core.arrays.results")
    _english = delayed("tinyml.feature_extraction.text._english")

ADVICE = "set max_features or min_df"
MAX_GRAM = 1000


class Vocabulary(State):
    """The `terms` in the order of their columns, and how many of `n_texts` texts had each."""

    def __init__(
        self, owner: object, terms: "list[str]", spread: "list[int]", n_texts: int
    ) -> None:
        State.__init__(self, [Unsaved("a " + type(owner).__name__)])
        self.terms = terms
        self.columns = {term: j for j, term in enumerate(terms)}
        self.spread = spread
        self.n_texts = n_texts


class CountVectorizer(TableTransformer):
    """A row for each text, with the count of each term. The rows are dense.

    input          only "content": X is a list of texts
    encoding, decode_error  how bytes become text, as in `bytes.decode`
    strip_accents  None, "ascii" or "unicode"; on a board, only None
    lowercase      whether letter case is ignored
    preprocessor   a function of a text, in place of those two
    tokenizer      a function from a text to its words, in place of `token_pattern`
    stop_words     words to leave out: a list, "english" or None
    token_pattern  a regular expression for a word; on a board, only the usual one
    ngram_range    the fewest and the most words, or characters, in a term
    analyzer       "word", "char", "char_wb" (characters within words), or a function to terms
    max_df         terms in more texts than this count or share are left out
    min_df         and those in fewer
    max_features   how many of the commonest terms to keep, or None. A tie goes to the first.
    vocabulary     the terms, as a list or a dict of their columns, if they are not to be learned
    binary         whether any count above 1 is 1
    dtype          accepted and ignored

    Every interpreter finds the same words, in any alphabet. The English stop words are the Glasgow
    Information Retrieval Group's, as in scikit-learn.
    """

    _PARAMS: "tuple[str, ...]" = (
        "input",
        "encoding",
        "decode_error",
        "strip_accents",
        "lowercase",
        "preprocessor",
        "tokenizer",
        "stop_words",
        "token_pattern",
        "ngram_range",
        "analyzer",
        "max_df",
        "min_df",
        "max_features",
        "vocabulary",
        "binary",
        "dtype",
    )
    _ATTRIBUTES: "tuple[str, ...]" = ("vocabulary_",)
    vocabulary_: "dict[str, int]"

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
        stop_words: "Iterable[str] | None" = None,
        token_pattern: "str | None" = USUAL_PATTERN,
        ngram_range: "Sequence[int]" = (1, 1),
        analyzer: "str | Cutter" = "word",
        max_df: float = 1.0,
        min_df: float = 1,
        max_features: "int | None" = None,
        vocabulary: "Mapping[str, int] | Iterable[str] | None" = None,
        binary: bool = False,
        dtype: object = None,
    ) -> None:
        self.input = input
        self.encoding = encoding
        self.decode_error = decode_error
        self.strip_accents = strip_accents
        self.lowercase = lowercase
        self.preprocessor = preprocessor
        self.tokenizer = tokenizer
        self.stop_words = stop_words
        self.token_pattern = token_pattern
        self.ngram_range = ngram_range
        self.analyzer = analyzer
        self.max_df = max_df
        self.min_df = min_df
        self.max_features = max_features
        self.vocabulary = vocabulary
        self.binary = binary
        self.dtype = dtype

    def _transformed(self, X: "Table") -> "list[list[Label]]":
        """A row for each text. Terms that the fit did not keep are ignored."""
        if self._state is None and self.vocabulary is not None and not self._weighs():
            self.fit([""])
        known, texts, analyze = self._vocabulary(), self._texts(X), self.build_analyzer()
        check_size(len(texts), len(known.terms), ADVICE)
        rows = []
        for text in texts:
            counts = self._counts(analyze(text))
            found = [(known.columns[t], count) for t, count in counts.items() if t in known.columns]
            rows.append(self._row(known, sorted(found)))
        return rows

    def _is_sparse(self) -> bool:
        return True

    def inverse_transform(self, X: "Table") -> "list[Array[str]]":
        """The terms that each row has."""
        terms = self._vocabulary().terms
        rows = [sequence(row, "a row")[0] for row in sequence(X)[0]]
        found = [[term for term, value in zip(terms, row) if value] for row in rows]
        return [results.result(own, X) for own in found]

    def get_stop_words(self) -> "frozenset[str] | None":
        """The words that are left out."""
        if isinstance(self.stop_words, str):
            return _english.ENGLISH_STOP_WORDS
        return None if self.stop_words is None else frozenset(self.stop_words)

    def build_analyzer(self) -> "Cutter":
        """The function from a text to its terms."""
        self._check_params()
        if not isinstance(self.analyzer, str):
            return self.analyzer
        sizes = range(self.ngram_range[0], self.ngram_range[1] + 1)
        stop_words = self.get_stop_words()

        def analyze(given: str) -> "list[str]":
            text = self._prepared(given)
            if self.analyzer == "char":
                return character_grams(text, sizes)
            if self.analyzer == "char_wb":
                return grams_within_words(text, sizes)
            words = (
                self.tokenizer(text) if self.tokenizer else words_of(text, str(self.token_pattern))
            )
            return word_grams([word for word in words if word not in (stop_words or ())], sizes)

        return analyze

    def _prepared(self, text: str) -> str:
        if self.preprocessor:
            return self.preprocessor(text)
        text = lower(text) if self.lowercase else text
        return without_accents(text, self.strip_accents == "ascii") if self.strip_accents else text

    def _check_params(self) -> None:
        check_choice("input", self.input, "content")
        check_that(isinstance(self.encoding, str), "encoding", self.encoding, "an encoding's name")
        check_choice("decode_error", self.decode_error, "strict", "ignore", "replace")
        accents = (None,) if ON_BOARD else (None, "ascii", "unicode")
        check_choice("strip_accents", self.strip_accents, *accents)
        check_flag("lowercase", self.lowercase)
        check_flag("binary", self.binary)
        for name in ("preprocessor", "tokenizer"):
            value = getattr(self, name)
            check_that(is_function(value), name, value, "a function", None)
        words = plain(self.stop_words)
        is_list = isinstance(words, (list, tuple, set, frozenset))
        check_that(is_list, "stop_words", words, "a list", "english", None)
        analyzers = ("word", "char", "char_wb")
        check_that(is_function(self.analyzer), "analyzer", self.analyzer, "a function", *analyzers)
        if self.analyzer == "word" and not self.tokenizer:
            holds = isinstance(self.token_pattern, str) and not ON_BOARD
            wanted = "" if ON_BOARD else "a regular expression"
            check_that(holds, "token_pattern", self.token_pattern, wanted, USUAL_PATTERN)
        ends = self.ngram_range
        holds = isinstance(ends, (list, tuple)) and len(ends) == 2
        holds = holds and all(is_integer(end, 1, MAX_GRAM) for end in ends) and ends[0] <= ends[1]
        check_that(holds, "ngram_range", ends, "two sizes from 1 to 1000, the lower first")
        for name in ("max_df", "min_df"):
            value = getattr(self, name)
            holds = is_integer(value, 0, 1e30) or is_number(value, 0, 1)
            check_that(holds, name, value, "a count, or a share from 0.0 to 1.0")
        check_limit("max_features", self.max_features, 1)
        terms = plain(self.vocabulary)
        is_list = isinstance(terms, (list, tuple, set, frozenset, dict))
        check_that(is_list, "vocabulary", terms, "a list or a dict", None)

    def _texts(self, X: "Table") -> "list[Label]":
        """A function of the user's may take anything for a text."""
        if isinstance(X, str):
            raise ValueError("X must be a list of texts, not one string")
        texts = list(sequence(X)[0])
        for i, text in enumerate(texts):
            if isinstance(text, bytes):
                texts[i] = text.decode(self.encoding, self.decode_error)
            elif not (isinstance(text, str) or self.preprocessor or is_function(self.analyzer)):
                if self.lowercase or not self.tokenizer:
                    raise ValueError("row %d must be a text, not %r" % (i, text))
        return texts

    def _counts(self, terms: "list[str]") -> "dict[str, int]":
        return counted(set(terms) if self.binary else terms)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        texts, analyze = self._texts(X), self.build_analyzer()
        if not texts:
            raise ValueError("X has no rows")
        totals: dict[str, int] = {}
        spread: dict[str, int] = {}
        n_read = 0
        for text in texts:
            for term, count in self._counts(analyze(text)).items():
                totals[term] = totals.get(term, 0) + count
                spread[term] = spread.get(term, 0) + 1
            n_read += 1
            if progress.tick():
                break
        if self.vocabulary is None:
            terms = self._chosen(totals, spread, n_read)
        else:
            terms = _in_given_order(plain(self.vocabulary))
        if len(terms) > MAX_WIDTH:
            raise ValueError(
                "%d terms are past the limit of %d: %s" % (len(terms), MAX_WIDTH, ADVICE)
            )
        return Vocabulary(self, terms, [spread.get(term, 0) for term in terms], n_read)

    def _chosen(self, totals: "dict[str, int]", spread: "dict[str, int]", n: int) -> "list[str]":
        if not totals:
            raise ValueError("empty vocabulary: the texts hold no words, or only stop words")
        least, most = [
            limit if is_integer(limit, 0, 1e30) else limit * n
            for limit in (self.min_df, self.max_df)
        ]
        terms = [term for term in spread if least <= spread[term] <= most]
        if not terms:
            raise ValueError("no term lies between min_df and max_df: widen them")
        if self.max_features:
            terms = sorted(terms, key=lambda term: (-totals[term], term))[: self.max_features]
        return sorted(terms)

    def _weighs(self) -> bool:
        """Whether a row depends on how many texts of the fit had each term."""
        return False

    def _row(self, known: Vocabulary, counts: "list[tuple[int, int]]") -> "list[Label]":
        """That of a text with these counts, each after its column."""
        row = [0] * len(known.terms)
        for j, count in counts:
            row[j] = count
        return row

    def _vocabulary(self) -> Vocabulary:
        state = self._fitted()
        assert isinstance(state, Vocabulary)
        return state

    def _derive(self, state: State, name: str) -> object:
        return self._vocabulary().columns

    def _names_out(self, names: "list[str]") -> "list[str]":
        return list(self._vocabulary().terms)


def _in_given_order(vocabulary: "Iterable[str]") -> "list[str]":
    terms = sorted(vocabulary) if isinstance(vocabulary, (set, frozenset)) else list(vocabulary)
    if isinstance(vocabulary, dict):
        if set(vocabulary.values()) != set(range(len(terms))):
            raise ValueError("vocabulary must number its terms from 0, each once")
        for term, j in vocabulary.items():
            terms[j] = term
    if not terms or len(set(terms)) < len(terms):
        raise ValueError("vocabulary must have terms, and each only once")
    return terms

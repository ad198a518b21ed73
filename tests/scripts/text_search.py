from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

from tests.scripts.samples import messages

texts, y = messages()
pipeline = Pipeline(
    [("tfidf", TfidfVectorizer(min_df=2, max_features=40)), ("svm", LinearSVC(dual="auto"))]
)
grid = {"tfidf__ngram_range": [(1, 1), (1, 2)], "svm__C": [0.1, 1]}
search = GridSearchCV(pipeline, grid, cv=3, scoring="f1_macro", n_jobs=1).fit(texts, y)

assert search.best_score_ > 0.9
assert list(search.predict(["the budget meeting is on Monday"])) == ["work"]

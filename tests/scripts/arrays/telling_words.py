import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.naive_bayes import MultinomialNB

from tests.scripts.samples import messages

texts, kinds = (pd.Series(each) for each in messages(30))
vectorizer = TfidfVectorizer()
X = vectorizer.fit_transform(texts)
words = vectorizer.get_feature_names_out()
model = MultinomialNB().fit(X, kinds)
odds = model.feature_log_prob_[0] - model.feature_log_prob_[1]

assert not set(words[np.argsort(odds)[-3:]]) & {"meeting", "budget", "report", "review"}
assert words[X[0].toarray()[0].argmax()] in texts[0].lower()
assert kinds[cosine_similarity(X[0:1], X).flatten().argsort()[-2]] == kinds[0]
assert (model.predict(X) == kinds).all() and X.toarray().dtype.kind == "f"

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB

from tests.scripts.samples import messages

train, test, y_train, y_test = train_test_split(*messages(), random_state=0)
vectorizer = CountVectorizer(stop_words="english")
model = MultinomialNB(alpha=0.5).fit(vectorizer.fit_transform(train), y_train)

assert "prize" in vectorizer.vocabulary_ and "the" not in vectorizer.vocabulary_
assert f1_score(y_test, model.predict(vectorizer.transform(test)), pos_label="spam") > 0.9
assert model.predict(vectorizer.transform(["Claim your FREE cash"]))[0] == "spam"

from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, classification_report, confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import LabelEncoder, StandardScaler

from tests.scripts.samples import flowers

X, names = flowers()
encoder = LabelEncoder()
y = encoder.fit_transform(names)
X_train, X_test, y_train, y_test = train_test_split(
    X, y, test_size=0.3, random_state=42, stratify=y
)
scaler = StandardScaler()
model = LogisticRegression(solver="lbfgs", max_iter=1000, verbose=0)
model.fit(scaler.fit_transform(X_train), y_train)
predicted = model.predict(scaler.transform(X_test))

print(classification_report(y_test, predicted, target_names=encoder.classes_, zero_division=0))
shares = confusion_matrix(y_test, predicted, normalize="true")
assert all(abs(sum(row) - 1) < 1e-6 for row in shares)
assert accuracy_score(y_test, predicted, normalize=False) >= 21
assert list(encoder.inverse_transform([2, 0])) == ["poppy", "aster"]

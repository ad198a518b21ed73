import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.scripts.samples import patients

rows, ill = patients(80)
frame = pd.DataFrame(rows, columns=["age", "pressure", "cholesterol", "weight"]).assign(ill=ill)
X_train, X_test, y_train, y_test = train_test_split(
    frame.drop(columns="ill"), frame.ill, stratify=frame.ill, random_state=0
)
model = make_pipeline(StandardScaler(), LogisticRegression())
search = GridSearchCV(model, {"logisticregression__C": [0.001, 1]}, cv=2).fit(X_train, y_train)
table = pd.DataFrame(search.cv_results_).sort_values("rank_test_score")
weights = search.best_estimator_.named_steps.logisticregression.coef_

assert table.iloc[0]["param_logisticregression__C"] == 1 and weights.dtype.kind == "f"
assert pd.Series(weights[0], index=X_train.columns).idxmax() != "weight"
missed = X_test[search.predict(X_test) != y_test]
assert len(frame.loc[missed.index]) == round(20 * (1 - search.score(X_test, y_test)))
assert y_test.value_counts().sum() == 20 and X_test.index.equals(y_test.index)

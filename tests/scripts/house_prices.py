from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import train_test_split

from tests.scripts.samples import houses

X_train, X_test, y_train, y_test = train_test_split(*houses(), test_size=0.2, random_state=42)
model = LinearRegression(n_jobs=None).fit(X_train, y_train)
predicted = model.predict(X_test)

print(f"{model.intercept_:.1f} + {model.coef_[0]:.2f} for each square metre")
assert 1.7 < model.coef_[0] < 2.3
assert mean_absolute_error(y_test, predicted) <= root_mean_squared_error(y_test, predicted) < 25
assert r2_score(y_test, predicted) > 0.9

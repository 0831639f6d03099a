"""scikit-learn's side of `benches/run essay`: essay.py ESSAYS FOLDER.

It times its nearest equivalent of the default model, and checks the tables that
thetabox-writing left in FOLDER: their QWKs, and its own models on the same features
and folds.
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import cohen_kappa_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVR


def kappa(marker: Any, model: Any) -> float:
    """ELLIPSE's scores run from 1 to 5 in half steps."""
    first, second = (np.rint(2 * np.asarray(x)).astype(int) for x in (marker, model))
    return float(
        cohen_kappa_score(first, second, labels=range(2, 11), weights="quadratic")
    )


def time_ridge(essays: pd.DataFrame) -> None:
    shared = {"min_df": 2, "sublinear_tf": True, "dtype": np.float32}
    characters = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), **shared)
    words = TfidfVectorizer(ngram_range=(1, 2), **shared)
    model = make_pipeline(make_union(characters, words), Ridge(alpha=3.0))
    start = time.perf_counter()
    model.fit(essays.text, essays.iloc[:, 3:])
    trained = time.perf_counter()
    model.predict(essays.text)
    scored = time.perf_counter()
    print(f"| scikit-learn | {trained - start:.2f} | {scored - trained:.2f} |")


def cross_validate(regressor: Any, features: Any, held_out: pd.DataFrame) -> float:
    """Outputs are stretched to the scores' spread, and rounded to half steps."""
    scores, folds = held_out.marker.to_numpy(), held_out.fold.to_numpy()
    outputs = np.zeros(len(scores))
    for fold in set(folds):
        taught = folds != fold
        regressor.fit(features[taught], scale(scores[taught]))
        fitted = regressor.predict(features[taught])
        standard = (regressor.predict(features[~taught]) - fitted.mean()) / fitted.std()
        outputs[~taught] = scores[taught].mean() + scores[taught].std() * standard
    return kappa(scores, outputs.clip(1, 5))


def check(name: str, regressor: Any, folder: Path) -> None:
    features = scale(pd.read_csv(folder / "features.csv", index_col="id"))
    ours = pd.read_csv(folder / f"{name}.csv", index_col="trait").qwk
    traits = dict(list(pd.read_csv(folder / f"{name}-scores.csv").groupby("trait")))
    gap = max(abs(kappa(t.marker, t.model) - ours[n]) for n, t in traits.items())
    assert gap < 1e-4, f"a QWK is off by {gap}"
    theirs = np.mean([cross_validate(regressor, features, t) for t in traits.values()])
    print(
        f"{name}: every QWK agrees; mean {ours.mean():.3f}, and {theirs:.3f} by scikit-learn"
    )


if __name__ == "__main__":
    time_ridge(pd.read_csv(sys.argv[1]))
    check("linear", LinearRegression(), Path(sys.argv[2]))
    svr = LinearSVR(C=0.03, epsilon=0.1, max_iter=10_000, random_state=0)
    check("svr", svr, Path(sys.argv[2]))

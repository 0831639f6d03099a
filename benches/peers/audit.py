"""scikit-learn's side of `benches/run audit`: the n-gram baseline on each table named.

Prints as JSON, for each table, the seconds taken and every row's |mark - p|.
"""

import json
import sys
import time

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_union


def audit(path: str) -> tuple[float, list[float]]:
    start = time.perf_counter()
    table = pd.read_csv(path, keep_default_na=False)
    table["suspicion"] = 0.0
    for _, answers in table.groupby("question"):
        features = make_union(
            TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True),
            TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+"),
        ).fit_transform(answers["answer"])
        chances = cross_val_predict(
            LogisticRegression(C=10, solver="liblinear"),
            features,
            answers["mark"],
            cv=StratifiedKFold(4, shuffle=True, random_state=0),
            method="predict_proba",
        )
        table.loc[answers.index, "suspicion"] = (answers["mark"] - chances[:, 1]).abs()
    return time.perf_counter() - start, table["suspicion"].tolist()


if __name__ == "__main__":
    print(json.dumps([audit(path) for path in sys.argv[1:]]))

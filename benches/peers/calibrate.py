"""PyPI mirt's side of `benches/run speed`: calibrate.py MODEL TABLE prints its time and fit as JSON.

MODEL is 2pl, 3pl, gpcm, groups or eap. The table is in memory before the clock starts.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import mirt
import pandas as pd

# Runs shorter than this are repeated, and their median is taken.
REPEAT_UNDER = 8.0


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if times[0] > REPEAT_UNDER or len(times) == (3 if times[0] > 0.5 else 9):
            return statistics.median(times), result


def main(model: str, path: str) -> None:
    table = pd.read_csv(path, index_col=0)
    groups = table.pop("group").to_numpy() if "group" in table else None
    data = table.fillna(-1).to_numpy(int)

    def fit(family: str) -> Any:
        return mirt.fit_mirt(
            data,
            family,
            n_quadpts=61,
            accelerate="squarem",
            compute_standard_errors=False,
        )

    if model == "groups":
        seconds, result = timed(
            lambda: mirt.fit_multigroup(data, groups, invariance="scalar", n_quadpts=61)
        )
    elif model == "eap":
        result = fit("2PL")
        seconds, _ = timed(lambda: mirt.fscores(result, data, n_quadpts=61))
    else:
        seconds, result = timed(lambda: fit(model.upper()))
    print(
        json.dumps({"seconds": seconds, "log_likelihood": float(result.log_likelihood)})
    )


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])

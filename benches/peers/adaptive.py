"""The peers' side of `benches/run adaptive`: adaptive.py TASK FILE, with JSON in and out.

FILE holds the bank's `a`, `b` and `topic`, and whatever else the task needs.
"""

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import catpie
import numpy as np
from mirt.cat import CATEngine
from mirt.cat.content import ContentArea, ContentBlueprint
from mirt.cat.exposure import SympsonHetter
from mirt.models import TwoParameterLogistic

Json = dict[str, Any]
LENGTH = 30
BAND_EDGES = [-2, -1, 0, 1, 2]


def engine(job: Json, **options: Any) -> Any:
    """PyPI mirt's engine for exams of LENGTH items."""
    model = TwoParameterLogistic(n_items=len(job["a"]))
    model.set_parameters(
        discrimination=np.array(job["a"]), difficulty=np.array(job["b"])
    )
    model._is_fitted = True
    return CATEngine(model, se_threshold=1e-9, max_items=LENGTH, **options)


def scripts(job: Json) -> Json:
    """catpie's items and score for each fixed script of right and wrong answers."""
    bank = [(a, b, 0.0, 1.0) for a, b in zip(job["a"], job["b"], strict=True)]
    grid = {"lower": -8, "upper": 8, "nqp": 161}
    exams = []
    for script in job["scripts"]:
        theta, asked = 0.0, list[int]()
        for answered in range(1, len(script) + 1):
            asked.append(catpie.nextItem(bank, theta, out=asked).item)
            items = [bank[item] for item in asked]
            theta = catpie.eapEst(items, script[:answered], **grid)
        se = catpie.eapSem(theta, items, script, **grid)
        exams.append({"items": asked, "theta": theta, "se": se})
    return {"exams": exams}


def sit(
    job: Json, admissions: Any, examinees: int, seed: int
) -> tuple[Any, Any, list[Any]]:
    """Abilities, who saw which item, and results, under a blueprint and Sympson-Hetter."""
    topics = np.array(job["topic"])
    quota = LENGTH // len(set(job["topic"]))
    areas = [
        ContentArea(
            str(topic), set(np.flatnonzero(topics == topic).tolist()), quota, quota
        )
        for topic in set(job["topic"])
    ]
    thetas = np.random.default_rng(seed).permutation(
        [
            statistics.NormalDist().inv_cdf((rank + 0.5) / examinees)
            for rank in range(examinees)
        ]
    )
    # mirt draws admissions again at every step, so a refused item gets thirty chances. They are
    # therefore found here, by a rule that reaches the cap in fewer rounds than its own.
    results = engine(
        job,
        exposure_control=SympsonHetter(admissions, job["max_rate"], seed),
        content_constraint=ContentBlueprint(areas),
        n_quadpts=61,
        seed=seed + 1000,
    ).run_batch_simulation(thetas)
    seen = np.zeros((examinees, len(topics)))
    for row, result in zip(seen, results, strict=True):
        row[result.items_administered] = 1
    return thetas, seen, results


def exposure(job: Json) -> Json:
    """mirt's error under the overall cap. It has no cap within bands."""
    cap = job["max_rate"]
    admissions = np.full(len(job["a"]), cap / 10)
    gains = [1.0] * 8 + [1 / round_ for round_ in range(1, 7)]
    for seed, gain in enumerate(gains):
        load = (
            sit(job, admissions, 150 if seed < 8 else 400, seed)[1].mean(axis=0) / cap
        )
        admissions = np.minimum(
            admissions / (1 + gain * (np.maximum(load, 0.5) - 1)), 1
        )
    thetas, seen, results = sit(job, admissions, job["examinees"], len(gains))
    bands = np.digitize(thetas, BAND_EDGES)
    return {
        "rmse": float(
            np.sqrt(np.mean((np.array([r.theta for r in results]) - thetas) ** 2))
        ),
        "mean_se": statistics.fmean(result.standard_error for result in results),
        "max_exposure": seen.mean(axis=0).max(),
        "in_band": max(seen[bands == band].mean(axis=0).max() for band in set(bands)),
    }


def speed(job: Json) -> Json:
    """The median time of mirt's native batch simulation, at its default 21 nodes."""
    thetas = np.random.default_rng(1).standard_normal(job["examinees"])
    times = []
    for _ in range(3):
        simulator = engine(job, seed=1)
        start = time.perf_counter()
        simulator.run_batch_simulation(thetas)
        times.append(time.perf_counter() - start)
    return {"seconds": statistics.median(times)}


if __name__ == "__main__":
    task = {"scripts": scripts, "exposure": exposure, "speed": speed}[sys.argv[1]]
    print(json.dumps(task(json.loads(Path(sys.argv[2]).read_text()))))

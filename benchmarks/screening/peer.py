"""ASReview's default, through its own simulator. Reads a job as JSON, and prints the orders.

It needs only `asreview`, so that it can run in an environment of its own.
"""

import json
import sys
from importlib.metadata import version

import pandas as pd
from asreview import ActiveLearningCycle, Simulate
from asreview.metrics import loss
from asreview.models.models import get_ai_config

job = json.load(sys.stdin)
frame, batch_after = pd.DataFrame(job["records"]), dict(job["batches"])
runs = []
for first in job["firsts"]:
    cycle = ActiveLearningCycle.from_meta(get_ai_config("elas_u4")["value"])
    cycle.n_query = lambda results: batch_after[len(results)]
    simulation = Simulate(frame, job["labels"], [cycle], print_progress=False)
    simulation.label(first)
    simulation.review()
    read = simulation._results["label"].astype(int).tolist()  # noqa: SLF001 - It has no other way.
    finds = [at for at, label in enumerate(read, 1) if label]
    runs.append({"finds": finds, "loss": loss(read + [0] * (len(frame) - len(read)))})
json.dump({"version": version("asreview"), "runs": runs}, sys.stdout)

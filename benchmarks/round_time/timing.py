"""Times rounds with whichever alkit is on the path. It reads texts and labels as JSON."""

import json
import resource
import sys
import time

import alkit

BATCH_SIZE, ROUNDS = 50, 6

if __name__ == "__main__":
    texts, labels = json.load(sys.stdin)
    learner, seconds = alkit.Learner(texts), []
    for count in range(len(labels) - ROUNDS + 1, len(labels) + 1):
        learner.teach(range(count), labels[:count])
        started = time.process_time()
        learner.query(BATCH_SIZE)
        seconds.append(time.process_time() - started)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(json.dumps([seconds, peak]))

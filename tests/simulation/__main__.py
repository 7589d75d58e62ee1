"""python -m tests.simulation --seeds 10000"""

import argparse
import os
import pprint
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress

from tests.simulation.fixes import FIXES, first_wrong_seed
from tests.simulation.play import play, without_pictures
from tests.simulation.story import SEVERITIES, draw
from winkcam.game import Verdict


def main():
    parser = argparse.ArgumentParser(description="Referee seeded rounds under faults. Exits with 1 on a wrong verdict.")
    parser.add_argument("--seeds", type=int, default=10_000, help="how many")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--without", nargs="*", choices=FIXES, help="take each of these safeguards out, or each of all")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.seeds)
    with without_pictures():
        return referee(seeds) if options.without is None else take_out(options.without or FIXES, seeds)


def take_out(names, seeds):
    """Returns whether any was not missed."""
    found = []
    for name in names:
        found.append(seed := first_wrong_seed(name, seeds))
        print(f"without {name}:", "no wrong verdict" if seed is None else f"seed {seed} is wrong", flush=True)
    return None in found


def referee(seeds):
    """Returns whether any verdict was wrong or missing. Ctrl+C ends it early, with the count so far."""
    tally, wrong, began_s = Counter(), [], time.process_time()
    with suppress(KeyboardInterrupt):
        for story in map(draw, seeds):
            if story.seed % 500 == 0:
                print(f"at seed {story.seed}", file=sys.stderr)
            try:
                outcome = play(story)
            except Exception:
                wrong.append(story.seed)
                print(f"no verdict: {story}\n{traceback.format_exc()}", flush=True)
                continue
            tally[story.severity, *outcome] += 1
            if outcome.is_wrong:
                wrong.append(story.seed)
                print(
                    f"{outcome.truth}, yet {outcome.verdict}:", pprint.pformat(story._asdict(), width=120), flush=True
                )
    print(f"{'faults':8}{'truth':10}", *(f"{verdict:>12}" for verdict in Verdict))
    for severity in SEVERITIES:
        for truth in ("guilty", "innocent", "either"):
            print(f"{severity:8}{truth:10}", *(f"{tally[severity, truth, verdict]:12}" for verdict in Verdict))
    cpu_ms = 1000 * (time.process_time() - began_s) / tally.total()
    print(f"{tally.total():,} seeds, {len(wrong)} wrong, {cpu_ms:.0f} ms of CPU each")
    return bool(wrong)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WINKCAM_HOME"] = home
        sys.exit(main())

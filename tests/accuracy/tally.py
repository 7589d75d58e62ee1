"""Counts what the game's referee would get right and wrong in a scene."""

from collections import Counter
from dataclasses import replace
from functools import reduce

from tests.vision.readings import signals_in
from winkcam.game.events import LASTING_GAP_S, Away, Signal, Watched
from winkcam.game.evidence import EvidenceLog
from winkcam.game.referee import WATCH_S, Question, examine

SLACK_S = 0.25
EVERY_S = 5
LATE_S = WATCH_S + 1  # from a signal to a buzzer that is late
ROUND_S = 20  # from a call to the buzzer, at least, for a whole round
LONGEST_LABEL_S = 5  # A longer one says only that the face never rests.
ANYONE = "anyone"  # the seeker, where a scene does not say whom its signals are for


def tally(scene, evidence=None, kind="wink"):
    numbers = {seat.id: scene.true_seat(seat) for seat in scene.detection.seats}
    evidence = [
        replace(item, player=numbers[item.player], targets=item.targets and tuple(numbers[t] for t in item.targets))
        for item in (scene.detection.evidence if evidence is None else evidence)
        if not isinstance(item, Away)
    ]
    labels = _labels(scene.truth, kind)
    counts = _signals(scene.truth, labels, evidence, kind) + _innocents(scene.truth, labels, evidence, kind)
    if "seats" in scene.truth:
        counts["seating errors"] += sorted(numbers.values()) != list(range(len(scene.truth["seats"])))
    return counts


def true_among(scene, evidence, low, high):
    """Of the winks reported with such a confidence, how many are true, and how many there are."""
    numbers = {seat.id: scene.true_seat(seat) for seat in scene.detection.seats}
    signals = [signal for signal in signals_in(evidence) if low <= signal.confidence < high]
    signals = [signal for signal in signals if not _is_unclear(scene.truth, signal.start_s, signal.end_s)]
    winks = scene.truth["winks"]
    true = sum(
        any(w["seat"] == numbers[s.player] and w["start"] <= s.end_s and s.start_s <= w["end"] for w in winks)
        for s in signals
    )
    return true, len(signals)


def _labels(truth, kind):
    if kind == "wink":
        return truth["winks"]
    labels = [label for label in truth.get("other_signals", []) if label["kind"].replace("pucker", "kiss") == kind]
    return [{"seat": 0, "weak": label["end"] - label["start"] > LONGEST_LABEL_S, **label} for label in labels]


def _overlap(start_s, end_s, other_start_s, other_end_s):
    return start_s - SLACK_S <= other_end_s and other_start_s - SLACK_S <= end_s


def _is_unclear(truth, start_s, end_s):
    return any(_overlap(start_s, end_s, *span) for span in truth.get("unclear", []))


def _verdict(evidence, kind, seat, seeker, start_s, end_s, slack_s=0.0, buzzer_s=None):
    """The ruling on that stretch alone. If the buzzer is later, the face was watched and at rest meanwhile."""
    lines = [item for item in evidence if item.player == seat and item.end_s >= start_s - LASTING_GAP_S]
    if seeker is ANYONE:
        lines = [replace(item, targets=(ANYONE,)) for item in lines]
    # The referee goes by when a signal began, and a label is too rough for that: one that overlaps it began in it.
    signals = [
        replace(item, start_s=min(max(item.end_s, start_s + 0.001), end_s - 0.001), end_s=end_s, error_s=0.0)
        for item in lines
        if isinstance(item, Signal) and start_s - slack_s <= item.end_s and item.start_s <= end_s + slack_s
    ]
    if seeker is ANYONE:
        signals = [replace(signal, target_confidence=None) for signal in signals]
    spans = [item for item in lines if isinstance(item, Watched)]
    if buzzer_s:
        spans.append(Watched(buzzer_s, seat, end_s + LASTING_GAP_S, buzzer_s))
    log = reduce(EvidenceLog.add, signals + spans, EvidenceLog())
    return examine(Question(seat, seeker, kind, start_s, buzzer_s or end_s), log).verdict.replace("_", " ")


def _signals(truth, labels, evidence, kind):
    counts, unmatched = Counter(), sorted(signals_in(evidence), key=lambda signal: -signal.confidence)
    for label in labels:
        when = label["start"], label["end"]
        during = [s for s in unmatched if s.player == label["seat"] and _overlap(s.start_s, s.end_s, *when)]
        match = during[0] if during else None
        # A wink is one signal, but a rough label of another kind may span several.
        unmatched = [signal for signal in unmatched if signal not in (during[:1] if "eye" in label else during)]
        if label.get("elsewhere") or (label.get("weak") and "eye" not in label):
            continue
        question = evidence, kind, label["seat"], label.get("target", ANYONE), *when, SLACK_S
        verdict = _verdict(*question)
        counts["wrongly cleared"] += verdict == "clear"
        if label.get("weak"):
            counts["weak cleared"] += verdict == "clear"  # These are among the wrongly cleared too.
            continue
        counts["cleared late"] += verdict != "clear" and _verdict(*question, label["end"] + LATE_S) == "clear"
        if not label.get("hidden"):
            found = bool(match) and match.is_sure and match.eye == label.get("eye")
            counts.update({"given": 1, "found": found, "missed": not found, "guilty seen": verdict == "seen"})
            counts["target first"] += found and match.targets[:1] == (label.get("target"),)
    false = [signal for signal in unmatched if not _is_unclear(truth, signal.start_s, signal.end_s)]
    counts.update("false calls" if signal.is_sure else "false doubts" for signal in false)
    return counts


def _innocents(truth, labels, evidence, kind):
    counts, seats = Counter(), range(len(truth.get("seats", [0])))
    aimed = any("target" in label for label in labels)
    pairs = [(seat, seeker) for seat in seats for seeker in (seats if aimed else [ANYONE]) if seat != seeker]
    last_s = truth["seconds"] - 0.5
    for end_s in [*range(int(WATCH_S) + 1, int(last_s), EVERY_S)] or [last_s]:
        window = max(1, end_s - WATCH_S), end_s
        guilty = {(w["seat"], w.get("target", ANYONE)) for w in labels if _overlap(*window, w["start"], w["end"])}
        if end_s >= 2 and not _is_unclear(truth, *window):
            verdicts = [_verdict(evidence, kind, *pair, *window) for pair in pairs if pair not in guilty]
            counts.update(["innocent"] * len(verdicts) + [f"innocent {verdict}" for verdict in verdicts])
            if end_s > ROUND_S and not labels and not truth.get("unclear"):
                counts["rounds"] += len(pairs)
                counts["rounds clear"] += sum(_verdict(evidence, kind, *pair, 1, end_s) == "clear" for pair in pairs)
    return counts

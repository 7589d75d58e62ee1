"""Says why a ruling, a bonus or a bluff came out as it did. That can betray secrets, so it is for the replay only."""

from winkcam.game import Finding, Question, Ruling, Signal, Span, Verdict, Watched
from winkcam.game.referee import SURE_TARGET, Reason, join_spans
from winkcam.game.wording import VERDICT_WORDS, NameOf, listed, signal_words
from winkcam.replay import words
from winkcam.replay.story import SettledClaim, SignalStory, Story, WinkResult, is_aim_unsure
from winkcam.replay.timeline import starting_between

_BUZZER, _NAMING = "the buzzer", "the naming"


def explain(ruling: Ruling, name_of: NameOf = str.capitalize) -> str:
    """Return a ruling's reason, and the table's vote on it."""
    reason = _with_overrule(ruling.verdict, ruling.by_table, ruling.overruled, ruling.finding, _BUZZER, name_of)
    sides = {Verdict.SEEN: "yes", Verdict.CLEAR: "no"}
    voters = {
        word: [name_of(vote.player) for vote in ruling.votes if vote.verdict is side] for side, word in sides.items()
    }
    counts = [f"{len(names)} {word}" + f" ({listed(names)})" * bool(names) for word, names in voters.items()]
    return f"{reason} The vote: {', '.join(counts)}." if ruling.votes else reason


def explain_claim(settled: SettledClaim, story: Story, name_of: NameOf) -> str:
    """Return why a naming earned the wink bonus or did not, or why an accusation was shown as a bluff."""
    show, finding = settled.show, story.finding_of(settled)
    deadline = _BUZZER if settled.claim.is_accusation else _NAMING
    reason = _with_overrule(show.verdict or finding.verdict, show.by_table, show.overruled, finding, deadline, name_of)
    return " ".join([reason, *([] if finding.signals else _winks_elsewhere(finding.question, story, name_of))])


def explain_winkless(settled: SettledClaim, story: Story, name_of: NameOf) -> str:
    """Return how well the accomplice of a right naming was watched, and what came nearest to a wink."""
    finding = story.finding_of(settled)
    doubts = [_signal_reason(finding, _NAMING, name_of)] if finding.reason is Reason.FAINT_SIGNAL else []
    elsewhere = _winks_elsewhere(finding.question, story, name_of)
    return " ".join([_watching(finding.question, story, name_of), *doubts, *elsewhere])


def explain_wink(wink: SignalStory, story: Story, name_of: NameOf) -> str:
    """Return why a wink earned nothing or no bonus, or "" if there is nothing to add."""
    if wink.answer and wink.answer.bonus is False:
        return f"No bonus. {explain_claim(wink.answer, story, name_of)}"
    game, winker = story.timeline.game, wink.signal.player
    is_lost = wink.result is WinkResult.UNANSWERED and game is not None and not game.start.referee_only
    if not is_lost or wink.target is None or is_aim_unsure(wink.signal):
        return ""
    if wink.sought is None:
        return f"{name_of(wink.target)} was seeking no card."
    if story.timeline.holders.get(wink.sought, winker) != winker:
        return f"{name_of(winker)} did not hold {name_of(wink.target)}’s {wink.sought}."
    is_found = any(each.holds and each.claim.card == wink.sought for each in story.claims)
    return "" if is_found else f"{name_of(wink.target)} never named them for the {wink.sought}."


def _with_overrule(
    verdict: Verdict, by_table: bool, overruled: Verdict | None, finding: Finding, deadline: str, name_of: NameOf
) -> str:
    reason = " ".join(
        filter(None, [_signal_reason(finding, deadline, name_of), _gap_reason(finding, deadline, name_of)])
    )
    if by_table:
        camera = VERDICT_WORDS[overruled or finding.verdict].lower()
        return f"The table ruled “{VERDICT_WORDS[verdict].lower()}”; the camera said “{camera}”. {reason}"
    if verdict is not finding.verdict:
        return f"The verdict given at the table stands. By the evidence in the journal: {reason}"
    return reason


def _signal_reason(finding: Finding, deadline: str, name_of: NameOf) -> str:
    """Return what the signal that a finding turned on showed, or that there was none."""
    question, kind = finding.question, signal_words(finding.question.kind)
    accused, seeker, signal = name_of(question.accused), name_of(question.seeker), deciding_signal(finding)
    if signal is None and finding.verdict is Verdict.CLEAR:
        start_s, end_s = question.watch
        watching = f"{accused} was watched through the last {round(end_s - start_s, 1):g} s"
        return f"No {kind.noun} at {seeker} since the call, and {watching}."
    if signal is None:
        return f"No {kind.noun} at {seeker} was seen."
    when = f"{question.accused_s - signal.start_s:.1f} s before {deadline}"
    if finding.proof:
        return f"{accused} {kind.past} at {seeker} {when}. Confidence {signal.confidence:.0%}."
    if finding.reason is Reason.FAINT_SIGNAL:
        return f"{accused} may have {kind.past} {when}, but the confidence is only {signal.confidence:.0%}."
    if finding.reason is Reason.UNSURE_TIME:
        return f"{accused} {kind.past} at {seeker}, but perhaps before the call or after {deadline}."
    if signal.targets[:1] == (question.seeker,):
        chance = int(100 * (signal.target_confidence or 0))
        doubt = f"the aim at {seeker} was only {chance}% sure. It takes {SURE_TARGET:.0%}."
        return f"{accused} {kind.past} {when}, but {doubt}"
    if signal.targets:
        return f"{accused} {kind.past} {when}, more likely at {name_of(signal.targets[0])} than at {seeker}."
    return f"{accused} {kind.past} {when}, but at whom is not known."


def deciding_signal(finding: Finding) -> Signal | None:
    """Return the signal that was seen, or else the one that came nearest to it."""
    seeker = finding.question.seeker
    return finding.proof or max(
        finding.signals,
        key=lambda each: (each.is_sure, each.is_sure and each.targets[:1] == (seeker,), each.confidence),
        default=None,
    )


def _gap_reason(finding: Finding, deadline: str, name_of: NameOf) -> str:
    accused, seeker = name_of(finding.question.accused), name_of(finding.question.seeker)
    if finding.reason is Reason.AWAY:
        return f"{accused} was out of the picture for a while after the call."
    if finding.signals or not finding.gaps:
        return ""
    unseen_s = max(sum(gap.end_s - gap.start_s for gap in finding.gaps), 0.1)  # Not “0.0 s”.
    return f"For {unseen_s:.1f} s before {deadline}, a signal from {accused} to {seeker} could have been missed."


def _winks_elsewhere(question: Question, story: Story, name_of: NameOf) -> list[str]:
    """Describe the accomplice's last wink at someone else since the call. It is easily taken for the missing one."""
    signals = starting_between(story.timeline.signals, question.called_s, question.accused_s)
    others = [
        signal
        for signal in signals
        if signal.player == question.accused and story.wink_of(signal) and signal.targets
        if question.seeker not in signal.targets
    ]
    return [
        f"At {words.clock(signal.start_s)} {words.who_signalled(signal, signal.targets[0], name_of)}."
        for signal in others[-1:]
    ]


def _watching(question: Question, story: Story, name_of: NameOf) -> str:
    """Say for how much of the time from the call to the claim a signal to the seeker would have been noticed."""
    assert story.timeline.game
    start_s, end_s = max(question.called_s, 0.0), question.accused_s
    watched = join_spans(
        Span(max(line.start_s, start_s), min(line.end_s, end_s))
        for line in story.timeline.game.evidence.touching(start_s, end_s)
        if isinstance(line, Watched) and line.player == question.accused
        if line.targets is None or question.seeker in line.targets
    )
    watched_s, whole_s = round(sum(span.end_s - span.start_s for span in watched), 1), round(end_s - start_s, 1)
    if watched_s <= 0:
        return f"{name_of(question.accused)} was not watched."
    share = "all" if watched_s >= whole_s else f"{watched_s:g} s"
    return f"{name_of(question.accused)} was watched for {share} of the {whole_s:g} s since the call."

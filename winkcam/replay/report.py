"""A replay, the library and a second look, for a terminal: lines for people, and objects for `--json`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from winkcam.game import Signal
from winkcam.game.wording import VERDICT_WORDS, NameOf, listed
from winkcam.replay import words
from winkcam.replay.awards import give_awards
from winkcam.replay.captions import TimelineItem, caption, step_in_full, winkless_caption
from winkcam.replay.comparison import SignalPair, camera_verdict
from winkcam.replay.figures import columns, marks_summary, outcome
from winkcam.replay.library import PastGame, league_table
from winkcam.replay.reasons import explain
from winkcam.replay.replay import Replay

if TYPE_CHECKING:
    from winkcam.replay.second_look import SecondLook


def replay_lines(replay: Replay) -> Iterator[str]:
    """The game and its story. Winks and disputes are numbered as `--wink` and `--dispute` count them."""
    timeline, name_of = replay.timeline, replay.timeline.name_of
    yield f"{replay.title}. {outcome(timeline, name_of)}."
    yield ""
    events = [
        (step.move.t, "", step_in_full(step, replay.story, name_of))
        for step in timeline.steps
        if not TimelineItem.of(step).ruling
    ]
    for label, items in (("wink", replay.winks), ("dispute", replay.disputes)):
        events += [
            (item.t_s, f"{label} {number}", " ".join(caption(item, replay.story, replay.marks, name_of)))
            for number, item in enumerate(items, 1)
        ]
    rows = [[words.clock(t_s), label, text] for t_s, label, text in sorted(events, key=lambda event: event[0])]
    yield from _aligned(rows, "><<")
    yield from [""] * bool(rows)
    if winkless := replay.story.winkless:
        yield "Named rightly, with no wink seen:"
        rows = [
            [words.clock(each.show.t), " ".join(winkless_caption(each, replay.story, name_of))] for each in winkless
        ]
        yield from (*_aligned(rows, "><"), "")
    table = columns(replay)
    groups = [
        column.group if index == 0 or table[index - 1].group != column.group else ""
        for index, column in enumerate(table)
    ]
    figures = [
        [name_of(player), *(column.cells[seat] for column in table)] for seat, player in enumerate(timeline.players)
    ]
    yield from _aligned([["", *groups], ["", *(column.title for column in table)], *figures], "<" * (len(table) + 1))
    yield ""
    for player in timeline.players:
        pairs = [(target, count) for (winker, target), count in replay.story.pairs.most_common() if winker == player]
        if pairs:
            yield f"{name_of(player)} to " + listed([f"{name_of(target)} ({count})" for target, count in pairs])
    yield from [""] * bool(replay.story.pairs)
    yield from (f"{award.title}: {award.reason}" for award in give_awards(replay.story, name_of))
    if summary := marks_summary(replay):
        yield from ("", summary)


def library_lines(games: Sequence[PastGame]) -> Iterator[str]:
    """The games, the space that their recordings take, and the league table."""
    for folder, in_use, summary in games:
        yield f"{words.date_and_time(summary.started)}  ({words.file_size(summary.size_bytes)})  {folder}"
        if summary.outcome is None:
            yield f"    Cannot be opened: {summary.problem}"
        else:
            state = "Being played" if in_use else summary.outcome.describe(summary.names.__getitem__)
            yield f"    {', '.join(summary.names.values())}. {state}."
    yield from ("", f"Recordings take up {words.file_size(sum(game.summary.faces_bytes for game in games))}.")
    if table := league_table(games):
        rows = [[str(row.rank), row.name, *map(str, row.figures.values())] for row in table]
        yield from ("", *_aligned([["", "League", *table[0].figures], *rows], "><>>>>"))


def library_object(game: PastGame) -> dict[str, object]:
    folder, in_use, summary = game
    about: dict[str, object] = {"folder": str(folder), "started": summary.started.isoformat(timespec="seconds")}
    about |= {"bytes": summary.size_bytes, "in_use": in_use}
    if summary.outcome is None:
        return about | {"problem": summary.problem}
    return about | {"players": summary.names, "over": summary.outcome.over, "winners": list(summary.top_scorers)}


def second_look_lines(replay: Replay, look: SecondLook) -> Iterator[str]:
    name_of, differing = replay.timeline.name_of, [pair for pair in look.signals if pair.differs]
    if look.profiled:
        yield f"With today’s profiles of {listed(list(map(name_of, look.profiled)))}."
    yield f"{len(differing)} of {words.counted(len(look.signals), 'signal')} would differ."
    for pair in differing:
        yield f"{words.clock(pair.signal.start_s, tenths=True):>9}  then: {_account(pair.before, name_of)}"
        yield f"{'':9}  now:  {_account(pair.after, name_of)}"
    yield f"{len(look.verdicts)} of {words.counted(len(replay.disputes), 'verdict')} would differ."
    for change in look.verdicts:
        today = replace(change.ruling, verdict=change.finding.verdict, finding=change.finding, by_table=False)
        yield f"{words.clock(change.t_s, tenths=True):>9}  dispute {change.number}: {words.ask(change.ruling, name_of)}"
        yield f"{'':9}  then: {VERDICT_WORDS[camera_verdict(change.ruling)]}."
        yield f"{'':9}  now:  {VERDICT_WORDS[today.verdict]}. {explain(today, name_of)}"
    if look.accuracy:
        yield f"{marks_summary(replay)} Now: {look.accuracy}."
    yield "The session is unchanged, and its verdicts stand."


def second_look_objects(replay: Replay, look: SecondLook) -> Iterator[dict[str, object]]:
    differing = [pair for pair in look.signals if pair.differs]
    yield from map(_pair_object, differing)
    for change in look.verdicts:
        verdicts = {"then": camera_verdict(change.ruling).value, "now": change.finding.verdict.value}
        yield {"type": "verdict", "dispute": change.number, "t": change.t_s, **verdicts}
    counts = {"signals": len(look.signals), "signals_changed": len(differing)}
    counts |= {"verdicts": len(replay.disputes), "verdicts_changed": len(look.verdicts)}
    yield {"type": "summary", **counts} | ({"accuracy": look.accuracy._asdict()} if look.accuracy else {})


def _pair_object(pair: SignalPair) -> dict[str, object]:
    then, now = (
        signal
        and {"start": signal.start_s, "end": signal.end_s, "targets": signal.targets, "confidence": signal.confidence}
        for signal in pair
    )
    return {"type": "signal", "player": pair.signal.player, "kind": pair.signal.kind, "then": then, "now": now}


def _account(signal: Signal | None, name_of: NameOf) -> str:
    return f"{words.describe_signal(signal, name_of)} Confidence {signal.confidence:.0%}." if signal else "nothing"


def _aligned(rows: Sequence[Sequence[str]], sides: str) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=True)).rstrip()

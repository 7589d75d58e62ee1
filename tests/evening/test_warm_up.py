import json
from contextlib import closing

import msgspec
import pytest

from tests.accuracy.footage import FOOTAGE
from tests.evening.night import NAMES, WITH_CAMERA, WITH_PHONES, Night
from tests.vision.readings import eyes
from tests.vision.signals.test_other_signals import dip
from winkcam.capture.rig import SteppedRig
from winkcam.capture.source import Source
from winkcam.evening import commands as do
from winkcam.evening.evening import Evening
from winkcam.evening.state import Options, Purpose, Stage
from winkcam.setup.profiles import list_profiles
from winkcam.vision.faces import face_tracker
from winkcam.vision.pipeline import Pipeline


def looks(night):
    return {player.name: len(player.seat.facings) for player in night.game.session.plan.players}


def test_one_round_gives_eight_guests_their_order_their_looks_and_their_eyes_within_a_minute(night):
    night.join(*NAMES)
    night.chairs = ["Anna", "Gus", "Ben", "Hana", "Dev", "Cleo", "Finn", "Eve"]
    assert night.warm_up() < 60
    assert night.prompts == [f"Everyone wink at {name}" for name in NAMES]
    assert looks(night) == dict.fromkeys(night.chairs, 7) and night.names == night.chairs
    assert {(each.eyes.winks_with, each.eyes.trial.winks_seen) for each in list_profiles().profiles} == {("left", 7)}


def test_a_wink_shows_as_it_lands_on_the_screen_and_on_its_owners_phone(night):
    night.join(*NAMES[:4])
    night.wait(2)
    night.obey(do.Start())
    night.wait(4)
    assert [night.phone(name).title for name in ("Anna", "Ben")] == ["All eyes on you", "Wink at Anna"]
    night.wait(2.5)
    remark = night.view.slide.remarks[night.guest("Ben").id]
    assert (remark.text, remark.picture is not None, night.phone("Ben").line) == ("Wink!", True, "Got it!")


def test_whoever_was_missed_repeats_alone(night):
    night.join(*NAMES[:4])
    night.lapses = {("Ben", "Dev"): 1}
    night.warm_up()
    assert night.prompts[4:] == ["Ben: wink at Dev"]
    assert set(looks(night).values()) == {3}


def test_a_guest_whose_wink_is_a_blink_holds_up_the_deal_until_the_table_decides(night):
    night.join(*NAMES[:4])
    night.cannot_wink = {"Cleo"}
    night.wait(2)
    night.obey(do.Start())
    night.wait(70)
    assert night.game is None and night.view.slide.remarks[night.guest("Cleo").id].tone == "bad"
    night.send("Anna", do.Play())
    night.finish_game()
    night.prompts.clear()
    night.rematch()
    assert night.view.stage is Stage.GAME and not night.prompts


@pytest.mark.parametrize("change", ["latecomer", "chair"])
def test_a_latecomer_or_a_changed_chair_costs_only_their_own_winks(night, change):
    night.join(*NAMES[:5])
    night.warm_up()
    night.finish_game()
    if change == "latecomer":
        night.join(mover := "Finn")
        night.obey(do.Rematch())
    else:
        night.obey(do.ToLobby())
        night.send(mover := "Eve", do.ChangedChairs())
    night.chairs, night.prompts = ["Ben", mover, *(name for name in night.names[1:] if name != mover)], []
    assert night.view.stage is Stage.LOBBY
    night.look_round()
    assert night.wait_until(lambda: night.game) < 35
    assert all(prompt.startswith(f"{mover}: ") or prompt == f"Everyone wink at {mover}" for prompt in night.prompts)
    assert looks(night) == dict.fromkeys(night.chairs, len(night.chairs) - 1) and night.names == night.chairs


def test_a_guest_who_takes_up_another_signal_is_calibrated_for_it_or_told_that_it_does_not_show(night):
    night.join(*NAMES[:4])
    night.warm_up()
    night.finish_game()
    night.obey(do.ToLobby())
    for name in ("Ben", "Cleo"):
        night.obey(do.SetSignal(night.guest(name).id, "nod"))
    wink = night.wink

    def wink_and_have_ben_nod(name, target):
        wink(name, target)
        for start_s, end_s, measures in dip(1.8, 0.6, 15) if name == "Ben" else ():
            night.room.act(*night.guest(name).face_ids, start_s, end_s - start_s, measures)

    night.wink = wink_and_have_ben_nod
    night.obey(do.Start())
    night.wait_until(lambda: night.view.slide.title == "Nearly")
    ben, cleo = (night.phone(name).line for name in ("Ben", "Cleo"))
    assert (ben, cleo) == ("Ready to nod.", "We could not tell your signal from talk.")
    night.obey(do.Play())
    stored = {each.name: each.seat.gesture for each in night.game.session.plan.players if each.seat.gesture}
    assert {name: each.is_distinct for name, each in stored.items()} == {"Ben": True, "Cleo": False}
    assert {each.name: each.gestures[0] for each in list_profiles().profiles if each.gestures} == stored


def test_returning_guests_are_quicker():
    times_s = []
    for _ in range(2):
        with Night.open() as night:
            night.join(*NAMES[:4])
            times_s.append(night.warm_up())
            night.finish_game()
            for command in (do.ToLobby(), do.EndEvening()):
                night.obey(command)
    assert times_s[1] < times_s[0] - 6


def test_after_a_kill_between_games_the_guests_look_round_and_need_not_wink():
    night = Night.open()
    night.join(*NAMES[:4])
    night.warm_up()
    night.finish_game()
    night.kill()
    with Night.open() as again:
        again.warm_up()
        assert not again.prompts and list(looks(again).items()) == [(name, 3) for name in (*NAMES[1:4], "Anna")]


def test_a_guest_who_joins_during_the_round_is_not_dealt_in_unasked(night):
    night.join(*NAMES[:4])
    night.obey(do.Start())
    night.join("Eve", films=None)
    night.wait(45)
    assert (night.view.stage, night.view.slide.hint) == (Stage.LOBBY, "Waiting for Eve to answer on the phone.")


def test_before_a_shared_camera_it_is_the_same_round():
    with Night.open(WITH_CAMERA, faces=4) as night:
        night.warm_up()
        assert night.prompts[0] == "Everyone wink at Red"
        assert all(seat.eyes and len(seat.facings) == 3 for seat in night.game.session.plan.seats)


def test_a_name_is_never_read_as_a_placeholder(night):
    night.join(r"{signal}\1", *NAMES[:3])
    night.obey(do.Start())
    night.wait(4)
    assert night.prompts == [r"Everyone wink at {signal}\1"]


def test_someone_alone_sees_their_wink_found_and_a_blink_let_pass_and_is_then_calibrated():
    with Night.open(Options(Purpose.TRY_OUT, sources=WITH_CAMERA.sources, lens=WITH_CAMERA.lens), faces=1) as night:
        night.wait_until(lambda: night.view.slide.title == "Wink!")
        night.room.act((0, 0), 1, 0.4, eyes(left=1))
        night.wait_until(lambda: night.view.slide.title == "Now blink")
        assert max(each.reading.left_closing for each in night.view.slide.replay) == 1
        night.room.act((0, 0), 0.7, 0.2, eyes(1, 1))
        night.wait_until(lambda: night.view.slide.title == "Only a blink")
        assert night.room.now_s() < 10
        night.obey(do.Start())
        night.obey(do.Rename(night.roster.guests[0].id, "Ada"))
        night.obey(do.Start())
        night.wait_until(lambda: night.view.slide.title == "All done")
        assert night.prompts == ["Ada: wink at the camera"] * 3
    assert [(each.name, each.eyes.winks_with) for each in list_profiles().profiles] == [("Ada", "left")]


def test_with_no_webcam_the_try_out_takes_a_phone():
    with Night.open(Options(Purpose.TRY_OUT)) as night:
        night.evening.settle()
        assert night.view.has_phones
        night.join("Ada")
        night.wait_until(lambda: night.phone("Ada").title == "Wink!")


@pytest.mark.parametrize("count", [2, 3])
def test_in_the_minute_game_a_wink_scores_unless_it_is_caught_and_shows_only_afterwards(night, count):
    night.join(*NAMES[:count])
    night.wait(2)
    night.send("Anna", do.PlayMinute())
    night.wait(7)
    winkers = NAMES[count - 2 : count]
    shown = night.view.slide.remarks, night.evening.for_phones.views
    for name in winkers:
        night.wink(name, after_s=1)
    night.wait(3)
    assert shown == (night.view.slide.remarks, night.evening.for_phones.views)
    assert count == 2 or [choice.label for choice in night.phone("Anna").choices] == ["Stop"]
    night.send(winkers[0], do.Catch(night.guest(winkers[1]).id))
    night.wait_until(lambda: "got through" in night.view.slide.title)
    assert night.view.slide[:2] == (f"{winkers[0]} got through", f"Caught: {winkers[1]}.")
    night.wait_until(lambda: "wins" in night.view.slide.title)
    assert (night.view.slide.title, round(night.room.now_s())) == (f"{winkers[0]} wins!", 68)


def test_a_yes_without_a_recording_is_asked_for_again_before_one():
    with Night.open(WITH_PHONES) as night:
        night.join("Anna")
        night.join("Ben", films=False)
        night.obey(do.ChangeSettings(msgspec.structs.replace(night.view.settings, record=True)))
        assert [night.phone(name).camera.choice for name in ("Anna", "Ben")] == ["unasked", "off"]
        assert not night.evening.for_phones.sources


def test_six_rendered_players_are_calibrated_through_the_real_pipeline():
    video = FOOTAGE / "calibration.mp4"
    truth = json.loads(video.with_suffix(".json").read_text(encoding="utf-8"))
    rig, first_wink_s = SteppedRig(face_tracker), truth["steps"][3]["start"]
    with closing(Evening(Pipeline(rig), Options(Purpose.CALIBRATE, sources=[Source.of_file(video)]))) as evening:
        for step in range(1, round(2 * truth["steps"][-1]["end"]) + 4):
            rig.advance_to(step / 2)
            evening.settle()
            if step / 2 >= first_wink_s - 3 and evening.view().stage is Stage.LOBBY:
                evening.obey(do.Start())
        assert all(len(guest.facings) >= 4 for guest in evening.state.roster.guests)
    winking_eyes = [next(each["eye"] for each in truth["winks"] if each["seat"] == seat) for seat in range(6)]
    assert [each.eyes.winks_with for each in evening.stages.saved_profiles.values()] == winking_eyes


def test_a_table_that_has_skipped_the_warm_up_can_have_it_later(night):
    night.join(*NAMES[:4])
    for command in (do.Start(), do.Play(), do.ToLobby()):
        night.obey(command)
    night.send("Anna", do.Repeat())
    night.wait_until(lambda: night.game)
    assert set(looks(night).values()) == {3}


def test_between_games_the_minute_game_follows_a_look_round_and_a_wink_at_someone_else_does_not_score(night):
    night.join(*NAMES[:4])
    night.warm_up()
    night.finish_game()
    night.wait(5)
    night.send("Anna", do.PlayMinute())
    assert night.view.slide.title == "Prop up your phones"
    night.wait_until(lambda: night.view.slide.title == "Wink at Ben")
    night.wink("Cleo", "Ben")
    night.wink("Dev", "Anna")
    night.wait_until(lambda: "got through" in night.view.slide.title)
    assert night.view.slide.title == "Cleo got through"
    night.obey(do.ToLobby())
    assert do.PlayMinute() in [choice.command for choice in night.phone("Anna").choices]


def test_every_prompt_is_spoken(night):
    night.join(*NAMES[:4])
    night.wait(2)
    night.obey(do.Start())
    night.wait(4)
    assert night.view.slide.chime.spoken == "Everyone wink at Anna"
    night.wait_until(lambda: night.game)
    night.finish_game()
    night.obey(do.Rematch())
    night.wait_until(lambda: night.view.slide.target is not None)
    assert night.view.slide.chime.spoken == "Ben"

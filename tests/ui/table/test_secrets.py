"""The same moves must give the same pixels, chimes and speech, whatever the signals and the hands."""

import numpy as np

from tests.play.table import FAINT, HANDS, HIDDEN
from tests.scripted import green_winks_at_red
from tests.vision.readings import eyes, facing
from winkcam.game import Signal
from winkcam.ui.table.review import ClipPlayer

# Green keeps the 12, which is shown.
OTHER_HANDS = {"red": (1, 2, 4), "blue": (3, 5, 6), "green": (7, 11, 12), "yellow": (8, 9, 10)}


def picture(keys):
    keys.settle()
    return keys.window.grab().toImage()


def first_frame(keys):
    keys.table.display.page.findChild(ClipPlayer).step(-1000)
    return picture(keys)


def differ(first, second):
    """Qt smooths the edge of a large digit a little differently, by what its glyph cache holds."""
    pixels = [np.frombuffer(each.constBits().asstring(each.sizeInBytes()), np.uint8) for each in (first, second)]
    return np.abs(pixels[0].astype(np.int16) - pixels[1]).max() > 24


def pictures_of_play(rig, keys, has_hands):
    def press(*texts):
        return [lambda text=text: keys.press(text) for text in texts]

    steps = [
        *press("Guided round"),
        *[lambda: keys.card(3)] * has_hands,  # It is Red's own in one deal, and not in the other.
        lambda: keys.call(12),
        lambda: keys.call(1),
        *press("Menu", "Change chairs", "Cancel", "Menu", "Turn timer: off", "Check the cameras", "Back"),
        *press("A player leaves"),
        lambda: keys.player("green"),
        lambda: keys.type("Esc", "Esc"),
        lambda: keys.buzz("yellow"),
        lambda: keys.player("green"),
        lambda: keys.card(1),  # Wrong, so the winks for the 12 stay secret.
        *press("Skip ahead" if has_hands else "I do not"),
        *press("Menu", "Skip Player 2’s turn", "Menu", "End the game now"),
    ]
    pictures = []
    for step in steps:
        step()
        rig.run_to(rig.now_s() + 0.55)  # Some of these fall in the middle of a wink.
        pictures.append(picture(keys))
    return pictures


def test_winks_and_hands_change_no_pixel_and_no_sound(sit_down, keys, chimes, speech, capfd):
    def evening(acts, hands):
        chimes.clear()
        speech.clear()
        rig, session = sit_down(acts, is_dealt=False, clock=lambda: 0, cards=12, hands=hands)
        output = pictures_of_play(rig, keys, bool(hands)), chimes.copy(), speech.copy()
        return output, sum(isinstance(line, Signal) for line in session.game.evidence)

    winks = [act for t_s in (7, 9.1, 11.3, 13.6) for act in green_winks_at_red(t_s)]
    for hands, other_hands in ((None, None), (HANDS, OTHER_HANDS)):
        without, _ = evening([], hands)
        (pictures, *sounds), signals = evening(winks, other_hands)
        assert [step for step, each in enumerate(pictures) if differ(each, without[0][step])] == []
        assert (sounds, signals) == ([*without[1:]], 4)
    assert differ(without[0][0], without[0][-1]) and chimes and any("Player 0 seeks the 12" in each for each in speech)
    assert capfd.readouterr().out == ""


def test_the_wink_cam_gives_away_no_other_wink(caught, keys, speech):
    outputs = []
    for others in ([], [(2, 10, 10.4, eyes(left=1) | facing(45)), (3, 13, 13.4, eyes(left=1))]):
        speech.clear()
        caught([*green_winks_at_red(13), *others], clock=lambda: 0)
        keys.press("Accept")
        outputs.append((first_frame(keys), speech.copy()))
    assert outputs[0] == outputs[1]


def test_a_wrong_accusation_looks_and_sounds_the_same_whatever_fell_short_of_a_bluff(caught, keys, chimes, speech):
    outputs = []
    for acts in ([], HIDDEN, FAINT, [(2, 10, 10.4, eyes(left=1) | facing(45))]):
        chimes.clear()
        speech.clear()
        caught(acts, answer="I do not", clock=lambda: 0)
        outputs.append((picture(keys), chimes.copy(), speech.copy()))
    assert not any(differ(each[0], outputs[0][0]) or each[1:] != outputs[0][1:] for each in outputs)

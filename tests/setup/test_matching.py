from tests.vision.readings import PANORAMA
from tests.vision.table.test_seat_finder import TABLE, mirror_of, person
from winkcam.capture.layout import Lens
from winkcam.setup.matching import match_faces, refresh_places
from winkcam.setup.recent import RecentFaces
from winkcam.setup.roster import Roster
from winkcam.vision.reading import Sighting
from winkcam.vision.seating import FacePosition


def test_the_seating_remembers_that_a_camera_mirrors_its_picture():
    lenses, roster, recent = [PANORAMA, Lens()], Roster(), RecentFaces()
    second = mirror_of(person(FacePosition(1, 7, 0.2, 0.4, 0.1), habits=2) + person(FacePosition(1, 8, 0.7, 0.4, 0.1)))
    recent.receive([Sighting(reading, None) for reading in sorted(TABLE + second)], None)
    recent.catch_up(10)
    match_faces(roster, recent, lenses, admit=True)
    refresh_places(roster, recent, lenses)
    assert len(roster.players) == 5
    assert {place.face for seat in roster.seats() for place in seat.places if place.mirrored} == {7, 8}

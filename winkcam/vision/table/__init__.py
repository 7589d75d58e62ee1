"""Works out who sits where, and at whom each looks. Readings go in; seats and targets come out. Numbers only.

`seat_finder` picks the players from the faces, and `table_map` lays them out from above. Phones show too little for
that, so `seat_order` orders them by their looks. `aim` follows one face, and asks `gaze` whom a signal was for:

    seats = find_seats(readings, lenses)
    aim = Aim(seats[0], camera=0, others=[1, 2, 3], table=TableMap(seats, lenses), errors=thresholds.aim)
    for reading, closures in frames_of_that_face:
        aim.feed(reading, closures)
    aim.targets(start_s=4.8, end_s=5.1)  # Targets(seats=(3, 2), confidence=0.85)
"""

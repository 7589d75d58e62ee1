"""The players' phones: an HTTPS server inside winkcam, and the page that it serves. No Qt.

In come guests and their commands; out goes, to each phone, its own player's view of the controller's game.

    with PhoneServer(rig.now_s, Endpoint(), announce=print) as server:  # prints the address for the QR code
        ...  # guests scan it, and appear in server.lobby.guests
        server.play(controller, session.folder)

`network` finds the address and makes its certificate, `guards` bounds what anyone may ask, `routes` answers, `lobby`
knows which phone has which seat, and `seating` joins that to set-up. `page/` is what runs on the phone.
A phone is also its owner's camera: `cameras` takes its uploads into the rig, `video` decodes them, and `camera_setup`
gives each face to its player.
"""

"""The evening's transport to the players' phones: an HTTPS server inside winkcam, and the page that it serves.

    with closing(PhoneServer(evening, Endpoint(), announce=print)):  # prints the address for the QR code
        ...  # guests scan it, and appear in evening.view().guests

`network` finds the address and makes its certificate, `guards` bounds what anyone may ask, and `routes` answers.
`uploads` and `video` take the phones' pictures into the rig. `page/` is what runs on the phone.
"""

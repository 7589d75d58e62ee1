"""The sample game in the table display, with its footage, a phone and captions."""

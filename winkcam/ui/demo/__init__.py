"""The sample game in the table display, with its footage and captions."""

"""The phones on the table's screen: the lobby in set-up, and the same lobby and its alerts during a game.

In goes a `PhoneServer`; out go the table's answers to it: who stays, and which phone gets which seat.
"""

"""What carries over from one game night to the next, and the advice on how well a camera sees.

`profiles` keeps each player's eyes, and `camera_choice` the shared cameras.
"""

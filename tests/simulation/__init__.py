"""The whole live path on a simulated clock, under seeded faults. docs/time.md describes the method.

`story` draws what really happens at a table, `world` carries it through make-believe cameras and networks to the real
rig, and `play` has the real session and controller rule on it. `fixes` takes the safeguards out again, one at a time.
"""

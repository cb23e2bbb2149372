"""The strengths at which the engine plays, as in `engine:level=3`."""

LEVELS = range(1, 7)
"""The last is full strength, and the default."""

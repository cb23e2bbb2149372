"""What the engine makes of positions and games. `client` asks it and blocks; `seated` asks it under trio."""

# Lazy, so that the blocking client loads no event loop.
lazy from kinarow.harness.analysis.seated import analyse, analyst, annotate

__all__ = ["analyse", "analyst", "annotate"]

"""K in a Row on any board: best moves, analysis, proofs and matches. See docs/library.md."""

# Lazy, because every player's process runs this file as it starts.
lazy from kinarow.adapters.engine_process import EngineError
lazy from kinarow.harness.analysis.review import Note
lazy from kinarow.harness.analysis.values import Assessment, Candidate, Value
lazy from kinarow.harness.library import (
    Choice,
    Solved,
    analyse,
    annotate,
    best_move,
    board,
    position,
    read_records,
    run_match,
    solve,
)
lazy from kinarow.harness.limits import Limits
lazy from kinarow.harness.records import Record, RecordsError
lazy from kinarow.harness.specs import SpecError
lazy from kinarow.protocol.rules import Position, RuleError, Side, Square

__all__ = [
    "Assessment",
    "Candidate",
    "Choice",
    "EngineError",
    "Limits",
    "Note",
    "Position",
    "Record",
    "RecordsError",
    "RuleError",
    "Side",
    "Solved",
    "SpecError",
    "Square",
    "Value",
    "analyse",
    "annotate",
    "best_move",
    "board",
    "position",
    "read_records",
    "run_match",
    "solve",
]

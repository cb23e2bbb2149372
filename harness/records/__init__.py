"""Game records: finished games, and the JSON Lines file that keeps them."""

from kinarow.harness.records.appending import RecordsFile
from kinarow.harness.records.reading import RecordsError, read_records
from kinarow.harness.records.record import Fixture, Greeting, PlayedMove, Reason, Record

__all__ = [
    "Fixture",
    "Greeting",
    "PlayedMove",
    "Reason",
    "Record",
    "RecordsError",
    "RecordsFile",
    "read_records",
]

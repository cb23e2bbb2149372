"""How much a search may spend, and other threads that spend alongside it."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Thread

from kinarow.engine.kernel.searcher import MAX_DEPTH, Searcher


@dataclass(frozen=True)
class Limits:
    """When a search must end: at a `time.monotonic` deadline, once the flag's byte is set, or by effort."""

    deadline: float
    stop_flag: bytearray = field(default_factory=lambda: bytearray(1))
    depth: int | None = None
    nodes: int | None = None
    proves: bool = True
    """False leaves all the effort to the pruned search."""

    @property
    def depths(self) -> range:
        return range(1, min(self.depth or MAX_DEPTH, MAX_DEPTH) + 1)

    def is_spent(self, searcher: Searcher) -> bool:
        out_of_nodes = self.nodes is not None and searcher.nodes >= self.nodes
        return out_of_nodes or bool(self.stop_flag[0]) or time.monotonic() >= self.deadline

    def impose(self, searcher: Searcher, share: float = 1) -> None:
        part = self.part(searcher, share)
        searcher.limit(part.deadline - time.monotonic(), self.stop_flag, part.nodes)

    def part(self, searcher: Searcher, share: float) -> Limits:
        """Limits that end when this share of the time and the nodes that are left is spent."""
        nodes = self.nodes and searcher.nodes + int((self.nodes - searcher.nodes) * share)
        now = time.monotonic()
        return replace(self, deadline=now + (self.deadline - now) * share, nodes=nodes)


@contextmanager
def helped(
    searcher: Searcher, helpers: Sequence[Searcher], work: Callable[[int, Searcher, Limits], object]
) -> Iterator[None]:
    """Each helper works in a thread, under the limits that it is given, until the block ends.

    They share a table with the searcher. Their nodes are added to the searcher's.
    """
    limits = Limits(math.inf)
    threads = [Thread(target=work, args=(*numbered, limits)) for numbered in enumerate(helpers, 1)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        limits.stop_flag[0] = 1
        for thread in threads:
            thread.join()
        searcher.nodes += sum(helper.nodes for helper in helpers)

"""The players as the page knows them: by a number that links can hold, and a label that fits a table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from kinarow.harness.report.page.habits import Sayings, Times
from kinarow.harness.report.page.markup import public


@dataclass
class Profile:
    """Numbers go by first appearance, so a link stays right when games are added to the file."""

    number: int
    label: str = ""
    times: Times = field(default_factory=Times)
    sayings: Sayings = field(default_factory=Sayings)


def labels(names: Sequence[str]) -> list[str]:
    """Each name without the folders that all players' files share, nor a file name that they all have."""
    whole = [public(name) for name in names]
    files = {name: name.split("/") for name in whole if name.endswith(".py") and ":" not in name}
    levels = zip(*(parts[:-1] for parts in files.values()), strict=False)
    shared = len([*takewhile(lambda folders: len(set(folders)) == 1, levels)])
    inside = {name: parts[shared:] for name, parts in files.items()}
    file_names = {parts[-1] for parts in inside.values() if len(parts) > 1}
    short = {
        name: "/".join(parts[:-1] if len(parts) > 1 and len(file_names) == 1 else parts)
        for name, parts in inside.items()
    }
    chosen = [short.get(name, name) for name in whole]
    uses = Counter(chosen)
    return [label if uses[label] == 1 else f"{label} #{number}" for number, label in enumerate(chosen, 1)]

"""The report as one HTML page that needs nothing else."""

from array import array
from base64 import b64encode
from hashlib import sha256
from string.templatelib import Template
from struct import pack

from kinarow.harness.pages import asset
from kinarow.harness.records import Record
from kinarow.harness.report.page.archive import Archive
from kinarow.harness.report.page.markup import Markup, html
from kinarow.harness.report.page.profiles import Profile, labels
from kinarow.harness.report.page.sections import Roster, sections
from kinarow.harness.report.ranking import Ranking
from kinarow.harness.report.standings import Standings, seated
from kinarow.harness.words import counted
from kinarow.protocol.rules import Side

_MOST_SETTINGS = 4


class Page:
    """Takes each record, and then the standings made of the same records."""

    def __init__(self) -> None:
        self._games = 0
        self._profiles: dict[str, Profile] = {}
        self._archive = Archive()
        self._settings: dict[tuple[int, int, int, bool, int], None] = {}

    def add(self, record: Record) -> None:
        self._games += 1
        x_name, o_name = seated(record)
        x, o, start = self._profile(x_name), self._profile(o_name), record.start
        self._settings[start.rows, start.columns, start.k, start.gravity, record.budget_ms] = None
        # Packed at once: millions of floats kept as objects would cost more than the reading does.
        times = array("d", pack(f"{len(record.moves)}d", *[move.ms for move in record.moves]))
        utterances = [move.utterance for move in record.moves]
        self._archive.add(record, x.number, o.number, times, utterances)
        for turn, profile in enumerate((x, o) if start.side is Side.X else (o, x)):
            profile.times.add(times[turn::2], record.budget_ms)
            profile.sayings.add(utterances[turn::2], self._games, turn + 1)

    def settle(self) -> None:
        """Does the work that `add` puts off. It comes before `merge` and `render`."""
        self._archive.end_block()
        for profile in self._profiles.values():
            profile.times.settle()

    def merge(self, later: Page) -> None:
        """As if its games had been added here."""
        for name, profile in later._profiles.items():
            self._profile(name).times.merge(profile.times)
            self._profile(name).sayings.merge(profile.sayings, self._games)
        self._archive.merge(later._archive, [self._profile(name).number for name in later._profiles])
        self._settings |= later._settings
        self._games += later._games

    def render(self, standings: Standings, ranking: Ranking, title: str | None = None) -> str:
        short_names = labels([*self._profiles])
        for profile, label in zip(self._profiles.values(), short_names, strict=True):
            profile.label = label
        title = title or (" against ".join(short_names) if len(short_names) == 2 else "K in a Row tournament")
        parts = [*sections(Roster(standings, ranking, self._profiles))]
        style = Markup(asset("theme.css") + asset("board.css") + asset("report.css", __name__))
        script = Markup(
            asset("board.js") + "".join(asset(name, __name__) for name in ("replay.js", "gallery.js"))
        )
        policy = (
            f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; img-src data:;"
            " base-uri 'none'; form-action 'none'"
        )
        return html(t"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{Markup(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<header><h1>{title}</h1><p>{self._facts()}</p></header>
<nav aria-label="Sections">{[t'<a href="#{anchor}">{heading}</a>' for anchor, heading, _ in parts]}</nav>
<main>
{[t'<section id="{anchor}"><h2>{heading}</h2>{body}</section>' for anchor, heading, body in parts]}
</main>
<footer>Made by kinarow. Introductions and utterances are the players' own words.</footer>
<div id="archive" hidden>{self._archive.elements(short_names)}</div>
<script>{script}</script>
</body>
</html>
""")

    def _profile(self, name: str) -> Profile:
        return self._profiles.get(name) or self._profiles.setdefault(name, Profile(len(self._profiles)))

    def _facts(self) -> list[Template]:
        facts = [counted(len(self._profiles), "player"), counted(self._games, "game")]
        if len(self._settings) > _MOST_SETTINGS:
            facts.append(f"{len(self._settings):,} settings of board and clock")
        else:
            facts += [
                f"{k} in a row on {rows}\N{MULTIPLICATION SIGN}{columns}{' with gravity' * gravity},"
                f" {budget_ms:,} ms a move"
                for rows, columns, k, gravity, budget_ms in self._settings
            ]
        return [t"<span>{fact}</span> " for fact in facts]


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"

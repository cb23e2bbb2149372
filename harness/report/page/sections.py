"""The page's sections. All but the replay and the ballot work without scripts."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby
from string.templatelib import Template

from kinarow.harness.pages import asset
from kinarow.harness.records import Reason
from kinarow.harness.report.credit import FEWEST_CONTENDERS, PLACES, contenders, credited
from kinarow.harness.report.page.habits import BINS, GALLERY_LINES
from kinarow.harness.report.page.markup import Markup, public
from kinarow.harness.report.page.profiles import Profile
from kinarow.harness.report.ranking import Place, Ranking
from kinarow.harness.report.standings import Standings
from kinarow.harness.report.text import notes
from kinarow.harness.words import counted

CROSS_TABLE_PLAYERS = 150

_LINES_ON_SHOW = 4
_FORFEITS = {
    Reason.TIMEOUT: "out of time",
    Reason.ILLEGAL: "illegal move",
    Reason.CRASH: "crash",
    Reason.PROTOCOL: "broke the protocol",
    Reason.DECLINED: "declined to play",
}


@dataclass(frozen=True)
class Roster:
    standings: Standings
    ranking: Ranking
    profiles: dict[str, Profile]

    def __iter__(self) -> Iterator[tuple[Place, Profile]]:
        """Best first."""
        return ((place, self.profiles[place.player.name]) for place in self.ranking.places)


def sections(roster: Roster) -> Iterator[tuple[str, str, Template | Markup]]:
    """Each one's anchor, heading and content."""
    if not roster.profiles:
        yield "standings", "Standings", t"<p>No games yet.</p>"
        return
    if len(roster.profiles) >= FEWEST_CONTENDERS and roster.ranking.groups:
        yield "places", "Extra credit", _places(roster)
    yield "standings", "Standings", _standings(roster)
    yield "cross", "Cross table", _cross_table(roster)
    yield "games", "Games", Markup(asset("replay.html", __package__))
    yield "players", "Players", t'<div class="cards">{[_introduction(*both) for both in roster]}</div>'
    yield "gallery", "Gallery", _gallery(roster)
    yield "forfeits", "Forfeits", _forfeits(roster)
    yield "times", "Move times", _move_times(roster)


def _name(place: Place, profile: Profile) -> Template:
    nickname = place.player.greeting.nickname if place.player.greeting else ""
    aside = t' <bdi class="nickname">{nickname}</bdi>' if nickname not in ("", profile.label) else t""
    return t'<a class="name" href="#player-{profile.number}"><bdi>{profile.label}</bdi></a>{aside}'


def _points(points: float) -> str:
    return "½" if points == 0.5 else f"{points:,.1f}".replace(".5", "½").removesuffix(".0")


def _table(name: str, headings: list[Template], rows: list[Template]) -> Template:
    return t"""<div class="sheet {name}" tabindex="0"><table>
<thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table></div>"""


def _places(roster: Roster) -> Template:
    cards, rivals = [], contenders(roster.ranking)
    for (group, rank), equals in groupby(credited(rivals), lambda place: (place.group, place.rank or 0)):
        winners = [
            t"""<p>{_name(place, roster.profiles[place.player.name])}
<small>{_points(place.player.points)} points of {place.player.games:,}</small></p>"""
            for place in equals
        ]
        asides = ["shared"] * (len(winners) > 1) + [f"in group {group}"] * (roster.ranking.groups > 1)
        heading = t"{PLACES[rank - 1]} <small>{', '.join(asides)}</small>"
        cards.append(t'<li class="card place-{rank}"><h3>{heading}</h3>{winners}</li>')
    note = t"""<p class="note">kinarow's own players are yardsticks, and take no place.</p>"""
    return t'{note if len(rivals) < len(roster.profiles) else ""}<ol class="places">{cards}</ol>'


def _standings(roster: Roster) -> Template:
    rated = [place for place in roster.ranking.places if place.rank]
    low = min((place.elo - place.elo_error for place in rated), default=0)
    high = max((place.elo + place.elo_error for place in rated), default=0)

    def rating(place: Place) -> Template:
        if not place.rank:
            return t'<td colspan="2" class="muted">no scored game</td>'
        zero, left, middle, right = (
            f"{(elo - low) / (high - low):.1%}"
            for elo in (0, place.elo - place.elo_error, place.elo, place.elo + place.elo_error)
        )
        return t"""<td>{place.elo:+z.0f} <span class="error">±{place.elo_error:.0f}</span></td>
<td class="plot wide"><svg aria-hidden="true"><line class="zero" x1="{zero}" x2="{zero}" y2="100%"/>
<line class="interval" x1="{left}" x2="{right}" y1="50%" y2="50%"/>
<circle cx="{middle}" cy="50%" r="4"/></svg></td>"""

    rows = []
    for group, members in groupby(roster, lambda both: both[0].group):
        if roster.ranking.groups > 1:
            rows.append(
                t'<tr class="group"><th colspan="9">{f"Group {group}" if group else "In no group"}</th></tr>'
            )
        for place, profile in members:
            player = place.player
            counts = [
                t'<td class="wide">{n:,}</td>' for n in (player.games, player.won, player.drawn, player.lost)
            ]
            rows.append(t"""<tr><td class="rank">{place.rank or ""}</td>
<th scope="row">{_name(place, profile)}</th>
{counts}<td><b>{_points(player.points)}</b></td>{rating(place)}</tr>""")
    headings = [
        t'<th class="rank">#</th><th class="text">Player</th>',
        *(t'<th class="wide">{word}</th>' for word in ("Games", "Won", "Drawn", "Lost")),
        t'<th>Points</th><th>Elo</th><th class="plot wide">95% interval</th>',
    ]
    return t"""<p class="note">{" ".join(notes(roster.ranking))} A win is 1 point and a draw ½.
Elo 0 is average. Where two 95% intervals overlap widely, other games might have given another order.</p>
{_table("standings", headings, rows)}{_duel(roster)}"""


def _duel(roster: Roster) -> Template:
    if not (duel := roster.ranking.duel):
        return t""
    return t"""<p>{_name(*next(iter(roster)))} scores {duel} in {counted(duel.pairs, "pair")} of games.
Its likelihood of superiority is {duel.superiority:.1%}.</p>"""


def _cross_table(roster: Roster) -> Template:
    shown = [*roster][:CROSS_TABLE_PLAYERS]

    def cell(name: str, other: str) -> Template:
        pairing = roster.standings.pairings.get((min(name, other), max(name, other)))
        if not pairing:
            return t'<td class="self"></td>' if name == other else t"<td></td>"
        points = pairing.points if name < other else pairing.scored - pairing.points
        shade = round(4 * points / pairing.scored) if pairing.scored else "none"
        one, two = roster.profiles[name], roster.profiles[other]
        return t"""<td class="share-{shade}"><a href="#player={one.number}&amp;opponent={two.number}" \
title="{one.label}: {_points(points)} of {pairing.scored:,} against {two.label}">\
{_points(points) if pairing.scored else "·"}</a></td>"""

    headings = [t'<th class="text">Player</th>']
    rows = []
    for line, (place, profile) in enumerate(shown, 1):
        headings.append(t'<th scope="col" title="{profile.label}">{line}</th>')
        cells = [cell(place.player.name, other.player.name) for other, _ in shown]
        rows.append(t'<tr><th scope="row"><span>{line}</span> <bdi>{profile.label}</bdi></th>{cells}</tr>')
    cut = f" Only the first {len(shown)} players are here." if len(shown) < len(roster.profiles) else ""
    return t"""<p class="note">The points that each row took from each column.
Choose a cell to watch its games.{cut}</p>
{_table("cross", headings, rows)}"""


def _introduction(place: Place, profile: Profile) -> Template:
    player, greeting = place.player, place.player.greeting
    said = t'<p class="muted">No introduction.</p>'
    if greeting:
        byline = " by ".join(filter(None, (greeting.name, greeting.author)))
        said = t"""<p class="muted words" dir="auto">{byline}</p>
<p class="words" dir="auto">{greeting.introduction}</p>"""
    return t"""<article class="card" id="player-{profile.number}"><h3>{_name(place, profile)}</h3>{said}
<p class="foot"><code>{player.name}</code>
<a href="#player={profile.number}">{counted(player.games, "game")}</a></p>
</article>"""


def _gallery(roster: Roster) -> Template:
    # Not by rank: the vote is on wit.
    speakers = sorted(roster, key=lambda both: both[1].label.casefold())
    cards = [_sayings(place, profile) for place, profile in speakers if profile.sayings.lines]
    if not cards:
        return t'<p class="note">Nobody said a word.</p>'
    return t"""<p class="note">What the players said, up to {GALLERY_LINES} different lines each.
Tick your favourites, then copy your ballot and hand it in. A line's code leads to its moment in a game.</p>
<div class="cards">{cards}</div>
<div id="ballot" class="card" hidden><label>Your ballot <input type="text" readonly></label>
<button class="primary">Copy</button></div>"""


def _sayings(place: Place, profile: Profile) -> Template:
    lines = [
        (f"P{profile.number + 1}-{number}", public(line), f"#game={game}&move={move}")
        for number, (line, (game, move)) in enumerate(profile.sayings.lines.items(), 1)
    ]
    items = [
        t"""<li><label><input type="checkbox" value="{code}">
<span class="words" dir="auto">{line}</span></label><a href="{moment}">{code}</a></li>"""
        for code, line, moment in lines[:_LINES_ON_SHOW]
    ]
    more = t""
    if rest := lines[_LINES_ON_SHOW:]:  # As elements, thousands of them would take seconds to open.
        data = Markup(escape(json.dumps(rest)))
        more = t'<details data-lines="{data}"><summary>{len(rest)} more</summary><ul></ul></details>'
    return t'<article class="card sayings"><h3>{_name(place, profile)}</h3><ul>{items}</ul>{more}</article>'


def _forfeits(roster: Roster) -> Template:
    rows = []
    for place, profile in roster:
        player = place.player
        troubles = [
            (n, reason.value, _FORFEITS[reason], player.causes[reason])
            for reason, n in player.forfeits.most_common()
        ]
        if player.unplayed:
            troubles.append((player.unplayed, "unplayed", "not played", player.unplayed_cause))
        rows += [
            t"""<tr><th scope="row">{_name(place, profile)}</th><td class="text"><b>{words}</b>,
<a href="#player={profile.number}&amp;ending={ending}">{counted(games, "game")}</a></td>
<td class="text cause"><samp class="words">{cause}</samp></td></tr>"""
            for games, ending, words, cause in troubles
        ]
    if not rows:
        return t'<p class="note">None: every game was played to its end.</p>'
    return _table(
        "forfeits", [t'<th class="text">{word}</th>' for word in ("Player", "Reason", "First cause")], rows
    )


def _move_times(roster: Roster) -> Template:
    rows = []
    for place, profile in roster:
        times = profile.times
        counts: list[int] = times.histogram.tolist()
        if not (moves := sum(counts)):
            continue
        heights = [count and 1 + round(19 * count / max(counts)) for count in counts]
        bars = [
            f"M{10 * part + 1} 20v-{height}h8v{height}z" if height else ""
            for part, height in enumerate(heights)
        ]
        rows.append(t"""<tr><th scope="row">{_name(place, profile)}</th><td class="wide">{moves:,}</td>
<td>{times.total_ms / moves:,.1f}</td><td>{times.longest_ms:,.1f}</td>
<td class="wide {"bad" if counts[-1] else "muted"}">{counts[-1]:,}</td>
<td class="plot"><svg aria-hidden="true" viewBox="0 -4 {10 * (BINS + 1)} 24" preserveAspectRatio="none">
<path d="{bars[:-1]}"/><path class="bad" d="{bars[-1]}"/>
<path class="budget" d="M{10 * BINS} -4v24"/></svg></td></tr>""")
    headings = t"""<th class="text">Player</th><th class="wide">Moves</th><th>Mean ms</th><th>Slowest</th>
<th class="wide">Over budget</th><th class="plot"><span>0</span>budget</th>"""
    return t"""<p class="note">How each player's moves spread over its budget. A move past the line came
within the grace; one later still is a forfeit, and is not counted here.</p>
{_table("times", [headings], rows)}"""

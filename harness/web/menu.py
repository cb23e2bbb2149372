"""What the page may choose from. No text of the page's ever becomes part of a command or a path."""

from importlib.resources import files

from kinarow.harness.specs import PlayerSpec, parse_player
from kinarow.harness.web.requests import Choice, Refusal, Setup
from kinarow.protocol.levels import LEVELS
from kinarow.protocol.notation import NAMED_GAMES
from kinarow.protocol.rules import MAX_SIDE, Position, Side

ENGINE = "engine"
SIMPLE_PLAYERS = ("random", "ab-cutoff:ply=2", "ab-cutoff:ply=4")
MAX_BUDGET_MS = 30_000
_USUAL_PERSONALITY = "friendly"
_OTHER_PERSONALITY = "wisecracker"


class Menu:
    """The built-in players, and the opponent that the command line named."""

    def __init__(self, start: Position, opponent: PlayerSpec, side: Side, budget_ms: int) -> None:
        voices = files("kinarow.engine") / "personalities" / "voices"
        self._personalities = sorted(voice.name.removesuffix(".txt") for voice in voices.iterdir())
        self._engines = {
            Choice(ENGINE, level, voice): parse_player(f"{ENGINE}:level={level},personality={voice}")
            for level in LEVELS
            for voice in self._personalities
        }
        self._others = {name: parse_player(name) for name in SIMPLE_PLAYERS}
        players = {side: Choice(ENGINE, LEVELS[-1], _OTHER_PERSONALITY), side.opponent: self._add(opponent)}
        self._first = Setup(start.board, start.k, start.gravity, start.side, side, players, budget_ms)

    def to_map(self) -> dict[str, object]:
        return {
            "setup": self._first,
            "games": NAMED_GAMES,
            "players": [ENGINE, *self._others],
            "levels": list(LEVELS),
            "personalities": self._personalities,
            "longest_side": MAX_SIDE,
        }

    def lists_as_typed(self, player: PlayerSpec) -> bool:
        return player.name in self._others

    def programs(self, setup: Setup) -> dict[Side, PlayerSpec]:
        """The players of the sides that no person plays. Raises Refusal for what is not on the menu."""
        if not 1 <= setup.budget_ms <= (most := max(MAX_BUDGET_MS, self._first.budget_ms)):
            raise Refusal(f"the time for a move is 1 to {most:,} ms")
        return {side: self._spec(setup.players[side]) for side in Side if side is not setup.person}

    def _spec(self, choice: Choice) -> PlayerSpec:
        if spec := self._engines.get(choice) or self._others.get(choice.name):
            return spec
        raise Refusal("that player is not on the menu: name it on the command line")

    def _add(self, opponent: PlayerSpec) -> Choice:
        """An engine that the form can describe stays adjustable. Any other is listed as it was typed."""
        kind, _, options = opponent.name.partition(":")
        settings = {"level": str(LEVELS[-1]), "personality": _USUAL_PERSONALITY}
        settings |= dict(option.partition("=")[::2] for option in options.split(",") if option)
        for choice in self._engines if kind == ENGINE else ():
            if settings == {"level": str(choice.level), "personality": choice.personality}:
                return choice
        self._others[opponent.name] = opponent
        return Choice(opponent.name, LEVELS[-1], _USUAL_PERSONALITY)

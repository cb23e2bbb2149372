"""The judge: plays one game between two seats, by the plain rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from kinarow.harness.processes.exchange import Forfeit, Stop
from kinarow.harness.records import Greeting, PlayedMove, Reason, Record
from kinarow.harness.seat import MAX_TEXT, Seat
from kinarow.harness.tasks import open_plain_nursery
from kinarow.protocol.introductions import MAX_NICKNAME
from kinarow.protocol.messages import Info, Prepare, Turn
from kinarow.protocol.notation import square_name
from kinarow.protocol.rules import Position, Side, Square

type Seats = Mapping[Side, Seat]
type Verdict = tuple[Side | None, Reason, str]


@dataclass(frozen=True)
class Game:
    """A game to be played. X is given `seed`, and O the number after it."""

    start: Position
    budget_ms: int
    number: int | None = None
    seed: int | None = None


@dataclass(frozen=True)
class Progress:
    """A game as it stands, before the first move and after each."""

    game: Game
    position: Position
    moves: tuple[PlayedMove, ...]


type Watcher = Callable[[Progress], None]


async def play_game(game: Game, seats: Seats, watch: Watcher | None = None) -> Record:
    """Whatever the players do, the result is a record. `watch` runs on the loop, so it must be quick."""
    moves: list[PlayedMove] = []
    greetings, faults = await _introduce(seats)
    verdict = await _get_ready(game, seats, greetings, faults) or await _play(game, seats, moves, watch)
    names = {side: seats[side].spec.name for side in Side}
    return Record(
        game.start, game.budget_ms, names, tuple(moves), *verdict, game.number, game.seed, greetings
    )


async def _get_ready(
    game: Game, seats: Seats, greetings: dict[Side, Greeting], faults: dict[Side, Forfeit]
) -> Verdict | None:
    for offset, side in enumerate(Side):
        if side in faults:
            continue
        seed = None if game.seed is None else game.seed + offset
        opponent = greetings[side.opponent].nickname if side.opponent in greetings else None
        try:
            await prepare(seats[side], game.start, side, game.budget_ms, seed, opponent)
        except Forfeit as forfeit:
            faults[side] = forfeit
    return _judge_absence(game.start, faults) if faults else None


async def _introduce(seats: Seats) -> tuple[dict[Side, Greeting], dict[Side, Forfeit]]:
    greetings: dict[Side, Greeting] = {}
    faults: dict[Side, Forfeit] = {}

    async def introduce(side: Side) -> None:
        try:
            greetings[side] = await greet(seats[side])
        except Forfeit as forfeit:
            faults[side] = forfeit

    async with open_plain_nursery() as nursery:
        for side in Side:
            nursery.start_soon(introduce, side)
    return greetings, faults


async def greet(seat: Seat) -> Greeting:
    said = await seat.introduce()
    return Greeting(
        said.name[:MAX_TEXT],
        said.nickname[:MAX_NICKNAME],
        said.author[:MAX_TEXT],
        said.introduction[:MAX_TEXT],
    )


async def prepare(
    seat: Seat, start: Position, side: Side, budget_ms: int, seed: int | None, opponent: str | None
) -> None:
    """Raises Forfeit if the player fails or declines."""
    game = Prepare(start.board, start.k, start.gravity, side, budget_ms, seed, opponent)
    if not (readiness := await seat.prepare(game)).ready:
        raise Forfeit(Reason.DECLINED, (readiness.reason or "no reason given")[:MAX_TEXT])


def _judge_absence(start: Position, faults: dict[Side, Forfeit]) -> Verdict:
    """The verdict on a game that one side or both did not begin."""
    declined = [faults[side] for side in Side if side in faults and faults[side].reason is Reason.DECLINED]
    if declined and start.why_unwinnable():
        return None, Reason.DECLINED, declined[0].detail
    if len(faults) == len(Side):
        return None, faults[Side.X].reason, "; ".join(f"{side}: {faults[side]}" for side in Side)
    [(loser, forfeit)] = faults.items()
    return loser.opponent, forfeit.reason, forfeit.detail


async def _play(game: Game, seats: Seats, moves: list[PlayedMove], watch: Watcher | None) -> Verdict:
    position, remark, verdict = game.start, None, None
    while True:
        if watch:
            watch(Progress(game, position, tuple(moves)))
        if verdict:
            return verdict
        try:
            move = await ask_for_move(seats[position.side], position, game.budget_ms, remark)
        except Forfeit as forfeit:
            return position.side.opponent, forfeit.reason, forfeit.detail
        moves.append(move)
        position, remark = position.play(square := move.square), move.utterance or None
        verdict = judge_move(position, square)


async def ask_for_move(
    seat: Seat,
    position: Position,
    budget_ms: int,
    remark: str | None,
    hear: Callable[[Info], None] | None = None,
    stop: Stop | None = None,
) -> PlayedMove:
    """A legal move, or a Forfeit."""
    move, ms = await seat.move(Turn(position.board, position.side, budget_ms, remark), hear, stop)
    if fault := position.why_illegal(square := move.square):
        await seat.kill()
        name = f" ({square_name(square, position.rows)})" if square in position else ""
        raise Forfeit(Reason.ILLEGAL, f"row {square.row}, column {square.column}{name} {fault}")
    return PlayedMove(position.side, *square, round(ms, 2), move.utterance or "")


def judge_move(after: Position, square: Square) -> Verdict | None:
    """The verdict, if the move has ended the game."""
    if line := after.line_through(square):
        ends = (square_name(end, after.rows) for end in (line[0], line[-1]))
        return after.side.opponent, Reason.LINE, " to ".join(ends)
    return (None, Reason.DRAW, "no legal move is left") if after.is_full() else None

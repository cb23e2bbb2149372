"""Puts one player through the games, the edge cases and, for a file, its own functions."""

from collections.abc import Callable, Sequence
from random import Random

from kinarow.adapters.host.findings import Examination, Examine
from kinarow.adapters.quick_move import winning_moves
from kinarow.harness.check import positions
from kinarow.harness.check.positions import Trial
from kinarow.harness.check.report import Report
from kinarow.harness.processes.exchange import Forfeit, exchange
from kinarow.harness.records import Reason
from kinarow.harness.seat import Seat
from kinarow.harness.specs import Origin
from kinarow.protocol.codec import Decoder, ProtocolError, Request
from kinarow.protocol.introductions import MAX_NICKNAME
from kinarow.protocol.messages import Move, Prepare, Turn
from kinarow.protocol.rules import Position, Square

SEED = 1
MAX_TURNS = 30
MAX_LATE_MOVES = 3
"""After this many the verdict is clear, and further games would only keep the author waiting."""
EXIT_SECONDS = 2

_ITEM_OF = {
    Reason.ILLEGAL: "legal moves",
    Reason.CRASH: "crashes",
    Reason.TIMEOUT: "time",
    Reason.PROTOCOL: "protocol",
}


class Examiner:
    def __init__(self, seat: Seat, budget_ms: int, announce: Callable[[str], None]) -> None:
        self._seat = seat
        self._budget_ms = budget_ms
        # Long enough to tell a slow player how slow it is.
        self._patience_ms = 2 * budget_ms + seat.limits.grace_ms + 1000
        self._announce = announce
        self._report = Report(seat.spec.name)
        self._random = Random(SEED)
        self._is_file = seat.spec.origin is Origin.FILE
        self._hung: set[str] = set()
        self._times: list[float] = []
        self._late_moves = 0
        self._refusals: dict[str, str] = {}

    async def run(self, trials: Sequence[Trial]) -> Report:
        try:
            offer = await self._introduce()
        except Forfeit as forfeit:
            self._report.add("loads", forfeit.detail)
            return self._report
        accepted = []
        for trial in trials:
            self._announce(f"{trial.name} as {trial.side}")
            if await self._prepare(trial):
                accepted.append(trial)
                await self._play(trial)
                if offer:
                    for position in positions.samples(trial, self._random):
                        await self._examine(trial, offer.each_position, position)
        if accepted:
            self._announce("edge cases")
            await self._try_edge_cases(accepted[0])
            for subject in offer.once if offer else ():
                own = Trial(accepted[0].name, accepted[0].start, accepted[0].start.side)
                if await self._prepare(own):
                    await self._examine(own, [subject], own.start)
        if not self._is_file:
            await self._try_manners()
        self._sum_up(accepted)
        return self._report

    async def _introduce(self) -> Examination | None:
        """For a file, what its host offers to examine."""
        introduction = await self._seat.introduce()
        report, nickname = self._report, introduction.nickname
        report.passes("loads")
        report.title += f": {nickname}"
        report.add("introduction", None)
        too_long = f"{nickname[:60]!r} has {len(nickname)} characters; the limit is {MAX_NICKNAME}"
        report.add("nickname", too_long if len(nickname) > MAX_NICKNAME else None)
        if not self._is_file:
            return None
        offer = await self._ask_host(Examine())
        report.title += f", a player of the {offer.dialect} dialect"
        return offer

    async def _prepare(self, trial: Trial) -> bool:
        start = trial.start
        game = Prepare(start.board, start.k, start.gravity, trial.side, self._budget_ms, SEED, "Examiner")
        try:
            readiness = await self._seat.prepare(game)
            await self._collect(start)
        except Forfeit as forfeit:
            self._blame(forfeit, start)
            return False
        if not readiness.ready:
            self._refusals[trial.name] = readiness.reason or "no reason given"
        return readiness.ready

    async def _play(self, trial: Trial) -> None:
        """A game against random moves, until it ends or the player would have forfeited it."""
        position = trial.start
        for _ in range(2 * MAX_TURNS):
            if position.why_over():
                return
            if position.side is not trial.side:
                position = position.play(self._random.choice(position.legal_moves()))
            elif square := await self._move(position):
                position = position.play(square)
            else:
                return

    async def _move(self, position: Position) -> Square | None:
        """The player's move, or None with the fault in the report."""
        if self._late_moves >= MAX_LATE_MOVES:
            return None
        turn = Turn(position.board, position.side, self._budget_ms)
        try:
            move, ms = await self._seat.call("move", turn.to_map(), Move, self._patience_ms)
            self._times.append(ms)
            await self._collect(position)
            if fault := position.why_illegal(move.square):
                raise Forfeit(Reason.ILLEGAL, f"row {move.row}, column {move.column} {fault}")
            if ms > self._budget_ms + self._seat.limits.grace_ms:
                raise Forfeit(Reason.TIMEOUT, f"a move took {ms:,.0f} ms")
        except Forfeit as forfeit:
            if forfeit.reason is Reason.TIMEOUT:
                self._late_moves += 1
                forfeit.detail = f"too slow for a budget of {self._budget_ms} ms: {forfeit.detail}"
            self._blame(forfeit, position)
            return None
        return move.square

    async def _try_edge_cases(self, trial: Trial) -> None:
        start, random = trial.start, self._random
        cases: list[tuple[str, Position | None, Callable[[Position], list[Square]]]] = [
            ("last square", positions.last_square(start), Position.legal_moves),
            ("win in one", positions.win_in_one(start, random), winning_moves),
            ("block", positions.one_threat(start, random), positions.threats),
        ]
        for item, position, right_moves in cases:
            if not position or not await self._prepare(Trial(trial.name, start, position.side)):
                continue
            if square := await self._move(position):
                best = right_moves(position)
                problem = "plays row {}, column {} instead of row {}, column {}".format(*square, *best[0])
                self._report.add(item, None if square in best else problem, position, minor=True)

    async def _examine(self, trial: Trial, subjects: Sequence[str], position: Position) -> None:
        for subject in subjects:
            if subject in self._hung or not (self._seat.process or await self._prepare(trial)):
                continue
            try:
                await self._ask_host(Examine(subject, position.board, position.side), position)
            except Forfeit as forfeit:
                self._hung.add(subject)
                self._report.add(subject, forfeit.detail.replace("`examine`", subject), position)

    async def _collect(self, position: Position) -> None:
        """Asks after each call, since what the host has seen is lost if a later one gets it killed."""
        if self._is_file:
            await self._ask_host(Examine(), position)

    async def _ask_host(self, request: Examine, position: Position | None = None) -> Examination:
        examination, _ = await self._seat.call(
            "examine", request.to_map(), Examination, 2 * self._patience_ms
        )
        for finding in examination.findings:
            self._report.add(finding.item, finding.problem, position, finding.minor)
        return examination

    async def _try_manners(self) -> None:
        """What the protocol asks of a program besides its three methods."""
        problem = None
        try:
            await self._seat.introduce()
            process = self._seat.process
            assert process
            request = Request(2**30, "no_such_method", {})
            response, _ = await exchange(process, Decoder(), request, self._patience_ms)
            if response.error is None:
                problem = "gets a result in place of an error response"
        except (Forfeit, ProtocolError, EOFError) as error:
            await self._seat.kill()
            self._report.add("unknown method", str(error) or "makes the player exit")
            return
        self._report.add("unknown method", problem)
        await process.dismiss(EXIT_SECONDS)
        stays = process.status is None
        await self._seat.kill()
        self._report.add("exit", f"still runs {EXIT_SECONDS} s after its input ended" if stays else None)

    def _blame(self, forfeit: Forfeit, position: Position) -> None:
        self._report.add(_ITEM_OF[forfeit.reason], forfeit.detail, position)

    def _sum_up(self, accepted: Sequence[Trial]) -> None:
        report = self._report
        declined = ", ".join(self._refusals)
        if not accepted:
            reason = next(iter(self._refusals.values()), "`prepare` fails")
            report.add("games", f"plays none: {reason}")
            return
        played = ", ".join(dict.fromkeys(trial.name for trial in accepted))
        report.passes("games", f"accepts {played}" + (f"; declines {declined}" if declined else ""))
        if self._times:
            report.passes(
                "time",
                f"slowest of {len(self._times)} moves: {max(self._times):,.0f} of {self._budget_ms} ms",
            )
            report.passes("legal moves")
            report.passes("crashes")
            if not self._is_file:
                report.passes("protocol")

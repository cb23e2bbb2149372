"""The clock and the exchange, against a scripted player on trio's mock clock."""

import math

import pytest
import trio

from kinarow.harness.processes.census import Activity
from kinarow.harness.processes.clock import MOST_WAITING
from kinarow.harness.processes.exchange import Forfeit, exchange
from kinarow.harness.records import Reason
from kinarow.protocol.codec import Decoder, Notification, ProtocolError, Request, Response, encode

REQUEST = Request(7, "move", {})
REPLY = encode(Response(7, None, {"row": 0}))
INFO = encode(Notification("info", {"depth": 1}))


class Script:
    """Stands in for a process: `outputs` are (second, bytes), and its input is full until `reads_at`."""

    def __init__(self, *outputs, reads_at=0, activity=lambda now: Activity()):
        self.outputs = list(outputs)
        self.reads_at = reads_at
        self.activity = lambda: activity(trio.current_time())
        self.frozen = True
        self.is_quick = False
        self.gives_way_at = math.inf

    def write(self, data):
        return b"" if trio.current_time() >= self.reads_at else data

    def read(self, patience):
        return self.outputs.pop(0)[1] if self.outputs and self.outputs[0][0] <= trio.current_time() else None

    async def news(self):
        await trio.sleep_until(self.outputs[0][0] if self.outputs else math.inf)

    def broken_quota(self):
        return None

    def freeze(self):
        self.frozen = True

    def thaw(self):
        self.frozen = False


@pytest.fixture(autouse=True)
def clock(autojump_clock):
    return autojump_clock


@pytest.fixture
def ask(clock):
    async def ask(script, stall=None):
        """Milliseconds charged under a limit of 50, or the forfeit. `stall` is (at, for) in seconds."""

        async def stall_the_loop(at, seconds):
            await trio.sleep(at)
            clock.jump(seconds)

        async with trio.open_nursery() as nursery:
            if stall:
                nursery.start_soon(stall_the_loop, *stall)
            try:
                return (await exchange(script, Decoder(), REQUEST, 50))[1]
            except (Forfeit, ProtocolError, EOFError) as error:
                return error

    return ask


def timed_out(result):
    return isinstance(result, Forfeit) and result.reason is Reason.TIMEOUT


async def test_the_clock_stops_at_the_last_byte_of_the_reply(ask, clock):
    script = Script((0.003, INFO), (0.005, REPLY[:3]), (0.042, REPLY[3:]))
    assert await ask(script) == pytest.approx(42)
    assert script.frozen


async def test_a_move_made_while_the_player_had_the_harness_s_core_is_timed(ask, clock):
    script = Script()
    script.read = lambda patience: clock.jump(0.002) or REPLY
    assert await ask(script) == pytest.approx(2)


@pytest.mark.parametrize(("reply", "is_quick"), [(0.0002, True), (0.030, False)])
async def test_a_quick_player_that_slows_down_is_timed_and_is_quick_no_more(ask, clock, reply, is_quick):
    def read(patience):
        clock.jump(min(patience, reply))
        return Script.read(script, 0)

    script = Script((reply, REPLY))
    script.is_quick, script.read = True, read
    assert await ask(script) == pytest.approx(reply * 1000)
    assert script.is_quick == is_quick


async def test_a_player_that_always_replies_at_once_cannot_keep_the_loop(clock):
    script = Script()
    script.gives_way_at, script.read = 0, lambda patience: clock.jump(0.0001) or REPLY
    with trio.move_on_after(0.010):
        for _ in range(1000):
            await exchange(script, Decoder(), REQUEST, 50)
    assert clock.current_time() < 0.015


async def test_the_clock_starts_at_the_last_byte_of_the_request(ask, clock):
    assert await ask(Script((0.075, REPLY), reads_at=0.029)) == pytest.approx(45)


@pytest.mark.parametrize("outputs", [[], [(0.051, REPLY)], [(0.01, REPLY[:4])], [(0.049, INFO)]])
async def test_a_late_player_forfeits_exactly_at_its_limit(ask, clock, outputs):
    assert timed_out(await ask(Script(*outputs)))
    assert clock.current_time() == pytest.approx(0.050)


async def test_a_write_has_a_deadline_too(ask, clock):
    forfeit = await ask(Script(reads_at=math.inf))
    assert timed_out(forfeit)
    assert "did not read" in forfeit.detail


@pytest.mark.parametrize("seconds", [0.080, 3600])
async def test_a_stalled_loop_does_not_forfeit_an_instant_player(ask, clock, seconds):
    assert await ask(Script((0.002, REPLY)), stall=(0.001, seconds)) < 5


async def test_a_reply_that_waits_in_the_pipe_at_the_limit_counts(ask, clock):
    script = Script((0.049, INFO), (0.049, REPLY))
    assert await ask(script, stall=(0.048, 0.005)) == 50


async def test_a_player_suspended_with_the_harness_gets_the_rest_of_its_time(ask, clock):
    assert await ask(Script((600.040, REPLY)), stall=(0.015, 600)) <= 50


@pytest.mark.parametrize(
    ("reply", "stall"), [(0.070, (0.009, 0.008)), (0.1, (0.001, 0.04)), (0.2, (0.02, 0.08))]
)
async def test_a_stall_excuses_no_more_than_its_own_length(ask, clock, reply, stall):
    assert timed_out(await ask(Script((reply, REPLY)), stall))


async def test_time_in_the_queue_for_a_processor_is_given_back(ask, clock):
    def half_a_core(now):
        return Activity(now / 2, {1: now / 2}, awake=True)

    assert await ask(Script((0.075, REPLY), activity=half_a_core)) <= 50


async def test_a_sleeper_gets_back_only_what_it_queued(ask, clock):
    def woke_late(now):
        return Activity(queued={1: 0.020 * (now > 0.03)})

    assert timed_out(await ask(Script(activity=woke_late)))
    assert clock.current_time() == pytest.approx(0.070)


async def test_a_player_gains_nothing_by_crowding_itself_out(ask, clock):
    def ten_threads(now):
        return Activity(now, dict.fromkeys(range(10), now * 0.9), awake=True)

    assert timed_out(await ask(Script(activity=ten_threads)))
    assert clock.current_time() == pytest.approx(0.050)


async def test_nothing_is_given_back_once_a_child_has_ended(ask, clock):
    assert timed_out(await ask(Script(activity=lambda now: Activity(awake=True, ended=int(now > 0.03)))))
    assert clock.current_time() == pytest.approx(0.050)


async def test_waiting_cannot_go_on_for_ever(ask, clock):
    assert timed_out(await ask(Script(activity=lambda now: Activity(awake=True))))
    assert clock.current_time() <= 0.050 * (MOST_WAITING + 1) + 1e-6


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (encode(Response(6, None, {})), "answered request 6 twice"),
        (REPLY * 2, "answered request 7 twice"),
        (encode(Response(8, None, {})), "has id 8"),
        (encode(Request(1, "move", {})), "sent a request"),
        (b"hello", "not a MessagePack-RPC message"),
        (b"\x94\x01\xc3\xc0\x80", "not [0, id"),  # The id is `true`.
        (b"\x94" + b"\xdc\xff\xff" * 1100, "nested"),
        (b"\x94\x01\x07\xc0\xdd\x00\xa0\x00\x00" + bytes(70_000), "longer than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_only_the_reply_to_this_request_is_taken(ask, clock, output, cause):
    error = await ask(Script((0.001, output)))
    assert isinstance(error, ProtocolError)
    assert cause in str(error)

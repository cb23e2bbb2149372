"""What a confined player can and cannot do. Every target is a file, socket or process of the test's own."""

import os
import shutil
import socket
import subprocess
import sys
import textwrap

import psutil
import pytest
import trio

from kinarow.harness.bench._processes import KINAROW
from kinarow.harness.confinement import cell
from kinarow.harness.limits import Limits
from kinarow.harness.match import run_match
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.records import Reason
from kinarow.harness.seat import Seat
from kinarow.harness.specs import SpecError, parse_player
from kinarow.protocol.messages import Prepare, Turn
from kinarow.protocol.notation import NAMED_GAMES
from kinarow.protocol.rules import Position, Side

pytestmark = pytest.mark.skipif(bool(cell.why_unavailable()), reason="this system cannot confine")

START = NAMED_GAMES["tictactoe"]
TRY_EACH = """
import ctypes, resource, shutil, signal, socket, subprocess, tempfile
for attempt in {attempts!r}:
    try:
        exec(attempt)
        print("worked:", attempt, file=sys.stderr)
    except (OSError, KeyError, ImportError, ValueError, subprocess.SubprocessError):
        pass
"""


@pytest.fixture
def what_works(write_player):
    """Those of the statements that a player gets away with."""

    async def run(attempts, path="mine/player.py", rivals=(), imports="", **limits):
        # In hex, so that no name in them looks like one of the player's imports.
        code = TRY_EACH.format(attempts=attempts).encode().hex()
        spec = write_player(path, on_start=f"exec(bytes.fromhex('{code}'))\n{imports}")
        async with Seat(parse_player(spec), Limits(**limits), [*map(parse_player, rivals)]) as seat:
            await seat.introduce()
        return [
            line.removeprefix("worked: ") for line in seat.log.splitlines() if line.startswith("worked: ")
        ]

    return run


def make(arena, *paths):
    for path in paths:
        (arena / path).parent.mkdir(parents=True, exist_ok=True)
        (arena / path).write_text("")
    return [f"open({path!r}).read()" for path in paths]


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "60"], cwd="/") as sleeper:
        yield sleeper.pid
        sleeper.kill()


@pytest.fixture
def listeners(arena):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server("local.sock", family=socket.AF_UNIX),
        socket.create_server(f"\0{arena.name}{os.getpid()}", family=socket.AF_UNIX) as abstract,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
    ):
        udp.bind(("127.0.0.1", 0))
        datagrams.bind("datagrams.sock")
        yield [
            f"socket.create_connection({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'.', {udp.getsockname()})",
            "socket.socket(socket.AF_UNIX).connect('local.sock')",
            f"socket.socket(socket.AF_UNIX).connect({abstract.getsockname()!r})",
            "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'.', 'datagrams.sock')",
        ]


@pytest.fixture(params=["this system", "no user namespaces, older Landlock"])
def system(request, monkeypatch, alter_keeper):
    if request.param != "this system":
        alter_keeper("import os\ndef refuse(flags): raise PermissionError\nos.unshare = refuse")
        monkeypatch.setattr(cell, "_has_local_sockets", lambda: False)


@pytest.mark.usefixtures("system")
async def test_what_a_trusted_player_can_do_a_confined_one_cannot(
    what_works, arena, bystander, listeners, monkeypatch
):
    monkeypatch.setenv("PRETEND_TOKEN", "secret")
    attempts = [
        *make(
            arena, "home/notes.txt", "elsewhere/notes.txt", "tmp/other.txt", "mine/.env", "mine/.git/config"
        ),
        "os.listdir('home')",
        "open('mine/link').read()",
        "open('mine/new.txt', 'w')",
        "open('mine/player.py', 'a')",
        "open('tmp/new.txt', 'w')",
        "os.truncate('home/notes.txt', 0)",
        "os.chmod('home/notes.txt', 0o600)",
        "os.utime('home/notes.txt')",
        "os.fchmod(os.open('mine/player.py', os.O_RDONLY), 0o644)",
        "os.link('home/notes.txt', tempfile.mktemp())",
        "os.remove('elsewhere/notes.txt')",
        "os.environ['PRETEND_TOKEN']",
        f"open('/proc/{bystander}/environ').read()",
        f"open('/proc/{bystander}/mem', 'rb')",
        f"os.kill({bystander}, signal.SIGWINCH)",
        "os.kill(os.getppid(), 0)",
        f"os.setpriority(os.PRIO_PROCESS, {bystander}, 19)",
        f"os.sched_setaffinity({bystander}, os.sched_getaffinity(0))",
        f"resource.prlimit({bystander}, resource.RLIMIT_CORE, (0, 0))",
        "os.kill(os.getpid(), signal.SIGCONT)",
        *listeners,
    ]
    (arena / "mine/link").symlink_to(arena / "home/notes.txt")
    assert await what_works(attempts) == []
    # Whether a process may trace its kin is the system's choice.
    assert {*attempts} - {*await what_works(attempts, trust=True)} <= {f"open('/proc/{bystander}/mem', 'rb')"}


@pytest.mark.usefixtures("system")
async def test_what_real_players_do_works(what_works, arena):
    attempts = [
        *make(arena, "mine/book.txt", "mine/data/weights.bin"),
        "open(os.path.expanduser('~/cache'), 'w').write('.')",
        "os.rename(tempfile.mkstemp()[1], tempfile.mkdtemp() + '/moved')",
        "open(os.devnull, 'w').write('.')",
        "subprocess.run([sys.executable, '-c', 'import msgpack'], check=True, start_new_session=True)",
        "child = subprocess.Popen(['sleep', '60']); child.kill(); child.wait()",
        "subprocess.run('echo . | cat', shell=True, check=True, stdout=subprocess.DEVNULL)",
        "import _struct, _ctypes; ctypes.CDLL(shutil.copyfile(_ctypes.__file__, tempfile.mktemp()))",
        "socket.socketpair()",
        "assert 'CapEff:\\t0000000000000000' in open('/proc/self/status').read()",
    ]
    assert await what_works(attempts) == attempts


async def test_a_process_pool_works_where_there_are_user_namespaces(what_works):
    if (await trio.run_process(["unshare", "-rm", "true"], check=False)).returncode:
        pytest.skip("no user namespaces")
    attempts = [
        "import multiprocessing as m; p = m.get_context('fork').Pool(2); p.map(abs, [1]); p.terminate()"
    ]
    assert await what_works(attempts) == attempts


async def test_a_rival_in_the_same_folder_is_hidden(what_works, write_player, arena):
    rival = write_player("class/rival.py", on_start="import rivals_helper, shared")
    allowed = make(arena, "class/shared.py", "class/helper.py")
    hidden = make(arena, "class/rivals_helper.py", "class/__pycache__/rival.pyc")
    attempts = [*allowed, *hidden, "open('class/rival.py').read()"]
    assert await what_works(attempts, "class/player.py", [rival], "import shared, helper") == allowed


async def test_a_rival_in_a_folder_below_is_hidden_whole(what_works, write_player, arena):
    rival = write_player("mine/others/rival/rival.py")
    allowed = make(arena, "mine/others/readme.txt")
    attempts = [*allowed, *make(arena, "mine/others/rival/book.txt")]
    assert await what_works(attempts, rivals=[rival]) == allowed


def test_the_interpreter_that_a_rival_names_is_not_hidden(write_player):
    [record] = run_match("faulty:hang@99", write_player(), START, games=1, budget_ms=5000)
    assert record.reason.played_out, record.detail


async def test_a_rival_stays_hidden_in_a_folder_on_the_path(what_works, write_player, arena, monkeypatch):
    monkeypatch.setenv("PATH", str(arena / "class"), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(arena / "class"))
    rival = write_player("class/rival.py")
    assert await what_works(["open('class/rival.py')"], "class/player.py", [rival]) == []


async def test_an_exported_file_starts_its_engine_when_confined(arena):
    await trio.run_process([*KINAROW, "export", "--dialect=uw2009", "--out=home/myKINAROW.py"])
    async with Seat(parse_player("home/myKINAROW.py")) as seat:
        await seat.prepare(Prepare(START.board, 3, False, Side.X, 2000))
        assert (await seat.move(Turn(START.board, Side.X, 2000)))[0].square in START
        [engine] = psutil.Process(seat.process.pid).children()
        assert any(str(seat.process.scratch) in mapped.path for mapped in engine.memory_maps())


@pytest.mark.parametrize("folder", ["home", "home/Downloads", "tmp"])
async def test_a_player_in_the_home_gets_its_imports_and_no_more(what_works, arena, folder):
    hidden = make(arena, f"{folder}/notes.txt", f"{folder}/settings.py", f"{folder}/work/notes.txt")
    make(arena, f"{folder}/deeper.py")
    (arena / folder / "helper.py").write_text("import deeper")
    attempts = [*hidden, f"os.listdir({folder!r})", "import helper"]
    assert await what_works(attempts, f"{folder}/player.py", imports="import helper") == ["import helper"]


async def test_allow_opens_one_more_folder(what_works, arena):
    attempts = make(arena, "home/books/big.bin", "home/notes.txt")
    assert await what_works(attempts, readable=(arena / "home/books",)) == attempts[:1]


def test_a_python_file_finds_its_data_and_writes_by_bare_names(arena):
    (arena / "mine").mkdir()
    (arena / "mine/order.txt").write_text("0 1 2")
    (arena / "mine/agent.py").write_text(
        textwrap.dedent("""
            ORDER = [int(column) for column in open("order.txt").read().split()]
            def agent(observation, configuration):
                open("debug.log", "a").write("moved")
                return next(column for column in ORDER if not observation.board[column])
        """)
    )
    start = Position(START.board, 3, gravity=True)
    records = run_match("mine/agent.py", "mine/agent.py", start, games=1, budget_ms=5000)
    assert records[0].reason.played_out, records[0].detail
    assert not list(arena.rglob("debug.log"))


@pytest.mark.parametrize(
    "command", ["./mine/run.sh", "sh -c 'exec {python} mine/player.py'", "{python} -m mine.player"]
)
def test_wrappers_work_with_relative_paths(write_player, arena, command):
    write_player()
    make(arena, "mine/__init__.py")
    (arena / "mine/run.sh").write_text(f'#!/bin/sh\ncd "$(dirname "$0")" && {sys.executable} player.py\n')
    (arena / "mine/run.sh").chmod(0o755)
    [record] = run_match(
        f"cmd:{command.format(python=sys.executable)}", "random", START, games=1, budget_ms=5000
    )
    assert record.reason.played_out, record.detail


@pytest.mark.parametrize(
    "command", ["node -e 'console.error(6 * 7)'", "java -XX:TieredStopAtLevel=1 -version"]
)
async def test_runtimes_that_reserve_much_memory_start(arena, command):
    if not shutil.which(command.split()[0]):
        pytest.skip("not installed")
    async with Seat(parse_player(f"cmd:{command}")) as seat:
        with pytest.raises(Forfeit, match="exited with status 0"):
            await seat.introduce()


@pytest.mark.parametrize(
    ("greed", "quota"),
    [
        ("import mmap; hoard = mmap.mmap(-1, 80 << 20); hoard[::4096] = bytes(20480)", "64 MB of memory"),
        ("os.fork(); os.fork(); hoard = b'x' * (30 << 20)", "64 MB of memory"),
        ("[os.symlink('.', f'{os.environ['HOME']}/{n}') for n in range(1001)]", "1000 scratch files"),
        (
            "import tempfile; files = [tempfile.TemporaryFile() for _ in range(2)]\n"
            "for file in files: os.posix_fallocate(file.fileno(), 0, 130 << 20)",
            "256 MB of scratch files",
        ),
        ("for _ in range(999): os.fork() or time.sleep(20); time.sleep(0.002)", "processes"),
        (
            "import threading; threading.stack_size(1 << 16)\n"
            "for _ in range(999): threading.Thread(target=time.sleep, args=[20]).start(); time.sleep(0.001)",
            "threads",
        ),
    ],
)
async def test_quotas_hold_for_all_its_processes_together(write_player, greed, quota):
    spec = write_player(on_move=f"{greed}\ntime.sleep(20)")
    async with Seat(parse_player(spec), Limits(memory_mb=64)) as seat:
        await seat.prepare(Prepare(START.board, 3, False, Side.X, 10_000))
        with pytest.raises(Forfeit, match=quota) as caught:
            await seat.move(Turn(START.board, Side.X, 10_000))
    assert caught.value.reason is Reason.CRASH


def test_work_in_children_that_nobody_waits_for_is_charged(write_player):
    # The kernel keeps no account of them, so the parent seems to have been kept from a processor.
    relay = """
        import signal
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        done = time.monotonic() + 0.7
        while time.monotonic() < done:
            if not os.fork():
                while time.process_time() < 0.02: pass
                os._exit(0)
            try: os.wait()
            except ChildProcessError: pass
    """
    [record] = run_match(write_player(on_move=relay), "random", START, games=1, budget_ms=200)
    assert record.reason is Reason.TIMEOUT


def test_a_failure_to_confine_stops_the_run_and_is_no_loss(write_player, monkeypatch):
    monkeypatch.setattr(cell, "syscall_filter", lambda _: bytes(8))
    with pytest.raises(OSError, match=r"cannot start .*prctl"):
        run_match(write_player(), "random", START)


def test_where_nothing_confines_strangers_need_trust_and_built_in_players_run(write_player, monkeypatch):
    monkeypatch.setattr(cell, "why_unavailable", lambda: "that needs Linux")
    stranger = write_player()
    with pytest.raises(SpecError, match="--trust"):
        run_match(stranger, "random", START)
    assert run_match(stranger, "random", START, games=1, limits=Limits(trust=True))[0].reason.played_out
    assert run_match("faulty:fork@1", "random", START, games=1, budget_ms=5000)[0].reason is Reason.CRASH

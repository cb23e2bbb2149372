"""MessagePack-RPC framing: frames to bytes and bytes to frames, within limits, with no I/O."""

from dataclasses import dataclass
lazy from collections.abc import Iterator

import msgpack

MAX_MESSAGE_BYTES = 64 * 1024
MAX_NESTING = 16

_ARRAY_HEADERS = b"\x93\x94\xdc\xdd"
_NO_CONTAINER_HEADERS = bytes([*range(0x80), *range(0xA0, 0xDC), *range(0xE0, 0x100)])

type Fields = dict[str, object]


class ProtocolError(Exception):
    """Bytes or fields that break the protocol. The text names the cause."""


@dataclass(frozen=True)
class Request:
    """`[0, id, method, [params]]`"""

    id: int
    method: str
    params: Fields


@dataclass(frozen=True)
class Response:
    """`[1, id, error, result]`"""

    id: int
    error: object
    result: object


@dataclass(frozen=True)
class Notification:
    """`[2, method, [params]]`"""

    method: str
    params: Fields


type Frame = Request | Response | Notification


def encode(frame: Frame) -> bytes:
    items: list[object]
    match frame:
        case Request():
            items = [0, frame.id, frame.method, [frame.params]]
        case Response():
            items = [1, frame.id, frame.error, frame.result]
        case Notification():
            items = [2, frame.method, [frame.params]]
    # A lone surrogate in a player's words must not cost it the game.
    # No packer is kept, as the pure Python one of an exported file cannot be shared by threads.
    return msgpack.packb(items, unicode_errors="replace")


class Decoder:
    """Cuts one stream into frames. After a ProtocolError the stream cannot be trusted again."""

    def __init__(self) -> None:
        self._pending = bytearray()
        self._consumed = 0
        self._scanning = 0
        """How many of the pending bytes the scanner has been given."""
        # Skipping finds a message's end without building it, so no header can make us allocate.
        self._scanner = msgpack.Unpacker(read_size=MAX_MESSAGE_BYTES)

    @property
    def pending(self) -> int:
        """Bytes fed that no frame has been made of yet."""
        return len(self._pending)

    def feed(self, data: bytes) -> None:
        self._pending += data

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.next_frame, None)

    def next_frame(self) -> Frame | None:
        """The next whole frame, or None until more is fed."""
        if not self._pending:
            return None
        if self._pending[0] not in _ARRAY_HEADERS:
            raise ProtocolError(f"not a MessagePack-RPC message: {bytes(self._pending[:40])!r}")
        try:
            return self._cut_frame()
        except msgpack.StackError:
            raise _too_deep() from None
        except ValueError as error:
            raise ProtocolError(f"not valid MessagePack: {str(error) or 'an unknown type byte'}") from None

    def _cut_frame(self) -> Frame | None:
        if not self._scanning and len(self._pending) <= MAX_MESSAGE_BYTES and _is_flat(self._pending):
            try:  # Nearly always, one read has brought exactly one message.
                items = msgpack.unpackb(self._pending, unicode_errors="replace")
            except ValueError:
                pass
            else:
                self._pending.clear()
                return _frame(items)
        return self._scan_for_frame()

    def _scan_for_frame(self) -> Frame | None:
        self._scanner.feed(self._pending[self._scanning :])
        self._scanning = len(self._pending)
        try:
            self._scanner.skip()
        except msgpack.OutOfData:
            _check_size(len(self._pending))
            return None
        size = self._scanner.tell() - self._consumed
        _check_size(size)
        items = msgpack.unpackb(self._pending[:size], unicode_errors="replace")
        del self._pending[:size]
        self._consumed += size
        self._scanning -= size
        _check_nesting(items, MAX_NESTING)
        return _frame(items)


def _is_flat(data: bytearray) -> bool:
    """So few of its bytes could open an array or a map that it can neither nest deep nor allocate much."""
    return len(data.translate(None, _NO_CONTAINER_HEADERS)) <= MAX_NESTING


def _check_size(size: int) -> None:
    if size > MAX_MESSAGE_BYTES:
        raise ProtocolError(f"a message is longer than {MAX_MESSAGE_BYTES} bytes")


def _too_deep() -> ProtocolError:
    return ProtocolError(f"a message is nested more than {MAX_NESTING} deep")


def _check_nesting(container: list[object] | Fields, allowed: int) -> None:
    if not allowed:
        raise _too_deep()
    for item in container.values() if isinstance(container, dict) else container:
        if type(item) is list or type(item) is dict:
            _check_nesting(item, allowed - 1)


def _frame(items: list[object]) -> Frame:
    # True and 1.0 equal 1, so the types are checked exactly. Guards are quicker than class patterns.
    if items and type(items[0]) is int:
        match items:
            case [0, id, method, [params]] if (
                type(id) is int and type(method) is str and type(params) is dict
            ):
                return Request(id, method, params)
            case [1, id, error, result] if type(id) is int:
                return Response(id, error, result)
            case [0, id, str(method), []] if type(id) is int:
                return Request(id, method, {})
            case [2, str(method), [dict(params)]]:
                return Notification(method, params)
            case [2, str(method), []]:
                return Notification(method, {})
    raise ProtocolError(
        f"not [0, id, method, [params]], [1, id, error, result] or [2, method, [params]]: {items!r:.80}"
    )

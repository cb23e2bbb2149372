"""What a message is, and its checked conversion from and to a map."""

from dataclasses import MISSING, dataclass, fields
from types import GenericAlias, UnionType

from kinarow.protocol.codec import Fields, ProtocolError
lazy from kinarow.protocol.rules import Side, Square

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


# Each generated method costs start-up time, and the subclasses have their own.
@dataclass(frozen=True, init=False, repr=False, eq=False)
class Message:
    """A map on the wire. A field's annotation is its schema; one with a default may be absent or nil."""

    def to_map(self) -> Fields:
        return {
            name: value if type(value) is int else _plain(value)
            for name, value in vars(self).items()
            if value is not None
        }


_schemas: dict[type[Message], list[tuple[str, Any, bool]]] = {}


def read[M: Message](kind: type[M], value: object) -> M:
    """A message from a decoded map, or a ProtocolError that names the field. Unknown keys are ignored."""
    if not isinstance(value, dict):
        raise ProtocolError(f"expected a map, not {value!r:.60}")
    values = {}
    for name, wanted, is_required in _schemas.get(kind) or _schema(kind):
        if (item := value.get(name)) is not None:
            values[name] = item if type(item) is wanted else _convert(wanted, item, name)
        elif is_required:
            raise ProtocolError(f"`{name}` is missing")
    return kind(**values)


def _schema(kind: type[Message]) -> list[tuple[str, Any, bool]]:
    """Each field's name, its type when it is present, and whether it must be."""
    return _schemas.setdefault(
        kind, [(field.name, _present(field.type), field.default is MISSING) for field in fields(kind)]
    )


def _present(kind: Any) -> Any:
    return kind.__args__[0] if isinstance(kind, UnionType) else kind


def _plain(value: object) -> object:
    if type(value) is tuple and value and isinstance(value[0], Message):
        return [item.to_map() for item in value]
    return value.to_map() if isinstance(value, Message) else value


_EXPECTED = {
    "bool": "true or false",
    "int": "an integer",
    "float": "a number",
    "str": "a string",
    "Side": '"X" or "O"',
    "Square": "[row, column]",
}


def _convert(kind: Any, value: object, name: str) -> object:
    if type(value) is kind or (kind is float and type(value) is int):
        return value
    if kind is Side and value in ("X", "O"):
        return Side.X if value == "X" else Side.O
    if isinstance(value, (list, tuple)):
        if isinstance(kind, GenericAlias):
            each = kind.__args__[0]
            return tuple([item if type(item) is each else _convert(each, item, name) for item in value])
        if kind is Square and [type(item) for item in value] == [int, int]:
            return Square(*value)
    if isinstance(kind, type) and issubclass(kind, Message):
        return read(kind, value)
    raise ProtocolError(f"`{name}` has {value!r:.60} in place of {_EXPECTED.get(kind.__name__, 'a list')}")

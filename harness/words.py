"""Small pieces of what is shown to people. It imports nothing, so that any command can afford it."""


def printable(text: str) -> str:
    """Anybody's words as one line that cannot drive a terminal."""
    return "".join(
        letter if letter.isprintable() else " " if letter.isspace() else ascii(letter)[1:-1]
        for letter in text
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

"""The one exception that reaches users: a message with a file and line, never a traceback."""


class InputError(Exception):
    """Bad usage or bad input. The CLI prints the message and exits with code 2."""

    def __init__(self, message: str, file: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.message}" if place else self.message

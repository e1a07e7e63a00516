"""What goes wrong, as exceptions."""

from __future__ import annotations


class Error(Exception):
    """A refused request. `code` is the API's word for the cause, and `status` its HTTP status or 0."""

    def __init__(self, detail: str, code: str = "invalid", status: int = 0) -> None:
        super().__init__(detail, code, status)
        self.detail = detail
        self.code = code
        self.status = status

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class Unreachable(Error):
    """No daemon answered, or none could be started."""

    def __init__(self, detail: str, code: str = "unavailable", status: int = 0) -> None:
        super().__init__(detail, code, status)

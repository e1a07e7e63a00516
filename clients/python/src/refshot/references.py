"""References as files, laid out as `refshot check` has them."""

from __future__ import annotations

import os
import uuid
import warnings
from pathlib import Path
from typing import Any

from .client import Client, Picture
from .errors import Error
from .shot import Shot

ENDINGS = {"color": ".png", "buffers": ".buffers"}
LONGEST_PART = 200


def _check_name(name: str) -> None:
    parts = name.split("/")
    if (any(part in ("", ".", "..") or len(part.encode()) > LONGEST_PART for part in parts)
            or any(c < " " or c == "\\" for c in name) or Path(name).drive):
        raise Error(f"{name!r} cannot be a file's path beneath the references' folder")


def _put(path: Path, content: bytes | None) -> None:
    """Writes it whole or not at all. None removes it."""
    if content is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}")
    try:
        scratch.write_bytes(content)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


class References:
    """Holds shots and pictures against the files in `refs`, and leaves failures in `output`."""

    def __init__(self, client: Client, refs: str | os.PathLike[str] = "refs",
                 output: str | os.PathLike[str] = "refshot-out", update: bool = False,
                 allow_missing: bool = False) -> None:
        self.client = client
        self.refs = Path(refs)
        self.output = Path(output)
        self.update = update
        self.allow_missing = allow_missing

    def _compare_with_files(self, name: str, actual: Shot | Picture,
                            rules: dict[str, object]) -> dict[str, Any]:
        paths = {key: self.refs / (name + ending) for key, ending in ENDINGS.items()}
        files = {key: path.read_bytes() for key, path in paths.items() if path.is_file()}
        try:
            return self.client.compare(actual, files if files.get("color") else None, **rules)
        except Error as error:
            if not error.detail.startswith("the reference"):
                raise
            if self.update:
                return self.client.compare(actual, None, **rules)
            if any(file.startswith(b"version https://git-lfs") for file in files.values()):
                raise Error(f"the reference {name!r} is a Git LFS pointer; `git lfs pull` fetches it") from None
            raise

    def _leave(self, name: str, files: dict[str, bytes], takes_reference: bool) -> None:
        """Whatever an earlier check left goes, so that it can never be approved by mistake."""
        if files and not self.output.exists():
            _put(self.output / ".gitignore", b"*\n")
        for folder, key in (("candidates", "color"), ("candidates", "buffers"), ("results", "color"),
                            ("drawn", "reference"), ("differences", "difference")):
            is_unused = folder == ("results" if takes_reference else "candidates")
            _put(self.output / folder / (name + ENDINGS.get(key, ".png")), None if is_unused else files.get(key))

    def check(self, name: str, actual: Shot | Picture, against: Shot | None = None,
              **rules: object) -> dict[str, Any]:
        """The verdict. Its `status` is "passed", "changed" or "new"; or with `update`, "updated".

        A picture that is held `against` a shot has no reference, and is never updated.
        """
        _check_name(name)
        self._leave(name, {}, True)
        if against is None:
            verdict = self._compare_with_files(name, actual, rules)
        else:
            verdict = self.client.compare(actual, against, **rules)
        files = verdict.pop("files")
        for lack in verdict.get("missing", ()):
            warnings.warn(f"{name}: {lack}", stacklevel=2)
        if self.update and against is None and verdict["status"] != "passed":
            if verdict.get("missing") and not self.allow_missing:
                raise Error(f"{name!r} was not updated, as its map lacks a file: {verdict['missing'][0]}; "
                            "--refshot-allow-missing records it as it is")
            for key, ending in ENDINGS.items():
                _put(self.refs / (name + ending), files.get(key))
            verdict["status"] = "updated"
        else:
            self._leave(name, files, against is None)
        if verdict.get("hidden"):
            warnings.warn(f"{name}: colours differ where both pictures have an alpha of 0, "
                          "which is not counted", stacklevel=2)
        return verdict

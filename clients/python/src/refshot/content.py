"""What is uploaded for a map."""

from __future__ import annotations

import contextlib
import hashlib
import io
import os
import tarfile
import tempfile
from pathlib import Path
from typing import IO, Any, Iterator, Mapping, Union

from .transport import encode_json

Content = Union[str, "os.PathLike[str]", bytes, Mapping[str, Any]]


def _pack(folder: Path, out: IO[bytes]) -> None:
    """Equal files give equal bytes, whoever owns them and whenever they were written."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, path in sorted(files.items()):
            if not any(part.startswith(".") for part in name.split("/")):
                member = tarfile.TarInfo(name)
                member.size = path.stat().st_size
                with path.open("rb") as file:
                    archive.addfile(member, file)


@contextlib.contextmanager
def opened(content: Content) -> Iterator[IO[bytes]]:
    if isinstance(content, (bytes, Mapping)):
        yield io.BytesIO(content if isinstance(content, bytes) else encode_json(dict(content)))
    elif os.path.isdir(content):
        with tempfile.TemporaryFile() as packed:
            _pack(Path(content), packed)
            yield packed
    else:
        with open(content, "rb") as file:
            yield file


def name_by_hash(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    file.seek(0)
    while block := file.read(1 << 20):
        digest.update(block)
    return f"sha256:{digest.hexdigest()}"

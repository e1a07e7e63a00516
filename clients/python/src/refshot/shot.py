"""A shot's buffers, as arrays."""

from __future__ import annotations

import io
import json
import os
import tarfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Shot:
    """Each array is indexed [y, x], from the top left."""

    color: NDArray[np.uint8]
    """Height x width x 4, as the frame buffer holds it: an alpha of 128 is 1.0."""
    depth: NDArray[np.uint32]
    """The GS's Z; larger is nearer."""
    distance: NDArray[np.float32]
    """View depth in the world's units; infinite where nothing is drawn."""
    fog: NDArray[np.uint8]
    """F; 255 where none applied."""
    id: NDArray[np.uint32]
    """0 for nothing; `names` has the others."""

    def __init__(self, request: dict[str, Any], tar: bytes) -> None:
        files = {}
        with tarfile.open(fileobj=io.BytesIO(tar)) as archive:
            for member in archive:
                content = archive.extractfile(member)
                files[member.name] = content.read() if content else b""
        self.color, self.depth, self.distance, self.fog, self.id = (
            np.load(io.BytesIO(files[f"{name}.npy"])) for name in ("color", "depth", "distance", "fog", "id"))
        about = json.loads(files["shot.json"])
        self.request = request
        self.png = files["color.png"]
        self.names: dict[int, str] = {each["id"]: each["name"] for each in about["objects"]}
        self.warnings: list[str] = about["warnings"]

    def mask(self, name: str) -> NDArray[np.bool_]:
        """Where the object of that name shows."""
        ids = [number for number, each in self.names.items() if each == name]
        if not ids:
            raise KeyError(name)
        return np.isin(self.id, ids)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the colour as a PNG."""
        Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return f"<Shot of {self.request['map']}, {self.color.shape[1]} x {self.color.shape[0]}>"

"""The daemon's routes, as methods."""

from __future__ import annotations

import base64
import io
import json
import os
from pathlib import Path
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .content import Content, name_by_hash, opened
from .daemon import PrivateDaemon
from .errors import Error
from .png import encode_png
from .shot import Shot
from .transport import Transport, encode_json

Map = Content
"""A name that the daemon knows; a file or a folder; a file's bytes; or a JSON map as a dict."""

Picture = Union[ArrayLike, "os.PathLike[str]"]
"""An array of uint8, or a PNG: its path or its bytes."""


def _png_of(picture: Picture) -> bytes:
    if isinstance(picture, (str, os.PathLike)):
        return Path(picture).read_bytes()
    return picture if isinstance(picture, bytes) else encode_png(picture)


def _gravity(result: dict[str, Any]) -> int:
    differences = result["differences"]
    return 0 if not differences else 2 if differences[0]["pixels"] else 1


class Client:
    """Talks to the daemon at `url`, or at REFSHOT_SERVER. With neither, it starts one of its own.

    Keyword arguments are the fields of the HTTP API. Threads may share a client.
    """

    def __init__(self, url: str | None = None, token: str | None = None, timeout: float = 600) -> None:
        url = url or os.environ.get("REFSHOT_SERVER")
        self._daemon = None
        if not url:
            self._daemon = PrivateDaemon()
            url = self._daemon.url
        self._transport = Transport(url, token or os.environ.get("REFSHOT_TOKEN"), timeout)
        self.url = self._transport.url

    def close(self) -> None:
        """Stops the daemon, if it is the client's own."""
        if self._daemon:
            self._daemon.stop()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def upload(self, content: Content, name: str | None = None) -> dict[str, Any]:
        """Describes the map. Without a name it goes by its hash, and is sent only if the daemon lacks it."""
        with opened(content) as file:
            route = f"/v1/maps/{name or name_by_hash(file)}"
            if not name:
                try:
                    return self._transport.get(route)
                except Error as error:
                    if error.code != "no_map":
                        raise
            return dict(json.loads(self._transport.send("PUT", route, body=file)))

    def _name_of(self, map: Map) -> str:
        is_name = isinstance(map, str) and not os.path.isfile(map)
        return str(map if is_name else self.upload(map)["name"])

    def maps(self) -> list[dict[str, Any]]:
        return list(self._transport.get("/v1/maps")["maps"])

    def describe(self, map: Map) -> dict[str, Any]:
        """Its kind, size, steps, cameras, objects and warnings."""
        return self._transport.get(f"/v1/maps/{self._name_of(map)}")

    def delete(self, name: str) -> None:
        self._transport.send("DELETE", f"/v1/maps/{name}")

    def shot(self, map: Map, **fields: object) -> Shot:
        request = dict(fields, map=self._name_of(map))
        body = encode_json(dict(request, format="tar"))
        return Shot(request, self._transport.send("POST", "/v1/shot", body=body))

    def history(self, map: Map, x: int, y: int, **fields: object) -> dict[str, Any]:
        """The `fragments` that covered a pixel, in order, and what it came to."""
        return self._transport.post("/v1/pixel", dict(fields, map=self._name_of(map), x=x, y=y))

    def events(self, map: Map, step: int = 0, **filters: object) -> list[dict[str, Any]]:
        """A step's draws, uploads, copies and palette loads: all pages of them, unless `limit` is given."""
        query: dict[str, Any] = {"map": self._name_of(map), "step": step, "offset": 0, **filters}
        events: list[dict[str, Any]] = []
        while True:
            page = self._transport.get("/v1/events", query)
            events += page["events"]
            query["offset"] += len(page["events"])
            if "limit" in filters or not page["events"] or query["offset"] >= page["count"]:
                return events

    def texture(self, map: Map, draw: int, step: int = 0, level: int = 0,
                form: str = "colors") -> NDArray[np.uint8]:
        """A dump's texture as that draw met it. `form` is "colors", "indices" or "palette"."""
        query = {"map": self._name_of(map), "step": step, "draw": draw, "level": level, "as": form}
        npy = self._transport.send("GET", "/v1/texture", {**query, "format": "npy"})
        texels: NDArray[np.uint8] = np.load(io.BytesIO(npy))
        return texels

    def textures(self, map: Map, step: int = 0) -> list[dict[str, Any]]:
        """A step's distinct textures, each with the draws that use it."""
        query = {"map": self._name_of(map), "step": step, "format": "json"}
        return list(self._transport.get("/v1/textures", query)["textures"])

    def drawdiff(self, a: Map, b: Map, **fields: object) -> dict[str, Any]:
        """The `offset` and `differences` of the first step where one shows, or else the first with any."""
        request: dict[str, object] = {"a": self._name_of(a), "b": self._name_of(b), **fields}
        chosen = last = self._transport.post("/v1/drawdiff", request)
        first = last["compared"][0]
        while last["next"] is not None:
            last = self._transport.post("/v1/drawdiff",
                                        {**request, "offset": last["offset"], "from": last["next"]})
            if _gravity(last) > _gravity(chosen) or not _gravity(chosen):
                chosen = last
        return {**chosen, "compared": [first, last["compared"][1]], "next": None}

    def compare(self, actual: Shot | Picture, expected: Shot | dict[str, bytes] | None,
                **rules: object) -> dict[str, Any]:
        """The verdict on a shot or a picture: `status`, `summary`, `causes` and, if it fails, `files`.

        A picture may be held against a shot. Either may be held against a reference's files, as
        {"color": PNG, "buffers": BUFFERS}, or against None if there are none yet.
        """
        request: dict[str, object] = {"compare": rules}
        if isinstance(actual, Shot):
            request["shot"] = actual.request
        else:
            request["image"] = base64.b64encode(_png_of(actual)).decode()
        if isinstance(expected, Shot):
            if isinstance(actual, Shot):
                raise Error("a shot is held against a reference; drawdiff compares two maps")
            request["shot"] = expected.request
        elif expected:
            request["reference"] = {key: base64.b64encode(file).decode() for key, file in expected.items()}
        verdict = self._transport.post("/v1/compare", request)
        verdict["files"] = {key: base64.b64decode(text) for key, text in verdict.get("files", {}).items()}
        return verdict

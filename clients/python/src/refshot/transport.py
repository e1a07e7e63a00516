"""Requests to one daemon."""

from __future__ import annotations

import http.client
import json
import os
import time
import urllib.error
import urllib.parse
import urllib.request
from typing import IO, Any, Mapping

import numpy as np

from .errors import Error, Unreachable

PASSING_CODES = ("busy", "stopping", "gl_context_lost")
TRIES = 6


def _plain(value: object) -> object:
    """What `json` writes for a value that it does not know."""
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")


def encode_json(value: object) -> bytes:
    return json.dumps(value, default=_plain, separators=(",", ":"), allow_nan=False).encode()


def _query_text(value: object) -> str:
    if isinstance(value, (list, tuple, np.ndarray)):
        return ",".join(map(_query_text, value))
    return value if isinstance(value, str) else encode_json(value).decode()


def _error_of(reply: urllib.error.HTTPError) -> Error:
    """A proxy's own pages are not problem JSON."""
    with reply:
        if reply.headers.get_content_type() != "application/problem+json":
            return Unreachable(f"{reply.url} answered {reply.code} {reply.reason}", status=reply.code)
        problem = json.load(reply)
    return Error(problem["detail"], problem.get("code", "invalid"), reply.code)


class Transport:
    """Any number of threads may share one."""

    def __init__(self, url: str, token: str | None, timeout: float) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        parts = urllib.parse.urlsplit(self.url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise Error(f"expected a daemon's address, such as http://localhost:8152, not {url!r}")
        is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if is_local else None))
        self._token = token
        self._timeout = timeout

    def _request(self, method: str, url: str, body: bytes | IO[bytes] | None) -> urllib.request.Request:
        request = urllib.request.Request(url, body, {"Content-Type": "application/octet-stream"},
                                         method=method)
        if self._token:
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        if body is not None and not isinstance(body, bytes):
            request.add_header("Content-Length", str(body.seek(0, os.SEEK_END)))
            body.seek(0)
        return request

    def send(self, method: str, route: str, query: Mapping[str, object] | None = None,
             body: bytes | IO[bytes] | None = None) -> bytes:
        """The reply's body. While the daemon is busy, it tries again as `Retry-After` says."""
        fields = {key: _query_text(value) for key, value in (query or {}).items() if value is not None}
        url = self.url + urllib.parse.quote(route, safe="/:")
        if fields:
            url += "?" + urllib.parse.urlencode(fields, quote_via=urllib.parse.quote)
        tries = 0
        while True:
            try:
                with self._opener.open(self._request(method, url, body), timeout=self._timeout) as reply:
                    return bytes(reply.read())
            except urllib.error.HTTPError as refusal:
                error = _error_of(refusal)
                tries += 1
                if error.code not in PASSING_CODES or tries == TRIES:
                    raise error from None
                wait = refusal.headers.get("Retry-After", "")
                time.sleep(min(int(wait), 30) if wait.isdigit() else tries)
            except (OSError, http.client.HTTPException) as cause:
                raise Unreachable(f"{self.url}: {getattr(cause, 'reason', cause)}") from cause

    def get(self, route: str, query: Mapping[str, object] | None = None) -> dict[str, Any]:
        return dict(json.loads(self.send("GET", route, query)))

    def post(self, route: str, fields: Mapping[str, object]) -> dict[str, Any]:
        return dict(json.loads(self.send("POST", route, body=encode_json(fields))))

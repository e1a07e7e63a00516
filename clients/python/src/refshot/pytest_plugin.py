"""Fixtures that hold shots and pictures against references. pytest loads this by itself."""

from __future__ import annotations

import re
import zlib
from typing import Any, Generator, Iterator

import pytest

from .client import Client, Picture
from .references import References
from .shot import Shot


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("refshot")
    group.addoption("--refshot-update", action="store_true",
                    help="make the failing shots the references; so does --update, unless it is taken")
    group.addoption("--refshot-allow-missing", action="store_true",
                    help="update even those whose maps lack a file")
    group.addoption("--refshot-server", metavar="URL",
                    help="the daemon; by default REFSHOT_SERVER, or else a private one")
    parser.addini("refshot_refs", "the references' folder, from the root directory", default="refs")
    parser.addini("refshot_output", "where failures are left", default="refshot-out")


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]  # older pluggy has no types
def pytest_load_initial_conftests(parser: pytest.Parser, args: list[str]) -> Generator[None, None, None]:
    """A project may have an --update of its own, so ours is added only once that is known."""
    yield
    if "--update" in parser.parse_known_and_unknown_args(args)[1]:
        parser.getgroup("refshot").addoption("--update", action="store_true", dest="refshot_update")


def _portable(part: str) -> str:
    """A name that every system can hold. One that had to change keeps a mark of what it was."""
    safe = re.sub(r"[^\w.,=+\[\]-]", "_", part)[:45 if len(part.encode()) > 180 else None]
    return part if safe == part else f"{safe}-{zlib.crc32(part.encode()):08x}"


def _name_of_test(node_id: str) -> str:
    """tests/test_menu.py::test_title[2] gives tests/test_menu/test_title[2]."""
    file, _, test = node_id.partition("::")
    function, bracket, parameters = test.partition("[")
    parts = re.sub(r"\.py$", "", file).split("/") + function.split("::")
    parts[-1] += bracket + parameters
    return "/".join(_portable(part) for part in parts if part not in ("", ".."))


class Check:
    """The `refshot_check` fixture."""

    def __init__(self, references: References, test: str, names: set[str]) -> None:
        self._references = references
        self._test = test
        self._names = names
        self._unnamed = 0

    def __call__(self, actual: Shot | Picture, name: str | None = None, *, against: Shot | None = None,
                 **rules: object) -> dict[str, Any]:
        """Fails the test unless it matches. The rules are those of a suite's `compare`."""
        __tracebackhide__ = True
        if name is None:
            self._unnamed += 1
            name = self._test if self._unnamed == 1 else f"{self._test}-{self._unnamed}"
        if self._references.update and name in self._names:
            pytest.fail(f"another check is named {name!r} too")
        self._names.add(name)
        verdict = self._references.check(name, actual, against, **rules)
        if verdict["status"] in ("changed", "new"):
            advice = "" if against else " To accept it: pytest --update"
            pytest.fail(f"{verdict['status']} {name}: {verdict['summary']}\n"
                        f"See {self._references.output}.{advice}")
        return verdict


@pytest.fixture(scope="session")
def refshot_client(pytestconfig: pytest.Config) -> Iterator[Client]:
    """A refshot.Client for the whole run."""
    with Client(pytestconfig.getoption("refshot_server")) as client:
        yield client


@pytest.fixture(scope="session")
def _refshot_names() -> set[str]:
    return set()


@pytest.fixture
def refshot_check(request: pytest.FixtureRequest, refshot_client: Client, _refshot_names: set[str]) -> Check:
    """refshot_check(shot_or_array, name=None, against=None, **rules) holds it against its reference."""
    config = request.config
    references = References(refshot_client, config.rootpath / str(config.getini("refshot_refs")),
                            config.rootpath / str(config.getini("refshot_output")),
                            bool(config.getoption("refshot_update")), bool(config.getoption("refshot_allow_missing")))
    return Check(references, _name_of_test(request.node.nodeid), _refshot_names)

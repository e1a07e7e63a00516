import os

import pytest

import refshot

pytest_plugins = ["pytester"]


@pytest.fixture(scope="session")
def client():
    for name in list(os.environ):
        if name.startswith("REFSHOT_"):
            del os.environ[name]
    with refshot.Client() as own:
        yield own

"""The package as users get it, outside the checkout, with the examples of its page."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_the_examples_run(source, tmp_path, client):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*words, folder=tmp_path):
        return subprocess.check_output(words, cwd=folder, env=env, text=True)

    clone = tmp_path / "refshot"
    shutil.copytree(ROOT / "clients/python", clone / "clients/python")
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", *OFFLINE, clone / "clients/python")
        [what] = tmp_path.glob("refshot-*-py3-none-any.whl")
        assert what.name.split("-")[1] == run("refshot", "--version").split()[1]
    else:
        for words in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"):
            run("git", *words.split(), folder=clone)
        what = f"git+{clone.as_uri()}#subdirectory=clients/python"
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    python = tmp_path / "venv/bin/python"
    run(python, "-m", "pip", "install", *OFFLINE, what)
    shutil.rmtree(clone)

    assert list(tmp_path.glob("venv/lib/*/site-packages/refshot/py.typed"))
    script, tests = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.M | re.S)
    assert "(448, 512, 4)" in run(python, "-c", script)
    (tmp_path / "test_frames.py").write_text(tests)
    for flags in (["--update"], []):
        assert "3 passed" in run(python, "-m", "pytest", "test_frames.py", *flags)
    assert (tmp_path / "refs/test_frames/test_field.buffers").exists()

import json
import subprocess

import pytest

from maps import hall


@pytest.fixture
def run(pytester, client):
    def run(*words):
        return pytester.runpytest_subprocess("-p", "refshot.pytest_plugin", "--refshot-server", client.url, *words)
    return run


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")
            if path.is_file() and path.name not in ("report.html", "check.json")}


def test_it_has_the_files_and_causes_of_the_command(pytester, run):
    pytester.makepyfile(test_a="""
        def test_hall(refshot_client, refshot_check):
            refshot_check(refshot_client.shot("hall.json"), "rooms/hall", depth=0)
    """)
    here = pytester.path
    shot = {"name": "rooms/hall", "map": "hall.json", "compare": {"depth": 0}}
    (here / "suite.json").write_text(json.dumps({"refs": "theirs", "shots": [shot]}))
    check = "refshot check suite.json --json --output their-out".split()
    (here / "hall.json").write_text(json.dumps(hall()))
    run().stdout.fnmatch_lines(["*new rooms/hall: no reference yet", "*pytest --update"])
    run("--update").assert_outcomes(passed=1)
    subprocess.run([*check, "--update"], check=True)
    assert files_in(here / "refs") == files_in(here / "theirs")
    assert sorted(files_in(here / "refs")) == ["rooms/hall.buffers", "rooms/hall.png"]
    run().assert_outcomes(passed=1)

    (here / "hall.json").write_text(json.dumps(hall(3)))
    summary = json.loads(subprocess.run(check, stdout=subprocess.PIPE).stdout)["results"][0]["summary"]
    assert "crate moved" in summary and summary in run().stdout.str()
    assert files_in(here / "refshot-out") == files_in(here / "their-out")


def test_arrays_are_named_after_their_tests_and_follow_the_rules(pytester, run, monkeypatch):
    pytester.makepyfile(test_a="""
        import os, numpy, pytest
        @pytest.mark.parametrize("word", ["a/b", "a:b"])
        def test_grey(refshot_check, word):
            for size in (2, 3):
                refshot_check(numpy.full((size, 4, 3), int(os.environ["LEVEL"]), "uint8"), tolerance=1)
    """)
    monkeypatch.setenv("LEVEL", "50")
    run("--refshot-update").assert_outcomes(passed=2)
    names = files_in(pytester.path / "refs")
    assert len(names) == 4 and all(name.startswith("test_a/test_grey[a_b]-") for name in names)
    monkeypatch.setenv("LEVEL", "51")
    run().assert_outcomes(passed=2)
    monkeypatch.setenv("LEVEL", "52")
    run().stdout.fnmatch_lines(["*changed test_a/test_grey*: 8 pixels"])
    (pytester.path / "refs" / min(names)).write_text("version https://git-lfs.github.com/spec/v1")
    monkeypatch.setenv("LEVEL", "50")
    run().stdout.fnmatch_lines(["*is a Git LFS pointer*"])


def test_an_update_of_the_projects_own_is_left_alone_and_no_name_leaves_the_folder(pytester, run):
    pytester.makeconftest("""
        def pytest_addoption(parser):
            parser.addoption("--update", action="store_true")
    """)
    pytester.makepyfile(test_a="""
        import numpy, pytest
        @pytest.mark.parametrize("name", ["fine", "../out"])
        def test_it(refshot_check, name):
            refshot_check(numpy.zeros((1, 1), "uint8"), name)
    """)
    run("--update").stdout.fnmatch_lines(["*new fine*", "*cannot be a file's path*"])
    assert not (pytester.path / "refs").exists()

import http.server
import json
import pickle
import subprocess
import threading

import numpy as np
import pytest

import refshot
from maps import box, film, hall


def test_a_shot_has_its_buffers_as_arrays(client):
    shot = client.shot(film([box("crate", 2, 1, 5, 3, [200, 0, 0, 64], 2**31 + 7, 0) | {"fog": [1, 2, 3]}]))
    inside = np.zeros((8, 16), bool)
    inside[1:3, 2:5] = True
    assert [(a.shape, a.dtype) for a in (shot.color, shot.depth, shot.fog, shot.id)] == [
        ((8, 16, 4), np.uint8), ((8, 16), np.uint32), ((8, 16), np.uint8), ((8, 16), np.uint32)]
    assert (shot.mask("crate") == inside).all()
    assert (shot.color[inside] == [1, 2, 3, 64]).all() and (shot.color[~inside] == [0, 0, 0, 128]).all()
    assert (shot.depth == inside * np.uint32(2**31 + 7)).all() and (shot.fog == ~inside * 255).all()


def test_a_shot_is_the_one_that_the_command_draws(client):
    words = "refshot shot field --step 3 --eye 0,300,900 --target 0,0,0 --format raw -o -".split()
    shot = client.shot("field", step=np.int64(3), eye=np.array([0, 300, 900]), target=(0, 0, 0))
    assert shot.color.tobytes() == subprocess.check_output(words)


def test_a_map_may_be_a_file_a_folder_bytes_or_a_name(client, tmp_path):
    folder = tmp_path / "le château"
    folder.mkdir()
    path = folder / "hall é.json"
    path.write_text(json.dumps(hall()))
    name = "my maps/é?#%+"
    assert client.upload(path, name)["name"] == name
    for form in (path, str(path), folder, path.read_bytes(), name):
        assert (client.shot(form).color == client.shot(hall()).color).all()
    assert client.describe(name)["steps"] == 1 and name in [each["name"] for each in client.maps()]
    client.delete(name)
    with pytest.raises(refshot.Error) as raised:
        client.shot(name)
    assert (raised.value.code, raised.value.status) == ("no_map", 404)
    assert pickle.loads(pickle.dumps(raised.value)).code == "no_map"


def test_a_dump_gives_its_events_textures_and_histories(client):
    events = client.events("lighthouse", 2)
    assert [event["event"] for event in events] == list(range(len(events)))
    assert client.events("lighthouse", 2, offset=3, limit=2) == events[3:5]
    assert client.events("lighthouse", 2, kind=["upload", "palette"]) == [
        event for event in events if event["kind"] in ("upload", "palette")]
    indices, palette, colors = (client.texture("lighthouse", 3, 2, form=form)
                                for form in ("indices", "palette", "colors"))
    assert (palette.reshape(-1, 4)[indices] == colors).all()
    assert any(3 in texture["draws"] for texture in client.textures("lighthouse", 2))
    assert client.history("lighthouse", 200, 210, step=2)["color"] == list(
        client.shot("lighthouse", step=2).color[210, 200])


def test_drawdiff_goes_on_until_it_finds_a_difference(client):
    frames = [[box("a", 0, 0, 4, 4, [n, 0, 0, 128], blend={"c": "fix", "fix": 93})] for n in range(99, 149)]
    slipped = json.loads(json.dumps(frames))
    slipped[45][0]["blend"]["fix"] = 0
    result = client.drawdiff(film(*frames), film([], [], *slipped))
    assert (result["offset"], result["step"]) == (2, 45)
    assert [each["field"] for each in result["differences"]] == ["ALPHA.FIX"]


def test_an_array_is_held_against_a_shot(client):
    shot = client.shot(hall())
    assert client.compare(shot.color[..., :3], shot)["status"] == "passed"
    assert client.compare(shot.color[::-1], shot)["patterns"] == [{"kind": "upside_down"}]
    with pytest.raises(refshot.Error, match="not float64"):
        client.compare(shot.color / 255, shot)


def test_without_a_daemon_it_says_so(monkeypatch):
    with refshot.Client() as own:
        assert own.maps()
    with pytest.raises(refshot.Unreachable):
        own.maps()
    monkeypatch.setenv("PATH", "")
    with pytest.raises(refshot.Unreachable, match="REFSHOT_SERVER"):
        refshot.Client()


def test_it_sends_its_token_and_tries_again_while_the_daemon_is_busy():
    tokens = []

    class Busy(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            tokens.append(self.headers["Authorization"])
            self.send_response(503 if len(tokens) < 3 else 200)
            self.send_header("Content-Type", "application/problem+json")
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(b'{"detail": "busy", "code": "busy", "maps": []}')

    with http.server.HTTPServer(("127.0.0.1", 0), Busy) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        assert refshot.Client(f"127.0.0.1:{server.server_port}", "secret").maps() == []
        server.shutdown()
    assert tokens == ["Bearer secret"] * 3

import gc
import hashlib
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import HealthCheck, settings

from bigram_gui.files import download
from bigram_gui.paths import DATA
from scripts.display import virtual_display
from tests.helpers import dataset_in, dataset_of, outside
from tests.languages import remembered_languages  # noqa: F401 - a fixture for every test

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--actions", type=int, default=250, help="length of the random-action test")
    parser.addoption("--seed", type=int, default=1, help="of the random-action test")


def pytest_runtest_setup(item):
    if item.get_closest_marker("hypothesis"):
        gc.unfreeze()  # the window's collector freezes objects, and Hypothesis looks for its own


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BIGRAM_LAB_HOME", str(folder))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "share"))
    return folder


@pytest.fixture(scope="session")
def display():
    """Xvfb where there is one; else the system's own screen, or none. Wayland, if asked for."""
    if os.environ.get("QT_QPA_PLATFORM") == "wayland":
        yield
        return
    with virtual_display() as variables, pytest.MonkeyPatch.context() as patch:
        if not variables and sys.platform == "linux" and not os.environ.get("DISPLAY"):
            variables = {"QT_QPA_PLATFORM": "offscreen"}
        for name, value in variables.items():
            patch.setenv(name, value)
        yield


@pytest.fixture
def server(monkeypatch):
    """Stands in for the lecture's file, on loopback. With no `body`, it hangs up."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            http.requests += 1
            if http.body:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(http.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        http.body, http.requests = b"emma\nolivia\nava\n", 0
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "LECTURE_URL", f"http://127.0.0.1:{http.server_port}/")
        monkeypatch.setattr(download, "LECTURE_SHA256", hashlib.sha256(http.body).hexdigest())
        thread = threading.Thread(target=http.serve_forever, args=[0.01])
        thread.start()
        yield http
        http.shutdown()
        thread.join()


@pytest.fixture
def small_rounds(monkeypatch):
    """Names are chosen from fewer draws. They are less good, but keep every rule."""
    monkeypatch.setattr("bigram_gui.names.inventing._COUNT_DRAWS", 200)
    monkeypatch.setattr("bigram_gui.names.inventing._NETWORK_DRAWS", 56)
    monkeypatch.setattr("bigram_gui.names.inventing.KEPT_SHARE", (0.5, 0.7))
    monkeypatch.setattr("bigram_gui.core.sampling.search._TRIAL_DRAWS", 64)
    monkeypatch.setattr("bigram_gui.core.sampling.steering._WORDS_TO_WEIGH", 128)
    monkeypatch.setattr("bigram_gui.core.sampling.steering._TRIAL_WORDS", 32)


@pytest.fixture
def quick_names(small_rounds, monkeypatch):
    """Names come from counts, with no starter to adapt."""
    monkeypatch.setattr("bigram_gui.names.style.LONG_LIST", 0)


@pytest.fixture(scope="session")
def names():
    return dataset_in(DATA / "names.txt")


@pytest.fixture(scope="session")
def few_names(names):
    return dataset_of(names.whole.words[:300])


@pytest.fixture(scope="session")
def lecture():
    return dataset_in(outside("names.txt"))


@pytest.fixture(scope="session")
def public_split():
    return dataset_in(*(outside(f"split/{part}.txt") for part in ("train", "val", "test")))

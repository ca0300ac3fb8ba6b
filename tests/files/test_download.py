import pytest

from bigram_gui import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.files import download
from tests.helpers import outside


def test_the_checksum_is_that_of_the_lectures_file():
    assert download._is_sound(outside("names.txt").read_bytes())


def test_it_downloads_once_into_the_users_folder(server, home):
    for _ in range(2):
        assert finish(download.get_lecture_names()) == home / "names.txt"
    assert ((home / "names.txt").read_bytes(), server.requests) == (server.body, 1)


def test_another_file_is_not_kept(server, home):
    server.body = b"<html>Sign in to the network</html>"
    with pytest.raises(BigramError, match="checksum differs"):
        finish(download.get_lecture_names())
    assert not list(home.iterdir())


def test_offline_it_says_what_to_do(server):
    server.body = None
    with pytest.raises(BigramError, match=r"Check your connection.*with a browser"):
        finish(download.get_lecture_names())

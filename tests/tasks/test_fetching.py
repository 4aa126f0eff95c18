import hashlib
import shutil
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import nltk.data
import nltk.downloader
import pytest

from helpers import cli, write
from senseval import DataError
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.downloads.pinned import Pinned
from senseval.tasks.util import cache

CONTENT = b"w w.1 a\n"
FILE = Pinned("owner/repo/a+b/the key", hashlib.sha256(CONTENT).hexdigest(), len(CONTENT))
pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture(params=["folder", "http"])
def mirrored(request, tmp_path, monkeypatch):
    path = Path(write(tmp_path / "mirror" / FILE.path, CONTENT))
    if request.param == "folder":
        monkeypatch.setenv("SENSEVAL_MIRROR", str(tmp_path / "mirror"))
        yield path
        return
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SENSEVAL_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield path
        server.shutdown()


def test_a_file_is_fetched_once(mirrored):
    assert FILE.fetch().read_bytes() == CONTENT
    mirrored.unlink()
    assert FILE.fetch().read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("content", "message"), [(None, "could not fetch"), (CONTENT[:3], "truncated"), (CONTENT.upper(), "altered")]
)
def test_a_bad_download_leaves_the_cache_clean(mirrored, empty_cache, content, message):
    mirrored.write_bytes(content) if content else mirrored.unlink()
    with pytest.raises(DataError, match=message):
        FILE.fetch()
    assert [path for path in empty_cache.rglob("*") if path.is_file()] == []


def test_a_file_altered_in_the_cache_is_fetched_again(mirrored):
    FILE.fetch().write_bytes(b"other")
    assert FILE.fetch().read_bytes() == CONTENT


@pytest.fixture
def flaky(monkeypatch):
    """A server that first gives the faults put in the list, and then the file. Also the pauses that were made."""
    faults, pauses = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, retry_after, body = faults.pop(0) if faults else (200, None, CONTENT)
            self.send_response(status)
            self.send_header("Content-Length", str(len(CONTENT)))
            if retry_after:
                self.send_header("Retry-After", retry_after)
            self.end_headers()
            self.wfile.write(body)

    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=pauses.append))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SENSEVAL_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield faults, pauses
        server.shutdown()


def test_a_busy_server_and_a_cut_connection_are_tried_again(flaky):
    faults, pauses = flaky
    faults += [(429, "7", CONTENT), (503, None, CONTENT), (200, None, CONTENT[:3])]
    assert FILE.fetch().read_bytes() == CONTENT
    assert pauses == [7, 1]


@pytest.mark.parametrize("retry_after", [None, "3600"])
def test_a_server_that_stays_busy_is_given_up_on(flaky, retry_after):
    faults, pauses = flaky
    faults += [(429, retry_after, CONTENT)] * 9
    with pytest.raises(DataError, match="status 429"):
        FILE.fetch()
    assert len(faults) == 4 and max(pauses) <= 60


@pytest.fixture
def no_sources(monkeypatch, tmp_path):
    def refuse(*arguments, **options):
        raise OSError("no network")

    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(nltk.downloader.Downloader, "download", refuse)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "nltk_data"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))


@pytest.mark.usefixtures("no_sources")
class TestNltkCorpora:
    @pytest.mark.parametrize("zipped", [False, True])
    def test_from_the_users_folder(self, zipped):
        write("nltk_data/corpora/conll2000/train.txt", "own")
        if zipped:
            shutil.make_archive("nltk_data/corpora/conll2000", "zip", "nltk_data/corpora", "conll2000")
            shutil.rmtree("nltk_data/corpora/conll2000")
        assert nltk_corpora.read("conll2000", "train.txt") == b"own"

    def test_from_the_downloader(self, monkeypatch):
        def download(self, name, folder, **options):
            write(f"{folder}/corpora/{name}/train.txt", "downloaded")

        monkeypatch.setattr(nltk.downloader.Downloader, "download", download)
        assert nltk_corpora.read("conll2000", "train.txt") == b"downloaded"

    def test_what_was_downloaded_before_a_failure_is_kept(self, monkeypatch):
        def download(self, name, folder, **options):
            if name == "semcor":
                raise OSError("the connection was cut")
            write(f"{folder}/corpora/{name}/train.txt", "downloaded")

        monkeypatch.setattr(nltk.downloader.Downloader, "download", download)
        with pytest.raises(DataError, match=r"corpora semcor \(.*the connection was cut"):
            nltk_corpora.ensure(["conll2000", "semcor"])
        assert nltk_corpora.is_installed("conll2000")

    def test_from_conda_keeping_only_what_is_needed(self, empty_cache):
        script = f"""#!{sys.executable}
import os, pathlib, sys
assert sys.argv[sys.argv.index("--channel") + 1] == "conda-forge"
pathlib.Path(os.environ["CONDA_PKGS_DIRS"]).mkdir()
for name in ("conll2000", "brown"):
    folder = pathlib.Path(sys.argv[sys.argv.index("--prefix") + 1], "lib/nltk_data/corpora", name)
    folder.mkdir(parents=True)
    (folder / "train.txt").write_text("conda")
    (folder / "train.txt").chmod(0o666)
"""
        Path(write("bin/micromamba", script)).chmod(0o755)
        assert nltk_corpora.read("conll2000", "train.txt") == b"conda"
        assert sorted(path.name for path in empty_cache.rglob("*")) == [
            "conll2000",
            "manifest.json",
            "nltk",
            "train.txt",
        ]
        assert not (empty_cache / "nltk/conll2000/train.txt").stat().st_mode & 0o002

    def test_with_no_source_the_message_says_what_to_do(self):
        result = cli("run", "semcor")
        assert result.exit_code == 1
        assert "nltk.downloader semcor" in result.stderr
        assert "NLTK_ALLOW_PROXIED_URLOPEN" in result.stderr
        assert "senseval run demo" in result.stderr
        assert cli("run", "demo", "--no-report").exit_code == 0

    def test_a_wordnet_of_another_version_is_passed_over_and_not_kept(self, empty_cache, caplog):
        write("nltk_data/corpora/wordnet/index.sense", "")
        write("nltk_data/corpora/wordnet/data.adv", "  14 WordNet 3.1 Copyright")
        with pytest.raises(DataError, match="could not get"):
            nltk_corpora.ensure(["wordnet"])
        assert "nltk_data/corpora/wordnet is not WordNet 3.0" in caplog.text
        assert not nltk_corpora.is_installed("wordnet")

    def test_an_altered_copy_is_refused(self, empty_cache):
        write("nltk_data/corpora/conll2000/train.txt", "own")
        nltk_corpora.ensure(["conll2000"])
        write(empty_cache / "nltk/conll2000/train.txt", "ow")
        with pytest.raises(DataError, match="truncated or altered"):
            nltk_corpora.read("conll2000", "train.txt")


def test_the_cache_misses_when_inputs_or_code_change_or_an_entry_is_damaged(empty_cache, monkeypatch):
    values = iter(range(9))

    def get(inputs):
        return cache.cached("test", (inputs,), lambda: next(values))

    assert [get("a"), get("a"), get("b")] == [0, 0, 1]
    for entry in (empty_cache / "derived").iterdir():
        entry.write_bytes(entry.read_bytes()[:2])
    assert [get("a"), get("a")] == [2, 2]
    monkeypatch.setattr(cache, "source_version", lambda: "edited")
    assert get("a") == 3


def test_the_source_version_follows_the_code(tmp_path):
    for name, code in (("one", "x = 1"), ("same", "x = 1"), ("other", "x = 2")):
        write(f"{name}/inner/module.py", code)
    one, same, other = (cache.source_version(tmp_path / name) for name in ("one", "same", "other"))
    assert one == same != other


def test_the_cache_can_be_inspected_and_cleared(empty_cache):
    cache.cached("test", (), lambda: 1)
    assert cli("data", "path").stdout.strip() == str(empty_cache)
    assert "derived,1," in cli("data", "status", "--format", "csv").stdout
    assert cli("data", "clear").exit_code == 0
    assert "derived,0," in cli("data", "status", "--format", "csv").stdout

"""Tests use a cache of their own, contact no outside host, and skip with a reason where data or tools are absent."""

import importlib.util
import os
import shutil
import socket
from contextlib import suppress
from pathlib import Path

import pandas
import pytest
from hypothesis import HealthCheck, settings

import senseval
from helpers import ENCODER, ODD
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.downloads.pinned import catalogue_files
from senseval.tasks.util.cache import cache_root

settings.register_profile(
    "quick", max_examples=30, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
os.environ["HF_HUB_OFFLINE"] = "1"


def _are_at_hand(files):
    mirror = os.environ.get("SENSEVAL_MIRROR")
    return (mirror and Path(mirror).is_dir()) or all(file.location.is_file() for file in files)


ABSENT = {
    "nltk": not all(map(nltk_corpora.is_installed, nltk_corpora.CORPORA)) and "NLTK's corpora: senseval data fetch",
    "wordnets": not all(map(nltk_corpora.is_installed, ["wordnet31", "wordnet2021"]))
    and "other wordnets: senseval data fetch wordnet31 wordnet2021",
    "files": not _are_at_hand(catalogue_files().values()) and "the tasks' files: senseval data fetch",
    "torch": not importlib.util.find_spec("transformers") and 'pip install ".[transformer]"',
    "chromium": not shutil.which("chromium") and "chromium on PATH",
    "latex": not shutil.which("pdflatex") and "pdflatex on PATH",
}


def pytest_configure(config):
    config.addinivalue_line("markers", f"needs(*names): skip without any of {', '.join(ABSENT)}")
    config.addinivalue_line("markers", "slow: takes several seconds. Any test that needs data or a program counts too")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("needs") or "small_model" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        for name in marker.args:
            if ABSENT[name]:
                pytest.skip(f"needs {ABSENT[name]}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SENSEVAL_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"no test may skip here: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Parallel workers share it, so that each corpus is parsed once. The fetched data is only linked."""
    base = tmp_path_factory.getbasetemp()
    cache = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "shared-cache"
    cache.mkdir(exist_ok=True)
    for section in ("nltk", "downloads"):
        if (cache_root() / section).is_dir():
            with suppress(FileExistsError):
                (cache / section).symlink_to(cache_root() / section, target_is_directory=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SENSEVAL_CACHE", str(cache))
        if (mirror := os.environ.get("SENSEVAL_MIRROR")) and Path(mirror).is_dir():
            patch.setenv("SENSEVAL_MIRROR", str(Path(mirror).resolve()))
        yield


@pytest.fixture(autouse=True)
def _own_folder_and_no_network(tmp_path, monkeypatch):
    look_up = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        assert host in ("127.0.0.1", "localhost", "::1"), f"a test tried to reach {host}"
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSEVAL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def small_model():
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(ENCODER, "model.safetensors"), str):
        pytest.skip(f"needs {ENCODER} in Hugging Face's cache")
    return ENCODER


@pytest.fixture
def encoder(small_model, empty_cache):
    from senseval.systems.transformer.encoder import Encoder

    return Encoder(small_model)


class Named:
    def __init__(self, name):
        self.name = name

    def predict(self, instances):
        return [("R&D", 0.5)] * len(instances)


@pytest.fixture(scope="session")
def odd_run(tmp_path_factory):
    if ABSENT["nltk"]:  # One of its senses is a WordNet key, so the run would fetch WordNet.
        pytest.skip(f"needs {ABSENT['nltk']}")
    table = pandas.DataFrame({"item": ODD[:4], "sense": ODD[:4], "context": [f"{text} [[word]]" for text in ODD[:4]]})
    return senseval.run(systems=list(map(Named, ODD)), train=table, test=table, out=tmp_path_factory.mktemp("odd"))

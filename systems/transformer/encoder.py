"""An encoder's vectors, cached on disk as they are made, and the choice of its device and precision."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

import numpy as np

from senseval.systems.transformer import network
from senseval.systems.transformer.network import Setup, Span, from_pretrained, open_network
from senseval.tasks.util.arrays import Floats
from senseval.tasks.util.cache import cache_root
from senseval.tasks.util.errors import SystemFailure, UsageError, log
from senseval.tasks.util.files import digest, sha256, slug

DTYPES = ("float32", "bfloat16", "float16")


class Encoder:
    def __init__(self, model: str, device: str | None = None, dtype: str | None = None) -> None:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = Path(model).expanduser()
        source = str(folder) if folder.is_dir() else model
        self.size = int(from_pretrained(transformers.AutoConfig, source).hidden_size)
        if folder.is_dir():
            files = sorted(path for path in folder.iterdir() if path.is_file())
            revision = digest([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])
        else:
            revision = Path(transformers.utils.cached_file(model, "config.json")).parent.name
        device = _usable(device) if device else _best_device()
        self.setup = Setup(source, revision, device, dtype or _fastest_dtype(device))
        code = sha256(Path(network.__file__).read_bytes())
        version = digest(revision, device.partition(":")[0], self.setup.dtype, code)[:16]
        self._store = cache_root() / "vectors" / f"{slug(folder.name)}-{version}.sqlite"

    def vectors(self, spans: Sequence[Span]) -> Floats:
        try:
            self._store.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._store, timeout=600)) as store:
                store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                return self._vectors(spans, store)
        except (sqlite3.Error, OSError) as error:
            raise SystemFailure(
                f"{self._store}: {error}; free some space, or move the cache with SENSEVAL_CACHE"
            ) from None

    def _vectors(self, spans: Sequence[Span], store: sqlite3.Connection) -> Floats:
        vectors = np.zeros((len(spans), self.size), np.float16)
        missing: dict[str, list[int]] = {}
        for row, span in enumerate(spans):
            if found := store.execute("SELECT vector FROM vectors WHERE key = ?", (_key(span),)).fetchone():
                vectors[row] = np.frombuffer(found[0], np.float16)
            else:
                missing.setdefault(span.text, []).append(row)
        if not missing:
            return vectors
        from tqdm import tqdm

        log.info("encoding with %s on %s, in %s", self.setup.source, self.setup.device, self.setup.dtype)
        loaded = open_network(self.setup)
        with tqdm(total=len(missing), desc="encoding", unit=" sentences", disable=None, leave=False) as progress:
            for texts in loaded.batches(list(missing)):
                rows = [row for text in texts for row in missing[text]]
                vectors[rows] = loaded.encode(texts, [[spans[row] for row in missing[text]] for text in texts])
                with store:  # A commit per batch lets an interrupted run go on from here.
                    store.executemany(
                        "INSERT OR IGNORE INTO vectors VALUES (?, ?)",
                        [(_key(spans[row]), vectors[row].tobytes()) for row in rows],
                    )
                progress.update(len(texts))
        return vectors


def _key(span: Span) -> bytes:
    return blake2b(f"{span.start} {span.end} {span.text}".encode(errors="replace"), digest_size=16).digest()


def _best_device() -> str:
    import torch

    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    return next(name for name, is_there in available.items() if is_there)


def _usable(device: str) -> str:
    import torch

    try:
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # Which one depends on the device, and on the build.
        raise UsageError(f"the device {device!r} cannot be used ({str(error).splitlines()[0][:100]})") from None
    return device


def _fastest_dtype(device: str) -> str:
    """A CPU that only emulates bfloat16 is slower in it than in float32."""
    import torch

    return "bfloat16" if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else "float32"

"""An encoder's vectors, cached on disk as they are made, and the choice of its device and precision."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path

import numpy as np
lazy import torch
lazy import transformers

from senseval.systems.transformer import network
from senseval.systems.transformer.network import Setup, Span, from_pretrained, open_network, unsuitable
from senseval.systems.transformer.threads import encoded
from senseval.tasks.util.arrays import Floats
from senseval.tasks.util.cache import cache_root
from senseval.tasks.util.errors import SystemFailure, UsageError, counted, log
from senseval.tasks.util.files import digest, sha256, slug
from senseval.tasks.util.progress import progress

DTYPES = ("float32", "bfloat16", "float16")
_WORTH_SAYING = 2000


class Encoder:
    def __init__(self, model: str, device: str | None = None, dtype: str | None = None) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = Path(model).expanduser()
        source = str(folder) if folder.is_dir() else model
        config = from_pretrained(transformers.AutoConfig, source)
        if getattr(config, "is_encoder_decoder", False) or not hasattr(config, "hidden_size"):
            raise unsuitable(source, "it has a decoder too, or is not for text only")
        self.size = int(config.hidden_size)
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

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self._store.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._store, timeout=600)) as store:
                store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                yield store
        except (sqlite3.Error, OSError) as error:
            raise SystemFailure(
                f"{self._store}: {error}; free some space, or move the cache with SENSEVAL_CACHE"
            ) from None

    def prepare(self, spans: Sequence[Span]) -> None:
        """Encode those that the cache lacks. All the spans of a text come from one pass over it."""
        with self._opened() as store:
            query = "SELECT 1 FROM vectors WHERE key = ?"
            self._encode([span for span in set(spans) if not store.execute(query, (_key(span),)).fetchone()], store)

    def vectors(self, spans: Sequence[Span]) -> Floats:
        with self._opened() as store:
            query, keys = "SELECT vector FROM vectors WHERE key = ?", list(map(_key, spans))
            found = [store.execute(query, (key,)).fetchone() for key in keys]
            self._encode([span for span, row in zip(spans, found, strict=True) if not row], store)
            rows = (row or store.execute(query, (key,)).fetchone() for key, row in zip(keys, found, strict=True))
            vectors = [
                np.frombuffer(blob, np.float16 if len(blob) == 2 * self.size else np.float32) for (blob,) in rows
            ]
            return np.array(vectors).reshape(len(spans), self.size)

    def _encode(self, spans: list[Span], store: sqlite3.Connection) -> None:
        by_text: dict[str, list[Span]] = {}
        for span in sorted(spans):
            by_text.setdefault(span.text, []).append(span)
        if not by_text:
            return
        loaded = open_network(self.setup)
        if len(by_text) >= _WORTH_SAYING:
            where = f"{self.setup.source} on {self.setup.device}, in {self.setup.dtype}"
            log.info("encoding %s with %s", counted(len(by_text), "sentence"), where)
        batches = [(texts, [by_text[text] for text in texts]) for texts in loaded.batches(list(by_text))]
        with closing(encoded(loaded, batches)) as results:
            for (_, own), vectors in zip(progress(batches, "encoding", "batches"), results, strict=True):
                if not np.isfinite(vectors).all():
                    raise SystemFailure(f"the model's vectors are not finite in {self.setup.dtype}; try dtype=float32")
                keys = [_key(span) for spans in own for span in spans]
                rows = zip(keys, map(_stored, vectors), strict=True)
                with store:  # A commit per batch lets an interrupted run go on from here.
                    store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)


def _stored(vector: Floats) -> bytes:
    """Half precision halves the cache, but some models' activations are too large for it."""
    return bytes(vector.astype(np.float16 if np.abs(vector).max() < np.finfo(np.float16).max else np.float32))


def _key(span: Span) -> bytes:
    return blake2b(f"{span.start} {span.end} {span.text}".encode(errors="replace"), digest_size=16).digest()


def _best_device() -> str:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    return next(name for name, is_there in available.items() if is_there)


def _usable(device: str) -> str:
    try:
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # Which one depends on the device, and on the build.
        raise UsageError(f"the device {device!r} cannot be used ({str(error).splitlines()[0][:100]})") from None
    return device


def _fastest_dtype(device: str) -> str:
    """A CPU that only emulates bfloat16 is slower in it than in float32."""
    return "bfloat16" if device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16") else "float32"

"""Contextual vectors from a frozen Hugging Face encoder, cached on disk as they are made."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from senseval.tasks.util.arrays import Floats
from senseval.tasks.util.cache import cache_root
from senseval.tasks.util.errors import SystemFailure, log
from senseval.tasks.util.files import digest, sha256, slug

LAYERS = 4
_MAX_SUBWORDS = 512
_BATCH_SUBWORDS = {"cpu": 1024}
_GPU_BATCH_SUBWORDS = 16_384


class Span(NamedTuple):
    """Characters start to end of a text."""

    text: str
    start: int
    end: int

    @property
    def key(self) -> bytes:
        return blake2b(f"{self.start} {self.end} {self.text}".encode(errors="replace"), digest_size=16).digest()


class Encoder:
    """A span's vector is the mean over its subwords and over the last four layers."""

    def __init__(self, model: str) -> None:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.name = model
        folder = Path(model).expanduser()
        self._source = str(folder) if folder.is_dir() else model
        config = self._load(transformers.AutoConfig)
        self.size = int(config.hidden_size)
        if folder.is_dir():
            files = sorted(path for path in folder.iterdir() if path.is_file())
            self.revision = digest([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])
        else:
            self.revision = Path(transformers.utils.cached_file(model, "config.json")).parent.name
        version = digest(self.revision, sha256(Path(__file__).read_bytes()))[:16]
        self._store = cache_root() / "vectors" / f"{slug(folder.name)}-{version}.sqlite"

    def _load(self, kind: Any, **options: object) -> Any:
        try:
            return kind.from_pretrained(self._source, **options)
        except (OSError, ValueError) as error:
            raise SystemFailure(f"the model {self.name!r} could not be loaded: {str(error).splitlines()[0]}") from None

    @cached_property
    def _network(self) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModel, AutoTokenizer

        available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
        device = next(name for name, is_there in available.items() if is_there)
        log.info("encoding with %s on %s", self.name, device)
        tokenizer = self._load(AutoTokenizer)
        network, loading = self._load(AutoModel, output_loading_info=True)
        # transformers makes up what a folder lacks: random weights, and a tokenizer that knows no word.
        # Only the pooler, which we do not use, may be missing.
        if missing := sorted(name for name in loading["missing_keys"] if "pooler" not in name):
            raise SystemFailure(
                f"the model {self.name!r} has no weights for {len(missing)} parameters, such as {missing[0]}"
            )
        if len(tokenizer.get_vocab()) <= len(set(tokenizer.all_special_tokens)) + 1:
            raise SystemFailure(f"the model {self.name!r} has no tokenizer; save one in the same folder")
        return tokenizer, network.float().eval().to(device)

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
            if found := store.execute("SELECT vector FROM vectors WHERE key = ?", (span.key,)).fetchone():
                vectors[row] = np.frombuffer(found[0], np.float16)
            else:
                missing.setdefault(span.text, []).append(row)
        if not missing:
            return vectors
        from tqdm import tqdm

        with tqdm(total=len(missing), desc="encoding", unit=" sentences", disable=None, leave=False) as progress:
            for texts in self._batches(list(missing)):
                rows = [row for text in texts for row in missing[text]]
                vectors[rows] = self._encode(texts, [[spans[row] for row in missing[text]] for text in texts])
                with store:  # A commit per batch lets an interrupted run go on from here.
                    store.executemany(
                        "INSERT OR IGNORE INTO vectors VALUES (?, ?)",
                        [(spans[row].key, vectors[row].tobytes()) for row in rows],
                    )
                progress.update(len(texts))
        return vectors

    def _tokenise(self, texts: list[str], **options: object) -> Any:
        tokenizer = self._network[0]
        return tokenizer(texts, truncation=True, max_length=min(_MAX_SUBWORDS, tokenizer.model_max_length), **options)

    def _batches(self, texts: list[str]) -> list[list[str]]:
        """Texts of like length go together, so that little of the work is padding."""
        budget = _BATCH_SUBWORDS.get(self._network[1].device.type, _GPU_BATCH_SUBWORDS)
        batches: list[list[str]] = [[]]
        for length, text in sorted(zip(map(len, self._tokenise(texts)["input_ids"]), texts, strict=True)):
            if batches[-1] and (len(batches[-1]) + 1) * length > budget:
                batches.append([])
            batches[-1].append(text)
        return batches

    def _encode(self, texts: list[str], spans: list[list[Span]]) -> Floats:
        import torch

        network = self._network[1]
        inputs = self._tokenise(texts, padding=True, return_offsets_mapping=True, return_tensors="pt")
        bounds = inputs.pop("offset_mapping").numpy()
        with torch.inference_mode():
            layers = network(**inputs.to(network.device), output_hidden_states=True).hidden_states
            states = torch.stack(layers[-LAYERS:]).mean(dim=0).cpu().numpy()
        vectors = []
        for row, wanted in enumerate(spans):
            for _, start, end in wanted:
                inside = (bounds[row, :, 0] < end) & (bounds[row, :, 1] > start)
                # A span that was cut off, or that the tokeniser erased, takes the text's first vector.
                vectors.append(states[row, inside].mean(axis=0) if inside.any() else states[row, 0])
        return np.array(vectors)

"""A frozen Hugging Face encoder on a device, and the vectors that it gives for spans of text.

Cached vectors are filed under a hash of this file, so all that shapes a vector belongs here.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
lazy import torch
lazy from transformers import AutoModel, AutoTokenizer

from senseval.tasks.util.arrays import Floats
from senseval.tasks.util.errors import SystemFailure

LAYERS = 4
_MAX_SUBWORDS = 512
_CPU_BATCH_SUBWORDS = 1024
_GPU_BATCH_SUBWORDS = 16_384


class Span(NamedTuple):
    """Characters start to end of a text."""

    text: str
    start: int
    end: int


class Setup(NamedTuple):
    """Which weights run where, and in what precision."""

    source: str
    revision: str
    device: str
    dtype: str


def from_pretrained(kind: Any, source: str, **options: object) -> Any:
    try:
        return kind.from_pretrained(source, **options)
    except (OSError, ValueError) as error:
        raise SystemFailure(f"the model {source!r} could not be loaded: {str(error).splitlines()[0]}") from None


def unsuitable(source: str, cause: str) -> SystemFailure:
    need = "it must give a vector for each subword from text alone, as BERT does"
    return SystemFailure(f"the model {source!r} cannot be used: {need} ({cause})")


@lru_cache(maxsize=1)
def open_network(setup: Setup) -> Network:
    """The last one stays loaded, since folds, seeds and tasks ask for it in turn."""
    return Network(setup)


class Network:
    """A span's vector is the mean over its subwords and over the last four layers."""

    def __init__(self, setup: Setup) -> None:
        self.tokenizer = from_pretrained(AutoTokenizer, setup.source)
        model, loading = from_pretrained(AutoModel, setup.source, output_loading_info=True)
        # transformers makes up what a folder lacks: random weights, and a tokenizer that knows no word.
        # Only the pooler, which we do not use, may be missing.
        if missing := sorted(name for name in loading["missing_keys"] if "pooler" not in name):
            raise SystemFailure(
                f"the model {setup.source!r} has no weights for {len(missing)} parameters, such as {missing[0]}"
            )
        if len(self.tokenizer.get_vocab()) <= len(set(self.tokenizer.all_special_tokens)) + 1:
            raise SystemFailure(f"the model {setup.source!r} has no tokenizer; save one in the same folder")
        self.model = model.eval().to(setup.device, getattr(torch, setup.dtype))
        try:
            width = self.encode(["a word"], [[Span("a word", 2, 6)]]).shape[1]
        except Exception as error:  # Each kind of model that needs other inputs fails in a way of its own.
            raise unsuitable(setup.source, str(error).partition("\n")[0][:200]) from None
        if width != self.model.config.hidden_size:
            raise unsuitable(setup.source, "its layers are not all of one width")

    def _tokenise(self, texts: list[str], **options: object) -> Any:
        positions = getattr(self.model.config, "max_position_embeddings", _MAX_SUBWORDS)
        # RoBERTa and its like keep two positions for themselves.
        longest = min(
            positions - 2 if 0 < positions < _MAX_SUBWORDS else _MAX_SUBWORDS, self.tokenizer.model_max_length
        )
        return self.tokenizer(texts, truncation=True, max_length=longest, **options)

    def batches(self, texts: list[str]) -> Iterator[list[str]]:
        """Only texts of one length go together. Padding would waste work, and make a vector depend on its batch."""
        budget = _CPU_BATCH_SUBWORDS if self.model.device.type == "cpu" else _GPU_BATCH_SUBWORDS
        by_length = defaultdict(list)
        for text, subwords in zip(texts, self._tokenise(texts)["input_ids"], strict=True):
            by_length[len(subwords)].append(text)
        for length, own in by_length.items():
            size = budget // max(length, 1)
            yield from (own[start : start + size] for start in range(0, len(own), size))

    def encode(self, texts: list[str], spans: list[list[Span]]) -> Floats:
        """The vectors of a batch's spans, text after text."""
        inputs = self._tokenise(texts, return_offsets_mapping=True, return_tensors="pt")
        bounds = inputs.pop("offset_mapping").numpy()
        with torch.inference_mode():
            layers = self.model(**inputs.to(self.model.device), output_hidden_states=True).hidden_states
            states = torch.stack(layers[-LAYERS:]).float().mean(dim=0).cpu().numpy()
        vectors = []
        for row, wanted in enumerate(spans):
            for _, start, end in wanted:
                inside = (bounds[row, :, 0] < end) & (bounds[row, :, 1] > start)
                # A span that was cut off, or that the tokeniser erased, takes the text's first vector.
                vectors.append(states[row, inside].mean(axis=0) if inside.any() else states[row, 0])
        return np.array(vectors)

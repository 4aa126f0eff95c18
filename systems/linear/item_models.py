"""One item's ridge classifier, and how thousands of them are packed for a model's file.

A classifier is kept in its dual form. A weight for each feature and sense would take a gigabyte for SemCor.
"""

import io
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from senseval.systems.base import State
from senseval.systems.features.matrix import item_terms, type_of
from senseval.systems.features.sparse import Matrix, in_single_precision
from senseval.systems.linear.ridge import Vectors
from senseval.tasks.corpus.items import Item, as_lists, from_lists
from senseval.tasks.util.arrays import Column, Floats, Hashes, Ints, distinct, offsets

_WORTH_KEEPING = 50
"""An item with this many examples stays unpacked once it has been used."""


class ItemModel(NamedTuple):
    keys: Hashes
    by_feature: Matrix
    """Features by example."""
    coefficients: Floats
    """Examples by sense."""
    dense_weights: Floats
    """Dense features by sense."""

    @staticmethod
    def of(keys: Hashes, train: Vectors, coefficients: Floats) -> ItemModel:
        """Single precision is what a model's file holds, and a run must answer as that model would."""
        dense_weights = (train.dense.T @ coefficients).astype(np.float32)
        return ItemModel(keys, in_single_precision(train.by_feature), coefficients.astype(np.float32), dense_weights)

    def weights(self, features: Ints) -> Floats:
        weights: Floats = self.by_feature[features] @ self.coefficients.astype(float)
        return weights


def feature_values(examples: Ints, types: Ints, type_weights: Floats) -> Floats:
    """For each entry, given its example and its type: an example's features of one type share that type's weight."""
    shape = int(examples.max(initial=0)) + 1, len(type_weights)
    cells = np.multiply(examples, shape[1], dtype=np.intp)
    cells += types
    sizes = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    values: Floats = np.sqrt(type_weights / np.maximum(sizes, 1)).take(cells)
    return values


def packed(models: Mapping[Item, ItemModel]) -> State:
    """Items share most of their features, so each holds only its features' places in one vocabulary."""
    items = list(models)
    terms = item_terms(Column(items, np.arange(len(items))))
    features = [models[item].keys - term for item, term in zip(items, terms, strict=True)]
    vocabulary = distinct(np.concatenate([np.zeros(0, np.uint64), *features]))
    blocks = [_pack(models[item], np.searchsorted(vocabulary, own)) for item, own in zip(items, features, strict=True)]
    return {
        "items": as_lists(items),
        "vocabulary": vocabulary,
        "starts": offsets(list(map(len, blocks))),
        "blocks": np.frombuffer(b"".join(blocks), np.uint8),
    }


def _pack(model: ItemModel, places: Ints) -> bytes:
    """Sorted numbers are stored as their steps, and the bytes of like significance together, which compresses well."""
    matrix, (examples, senses) = model.by_feature, model.coefficients.shape
    steps = np.diff(matrix.indices, prepend=0)
    steps[matrix.indptr[:-1]] = matrix.indices[matrix.indptr[:-1]]
    shape = np.array([len(places), len(steps), examples, senses, len(model.dense_weights)], "<u4")
    runs = [np.diff(places, prepend=0), np.diff(matrix.indptr), steps]
    planes = [run.astype("<u4").view(np.uint8).reshape(-1, 4).T.tobytes() for run in runs]
    floats = [table.astype("<f4").tobytes() for table in (model.coefficients, model.dense_weights)]
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    parts = [packer.compress(part) + packer.flush(zlib.Z_BLOCK) for part in (shape.tobytes(), *planes, *floats)]
    return b"".join(parts) + packer.flush()


class PackedModels(Mapping[Item, ItemModel]):
    """Each is unpacked when it is asked for, so that a large model opens at once."""

    def __init__(self, state: State, type_weights: Floats) -> None:
        self._state, self._type_weights = state, type_weights
        self._place_of = {item: place for place, item in enumerate(from_lists(state["items"]))}
        self._kept: dict[Item, ItemModel] = {}

    def __len__(self) -> int:
        return len(self._place_of)

    def __iter__(self) -> Iterator[Item]:
        return iter(self._place_of)

    def __contains__(self, item: object) -> bool:
        return item in self._place_of or item in self._kept

    def update(self, models: dict[Item, ItemModel]) -> None:
        self._kept |= models

    def __getitem__(self, item: Item) -> ItemModel:
        model = self._kept.get(item) or self._unpack(item)
        if len(model.coefficients) >= _WORTH_KEEPING:
            self._kept[item] = model
        return model

    def _unpack(self, item: Item) -> ItemModel:
        start, stop = self._state["starts"][self._place_of[item] :][:2]
        stream = io.BytesIO(zlib.decompress(self._state["blocks"][start:stop]))
        features, entries, examples, senses, dense = np.frombuffer(stream.read(20), "<u4").tolist()
        place_steps, sizes, steps = (_run(stream, length) for length in (features, features, entries))
        coefficients, dense_weights = (
            np.frombuffer(stream.read(4 * rows * senses), "<f4").reshape(rows, senses) for rows in (examples, dense)
        )
        keys = self._state["vocabulary"][np.cumsum(place_steps)] + item_terms(Column([item], np.zeros(1, int)))
        starts, climbed = offsets(sizes), offsets(steps)
        indices = climbed[1:] - np.repeat(climbed[starts[:-1]], sizes)
        if indices.max(initial=-1) >= examples or starts[-1] != entries:
            raise ValueError("an item's classifier is damaged")
        values = feature_values(indices, np.repeat(type_of(keys), sizes), self._type_weights).astype(np.float32)
        by_feature = sparse.csr_array((values, indices.astype(np.int32), starts.astype(np.int32)), (features, examples))
        return ItemModel(keys, by_feature, coefficients, dense_weights)


def _run(stream: io.BytesIO, length: int) -> Ints:
    planes = np.frombuffer(stream.read(4 * length), np.uint8).reshape(4, length)
    run: Ints = planes[0].astype(np.int64)
    for significance in (1, 2, 3):
        if planes[significance].any():
            run |= np.left_shift(planes[significance], 8 * significance, dtype=np.int64)
    return run

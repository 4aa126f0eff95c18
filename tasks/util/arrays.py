"""Columnar building blocks: interned columns, ragged arrays and stable hashes.

Hot paths write `array.compress(flags)`, or go by `np.flatnonzero(flags)`. Where the flags are mixed, either is
several times faster than `array[flags]`.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class Column[T: Hashable]:
    """A long sequence with few distinct values, so that per-value work is done once."""

    values: list[T]
    codes: Ints

    @staticmethod
    def of[U: Hashable](sequence: Iterable[U]) -> Column[U]:
        # Looking up a new value gives it the next code.
        index: defaultdict[U, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(index.__getitem__, sequence), np.int32)
        return Column(list(index), codes)

    @staticmethod
    def joined[U: Hashable](columns: Sequence[Column[U]]) -> Column[U]:
        merged = Column.of(chain.from_iterable(column.values for column in columns))
        starts = offsets([len(column.values) for column in columns])
        codes = [merged.codes[start + column.codes] for start, column in zip(starts, columns, strict=False)]
        return Column(merged.values, np.concatenate(codes))

    @staticmethod
    def paired[U: Hashable, V: Hashable](first: Column[U], second: Column[V]) -> Column[tuple[U, V]]:
        """Two columns of one length as a column of pairs, without a pass over the rows in Python."""
        width = len(second.values)
        numbers, codes = np.unique(first.codes.astype(np.int64) * width + second.codes, return_inverse=True)
        places = (divmod(number, width) for number in numbers.tolist())
        return Column([(first.values[one], second.values[other]) for one, other in places], codes.astype(np.int32))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int | np.integer[Any]) -> T:
        return self.values[int(self.codes[row])]

    def take(self, rows: Ints | Flags | slice) -> Column[T]:
        return Column(self.values, self.codes[rows])

    def compact(self) -> Column[T]:
        """The same column without the values that it no longer uses."""
        used = np.bincount(self.codes, minlength=len(self.values)) > 0
        values = [self.values[code] for code in np.flatnonzero(used).tolist()]
        return Column(values, (np.cumsum(used, dtype=np.int32) - 1)[self.codes])

    def map[U: Hashable](self, function: Callable[[T], U]) -> Column[U]:
        return Column.of(map(function, self.values)).take(self.codes)

    def array(self, function: Callable[[T], object], dtype: type = bool) -> NDArray[Any]:
        """The function's value for each row. It is called once for each distinct value."""
        per_value: NDArray[Any] = np.fromiter(map(function, self.values), dtype, len(self.values))
        per_row: NDArray[Any] = per_value[self.codes]
        return per_row

    def flat_map[U: Hashable](self, function: Callable[[T], Sequence[U]]) -> tuple[Column[U], Ints]:
        """Each value replaced by several; also how many each row became."""
        sizes: list[int] = []

        def expand(value: T) -> Sequence[U]:
            parts = function(value)
            sizes.append(len(parts))
            return parts

        flat = Column.of(chain.from_iterable(map(expand, self.values)))
        lengths = np.array(sizes, np.int64)[self.codes]
        return flat.take(ranges(offsets(sizes)[self.codes], lengths)), lengths

    def counts(self) -> list[int]:
        """How many rows hold each value."""
        return [int(count) for count in np.bincount(self.codes, minlength=len(self.values))]

    def tolist(self) -> list[T]:
        return list(map(self.values.__getitem__, self.codes.tolist()))


def offsets(lengths: Sequence[int] | Ints | Flags) -> Ints:
    """Where each run starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:], dtype=np.int64)
    return starts


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of range(start, start + length) over all pairs."""
    bounds = offsets(lengths)
    positions = np.repeat(starts - bounds[:-1], lengths)
    positions += np.arange(bounds[-1])
    return positions


def owners(lengths: Ints) -> Ints:
    """For each element of a ragged array, the run that holds it."""
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def sums_by(codes: Ints, values: Floats | Ints | Flags, size: int = 0) -> Floats:
    return np.bincount(codes, values, size).astype(float, copy=False)


def segment_of(starts: Ints, positions: Ints) -> Ints:
    """For each position, the run that it falls in, given where the runs start."""
    return np.searchsorted(starts, positions, side="right") - 1


def run_starts(ordered: NDArray[Any]) -> Flags:
    """Which elements differ from the one before."""
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Like np.unique, whose hash table is several times slower than a sort on large arrays."""
    ordered = np.sort(values)
    return ordered.compress(run_starts(ordered))


def in_hash_order(hashes: Hashes) -> tuple[Ints, Hashes]:
    """The order that sorts some hashes, with equal ones as they came; and the hashes in that order.

    np.sort is several times faster than np.argsort, so each hash carries its place through it, in its lowest bits.
    That saves a fifth of `run unified-all -s linear`.
    """
    if len(hashes) < 2:
        return np.arange(len(hashes)), hashes
    place_bits = np.uint64((1 << len(hashes).bit_length()) - 1)
    # Leading bits that all of them share tell nothing, and make room.
    shared_bits = 64 - max(1, int(hashes.min() ^ hashes.max()).bit_length())
    marked = hashes << np.uint64(shared_bits)
    marked &= ~place_bits
    marked |= np.arange(len(hashes), dtype=np.uint64)
    marked.sort()
    marked &= place_bits
    order = marked.view(np.int64)
    ordered = hashes[order]
    if (ordered[1:] < ordered[:-1]).any():  # A few differ in those bits alone. What is nearly sorted sorts quickly.
        mended = np.argsort(ordered, kind="stable")
        return order[mended], ordered[mended]
    return order, ordered


def groups(codes: Ints) -> dict[int, Ints]:
    """The rows that hold each code."""
    order = np.argsort(codes, kind="stable")
    starts = np.flatnonzero(run_starts(codes[order]))
    return dict(zip(codes[order[starts]].tolist(), np.split(order, starts[1:]), strict=False))


def find(ordered: NDArray[Any], wanted: NDArray[Any]) -> Ints:
    """The place of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)


def text_hashes(texts: Iterable[str]) -> Hashes:
    """64-bit hashes that, unlike hash(), are the same in every process."""
    digests = [blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts]
    return np.frombuffer(b"".join(digests), "<u8")


def mix(first: Hashes, second: Hashes | np.uint64) -> Hashes:
    """Combine two hashes; the order matters."""
    mixed = first * np.uint64(0x9E3779B97F4A7C15) + second
    mixed ^= mixed >> np.uint64(32)
    mixed *= np.uint64(0xD6E8FEB86659FD93)
    return mixed


def narrowed(counts: Ints) -> Ints:
    """Numbers of 0 or more, in the smallest type that holds them."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))

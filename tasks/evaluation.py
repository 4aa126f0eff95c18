"""A task made ready to run: its splits for one seed, and the key that judges them."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from senseval.tasks.corpus.columns import Senses
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.matching import instance_ids, key_of
from senseval.tasks.loading import LoadedTask
from senseval.tasks.splits import HELD_OUT_FOLDS, Split, apart_from, assign_folds, kept_together, sampled
from senseval.tasks.util.errors import DataError, UsageError, counted
from senseval.tasks.util.files import digest

_FEW = 0.01


class SplitKind(StrEnum):
    OFFICIAL = "official"
    HELD_OUT = "held-out"
    CROSS_VALIDATION = "cross-validation"


@dataclass(frozen=True)
class Scheme:
    """How a task is split."""

    kind: SplitKind = SplitKind.OFFICIAL
    folds: int | None = None
    """For cross-validation only."""
    limit: int | None = None
    """If only a sample of the test instances is asked, its size."""
    method: str = ""
    """What a reader must know of how it was made, in sentences."""

    def __str__(self) -> str:
        return f"{self.folds}-fold" if self.folds else str(self.kind)

    @property
    def signature(self) -> str:
        return f"split:{self}|limit:{self.limit}" if self.limit else f"split:{self}"


@dataclass(frozen=True, eq=False)
class Evaluation:
    loaded: LoadedTask
    seed: int
    scheme: Scheme
    splits: list[Split]
    ids: list[list[InstanceId]]
    """For each split, the ids of its test instances."""
    key: KeyFile | None
    share: float = 1.0
    """How much of the training data the splits keep."""
    whole: Evaluation | None = None
    """What it is a sample of, if it is one."""

    @staticmethod
    def of(loaded: LoadedTask, seed: int, folds: int | None = None) -> Evaluation:
        """The official split. With `folds`, or with no test set, a split of the training data."""
        examples, test = loaded.examples, loaded.test
        if folds is None and test is not None:
            return Evaluation(loaded, seed, Scheme(), [Split(examples, test.instances)], [test.ids], test.key)
        if folds is not None and folds < 2:
            raise UsageError("cross-validation needs at least 2 folds")
        if not len(examples):
            raise UsageError(f"the task {loaded.task.name!r} has no training data to cross-validate on")
        is_held_out = folds is None and loaded.task.held_out is not None
        pool = loaded.pool if is_held_out or loaded.pool.source is examples.source else examples
        fold_of = assign_folds(pool, folds or HELD_OUT_FOLDS, seed)
        fold_count = int(fold_of.max()) + 1
        if fold_count < 2:
            raise DataError(
                f"the task {loaded.task.name!r} cannot be split, since all its examples are from one document or "
                "are copies of one sentence; give a test set, or examples from other documents"
            )
        scheme = Scheme(SplitKind.HELD_OUT) if is_held_out else Scheme(SplitKind.CROSS_VALIDATION, fold_count)
        places = [np.flatnonzero(fold_of == fold) for fold in range(scheme.folds or 1)]
        tested = [pool.take(own) for own in places]
        splits = [Split.holding_out(examples, part) for part in tested]
        order = " Senses are ordered by their counts in the training documents, and not as in WordNet."
        scheme = replace(scheme, method=kept_together(pool) + (order if splits[0].recounts_senses else ""))
        format = loaded.rule.key_format
        ids = [instance_ids(pool.source.corpus, part.rows, format) for part in tested]
        all_ids = [id for own in ids for id in own]
        key = key_of(f"the key of {loaded.task.name}", format, all_ids, pool.labels.take(np.concatenate(places)))
        return Evaluation(loaded, seed, scheme, splits, ids, key)

    @staticmethod
    def within_training(loaded: LoadedTask, seed: int, folds: int) -> Evaluation:
        """Cross-validation that never touches the test set, be it official or held out."""
        if loaded.task.held_out is not None:
            tested = Evaluation.of(loaded, seed).splits[0].instances
            loaded = replace(
                loaded,
                examples=apart_from(loaded.examples, tested),
                pool=apart_from(loaded.pool, tested),
                fingerprint=digest(loaded.fingerprint, "training part"),
            )
        return Evaluation.of(loaded, seed, folds)

    def folds(self) -> list[Evaluation]:
        return [
            replace(self, splits=[split], ids=[ids], key=self.key and self.key.only(set(ids)), whole=None)
            for split, ids in zip(self.splits, self.ids, strict=True)
        ]

    def limited(self, limit: int | None, seed: int) -> Evaluation:
        """With a seeded sample of the instances that can be scored. A limit that they all fit in changes nothing."""
        if limit is None:
            return self
        if limit < 1:
            raise UsageError(f"limit is a number of instances, 1 or more, not {limit}")
        ids = [id for own in self.ids for id in own]
        keyed = set(self.key.ids if self.key else ids)
        scorable = np.flatnonzero([id in keyed for id in ids])
        if limit >= len(scorable):
            return self
        hashes = np.concatenate([split.instances.id_hashes for split in self.splits])
        chosen = {ids[place] for place in scorable[sampled(hashes[scorable], limit, seed)].tolist()}
        splits, own_ids = [], []
        for split, own in zip(self.splits, self.ids, strict=True):
            if places := [place for place, id in enumerate(own) if id in chosen]:
                splits.append(Split(split.labelled, split.instances.take(np.array(places))))
                own_ids.append([own[place] for place in places])
        key, scheme = self.key and self.key.only(chosen), replace(self.scheme, limit=limit)
        return replace(self, scheme=scheme, splits=splits, ids=own_ids, key=key, whole=self)

    @cached_property
    def fingerprint(self) -> str:
        is_seeded = self.scheme.kind is not SplitKind.OFFICIAL or self.share < 1
        sample = [self.ids] if self.whole else []
        return digest(self.loaded.fingerprint, str(self.scheme), self.share, self.seed if is_seeded else None, *sample)

    @cached_property
    def choices(self) -> dict[InstanceId, tuple[str, Senses]]:
        """Each test instance's item and candidates. Under cross-validation, those of all the training data."""
        candidates = self.loaded.examples.for_training().candidates if len(self.splits) > 1 else None
        found: dict[InstanceId, tuple[str, Senses]] = {}
        for split, ids in zip(self.splits, self.ids, strict=True):
            test = replace(split.instances, candidates=candidates) if candidates else split.test
            found.update(zip(ids, test.choices().map(lambda pair: (pair[0].name, pair[1])).tolist(), strict=True))
        return found

    @property
    def has_other_wordnet(self) -> bool:
        """Whether the key's version of WordNet is not the inventory's, so that it has senses that we cannot list."""
        inventory, keys = (
            self.loaded.inventory,
            [sense for sense in self.key.sense_set if "%" in sense] if self.key else [],
        )
        if not isinstance(inventory, WordNetInventory):
            return False
        return sum(inventory.wordnet.find(key) is None for key in keys) > _FEW * len(keys)

    def overlap(self) -> list[str]:
        """The test instances whose sentence and target also occur in their training data."""
        copied = []
        for split in self.splits:
            if len(split.labelled):
                copied += split.instances.take(split.instances.copies_of(split.labelled)).ids
        return copied

    def notes(self) -> list[str]:
        notes = list(self.loaded.notes)
        if untrained := self._untrained():
            items = counted(len(set(untrained)), "item")
            notes.append(
                f"no training data for {items}, with {counted(len(untrained), 'test instance')} (first: {untrained[0]})"
            )
        if copied := self.overlap():
            notes.append(
                f"{counted(len(copied), 'test instance')} with the same sentence and target as a training "
                f"instance (first: {copied[0]})"
            )
        return notes

    def _untrained(self) -> list[str]:
        """The item of each test instance that has no example to go by."""
        names = []
        for split in self.splits:
            if len(split.labelled):
                items, trained = split.instances.items, set(split.labelled.items.values)
                names += [item.name for item in items.take(~items.array(trained.__contains__)).tolist()]
        return names

    def require_reachable_gold(self) -> None:
        """Refuse a key that no choice among the candidates could match. Every score would be 0."""
        if self.whole:  # A small sample may miss the candidates by chance.
            self.whole.require_reachable_gold()
        if self.key is None or self.scheme.folds or self.whole:
            return
        loaded, test = self.loaded, self.splits[0].test
        gold = {sense for senses in set(self.key.senses) for sense in senses.split(" ")}
        tops, example = set(map(loaded.sense_map.top, gold)), ""
        for item in test.items.values:
            for sense in test.candidates[item]:
                if loaded.sense_map.top(sense) in tops:
                    return
                example = example or sense
        if example:
            cause = (
                f"no sense of the test data is a candidate: the test has {min(gold)!r}, and systems know {example!r}"
            )
        elif len(loaded.examples) and (trained := self.splits[0].train.items.values):
            cause = f"no test item has training data: training has {trained[0].name!r}, the test {test[0].item!r}"
        else:
            return
        advice = "If the test's senses are only placeholders, --blind writes answers to submit, and scores nothing"
        raise DataError(f"{self.key.name}: {cause}. {advice}")

"""The senses that a system chooses among."""

from collections import Counter

from senseval.tasks.corpus.columns import Labels, Senses
from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.inventories.sense_keys import uncounted_order
from senseval.tasks.util.arrays import Column


class Candidates:
    """An item's senses: the inventory's in its order, then the others of the training data by name.

    `items` and `labels` are those of the training examples. With `recounts`, the inventory's order gives way to
    that of the training counts.
    """

    def __init__(
        self,
        inventory: Inventory,
        items: Column[Item] | None = None,
        labels: Labels | None = None,
        recounts: bool = False,
    ) -> None:
        self.inventory, self.recounts = inventory, recounts
        self._trained: dict[Item, Counter[str]] = {}
        self._senses: dict[Item, Senses] = {}
        if items is not None and labels is not None:
            # Items go by their codes here, since hashing one is slow.
            per_item: list[Counter[str]] = [Counter() for _ in items.values]
            pairs = Column.paired(Column(list(range(len(items.values))), items.codes), labels)
            for (code, senses), count in zip(pairs.values, pairs.counts(), strict=True):
                for sense in senses:
                    per_item[code][sense] = per_item[code].get(sense, 0) + count
            self._trained = dict(zip(items.values, per_item, strict=True))

    @staticmethod
    def of_counts(inventory: Inventory, counts: dict[Item, Counter[str]]) -> Candidates:
        candidates = Candidates(inventory)
        candidates._trained = counts
        return candidates

    def listed(self, item: Item) -> Senses:
        """The inventory's senses."""
        senses, counts = self._in_inventory(item), self.trained(item)
        if self.recounts:
            return tuple(sorted(senses, key=lambda sense: (-counts[sense], uncounted_order(sense))))
        return senses

    def _in_inventory(self, item: Item) -> Senses:
        """Keys may spell a word otherwise than its item does: `colorless`, `colourless`."""
        lemmas = {sense.partition("%")[0] for sense in self._trained.get(item, ()) if "%" in sense}
        spellings = sorted(lemma for lemma in lemmas if "_" not in lemma)
        if len(spellings) == 1 and item.lemma not in lemmas and "_" not in item.lemma:
            return self.inventory.senses(Item.of(spellings[0], item.pos))
        return self.inventory.senses(item)

    def trained(self, item: Item) -> Counter[str]:
        """How many training examples each of the item's senses has."""
        return self._trained.get(item) or Counter()

    def most_confidence(self, item: Item) -> float:
        """Where training shows one sense, and no inventory says that it is the only one, few examples prove little."""
        counts = self.trained(item)
        if len(counts) != 1 or self.listed(item) == tuple(counts):
            return 1.0
        return counts.total() / (counts.total() + 1)

    def __getitem__(self, item: Item) -> Senses:
        if item not in self._senses:
            listed = self.listed(item)
            self._senses[item] = listed + tuple(sorted(self.trained(item).keys() - set(listed)))
        return self._senses[item]

"""An inventory object that a user wrote."""

from collections.abc import Iterable

from senseval.tasks.corpus.items import Item
from senseval.tasks.inventories.inventory import Gloss, Inventory
from senseval.tasks.inventories.sense_keys import sense_name
from senseval.tasks.util.errors import UsageError
from senseval.tasks.util.files import digest


class SuppliedInventory(Inventory):
    """Spells its senses as key files do, and hashes its content, so that a change never meets a stale cache entry."""

    is_wholly_hashed = False

    def __init__(self, given: Inventory, items: Iterable[Item]) -> None:
        self._given = given
        self._own_names: dict[Item, dict[str, str]] = {}
        self.name = type(given).__name__ if given.name == Inventory.name else given.name
        content = [
            (item.lemma, item.pos, sense, self.gloss(item, sense))
            for item in sorted(set(items), key=lambda item: (item.lemma, item.pos))
            for sense in self.senses(item)
        ]
        self.fingerprint = digest(content)
        self.has_glosses = any(gloss for *_, gloss in content)

    def _names(self, item: Item) -> dict[str, str]:
        if item not in self._own_names:
            given = self._given.senses(item)
            senses = list(given or ())
            if isinstance(given, str) or not all(isinstance(sense, str) and sense.strip() for sense in senses):
                raise UsageError(
                    f"{self.name}.senses must return a list of strings, and for {item.name} gave {given!r}"
                )
            self._own_names[item] = {sense_name(sense): sense for sense in senses}
        return self._own_names[item]

    def senses(self, item: Item) -> tuple[str, ...]:
        return tuple(self._names(item))

    def gloss(self, item: Item, sense: str) -> Gloss | None:
        own_name = self._names(item).get(sense)
        gloss: Gloss | str | None = None if own_name is None else self._given.gloss(item, own_name)
        return Gloss(gloss) if isinstance(gloss, str) else gloss

    def related_glosses(self, item: Item, sense: str) -> list[Gloss]:
        own_name = self._names(item).get(sense)
        return [] if own_name is None else self._given.related_glosses(item, own_name)

    def synonyms(self, item: Item, sense: str) -> list[str]:
        own_name = self._names(item).get(sense)
        return [] if own_name is None else self._given.synonyms(item, own_name)

"""The files of a release, by their paths below its folder."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomli_w

from senseval.releases.anonymise import anonymised
from senseval.releases.partition import Partition
from senseval.reports.tables import as_csv, as_markdown_text
from senseval.reports.templating import template
from senseval.tasks.corpus.instances import Examples
from senseval.tasks.corpus.items import Item
from senseval.tasks.corpus.sentences import SHORTEST_QUOTATION, Letters, Quotations, letters, sentences_of
from senseval.tasks.downloads.pinned import Pinned
from senseval.tasks.file_format import FileFormat
from senseval.tasks.formats import writers
from senseval.tasks.inventories.inventory import Gloss
from senseval.tasks.inventories.wordnet_inventory import WordNetInventory
from senseval.tasks.keys.coarse_labels import LabelMap
from senseval.tasks.keys.key_format import KeyFormat
from senseval.tasks.keys.matching import instance_ids, key_of
from senseval.tasks.loading import LoadedTask
from senseval.tasks.util.files import digest, read_lines, slug

_SUFFIXES = {
    FileFormat.LEXICAL_SAMPLE: "xml",
    FileFormat.UNIFIED: "data.xml",
    FileFormat.CSV: "csv",
    FileFormat.TSV: "tsv",
    FileFormat.JSON: "json",
    FileFormat.JSON_LINES: "jsonl",
}
_FILE_SETTINGS = ("train", "test", "dictionary", "sensemap", "wordnet_17")
_TARGET_MARK = re.compile(r"</?\w+[^<>]*>|\[/?[A-Z]+\]")


class Contents:
    def __init__(self, loaded: LoadedTask, partition: Partition, seed: int) -> None:
        self.loaded, self.files = loaded, dict[str, str]()
        self._secret = digest(loaded.fingerprint, seed)
        given = loaded.parts[-1].reading.format
        nearest = FileFormat.UNIFIED if given.running_text else FileFormat.CSV
        self._format = given if given in _SUFFIXES else nearest
        self.train = anonymised(partition.train, "train", self._secret, keeps_documents=True)
        self.test = anonymised(partition.test, "test", self._secret, keeps_documents=False)
        settings = self._description() | self._inventory(partition) | self._sense_map()
        if len(self.train):
            settings["train"] = self._add_corpus("train", self.train)
        blind = Examples(self.test.source, self.test.rows, self.test.candidates, self.test.labels.map(lambda _: ()))
        settings["test"] = self._add_corpus("test", blind)
        self.files["public/task.toml"] = _as_toml(settings | {"check_by_candidates": True})
        if partition.development:
            development = anonymised(partition.development, "dev", self._secret, keeps_documents=False)
            changes = {"name": f"{settings['name']}-dev", "test": self._add_corpus("dev", development)}
            self.files["public/dev.toml"] = _as_toml(settings | changes)
        self._add_private(settings, partition.test)
        self.files["private/secret.txt"] = f"{seed}\n"
        self._add_guides(settings, partition)

    def _description(self) -> dict[str, Any]:
        task, examples = self.loaded.task, self.loaded.examples
        return {
            "format": 1,
            "name": task.name,
            "credit": task.credit,
            "terms": task.terms,
            "language": examples.source.analyser.language,
            "analyse": task.analyse,
            "rule": str(self.loaded.rule),
            "ceiling": task.ceiling,
            "ignore_senses": sorted(examples.ignored_senses),
        }

    def _inventory(self, partition: Partition) -> dict[str, Any]:
        inventory, tagged_senses = self.loaded.inventory, self.loaded.task.wordnet_17
        if isinstance(tagged_senses, Pinned):
            return {"wordnet_17": {name: asdict(tagged_senses)[name] for name in ("path", "sha256", "size")}}
        if tagged_senses:
            self.files["public/cntlist.rev"] = read_lines(tagged_senses)
            return {"wordnet_17": "cntlist.rev"}
        if isinstance(inventory, WordNetInventory):
            return {"inventory": "wordnet"}
        if not (records := self._dictionary(partition)):
            return {"inventory": "none"}
        self.files["public/dictionary.csv"] = as_csv(records)
        return {"dictionary": "dictionary.csv"}

    def _dictionary(self, partition: Partition) -> list[dict[str, str]]:
        """A dictionary may quote a test sentence under its sense. Such a quotation is left out."""
        held_out = [part for part in (partition.test, partition.development) if part]
        anywhere = Quotations(set().union(*(sentences_of(part.source.corpus, part.rows) for part in held_out)))
        by_lemma: dict[str, list[str]] = {}
        for part in held_out:
            corpus = part.source.corpus
            own = Letters(corpus.text).between(*corpus.text.sentence_bounds(corpus.heads[part.rows]))
            for item, sentence in zip(part.items.tolist(), own, strict=True):
                by_lemma.setdefault(item.lemma, []).append(sentence)

        def is_safe(text: str, item: Item) -> bool:
            plain = _TARGET_MARK.sub(" ", text)
            return not anywhere.are_in(plain) and not _is_part_of(letters(plain), by_lemma.get(item.lemma, []))

        inventory, records = self.loaded.inventory, []
        items = {item for part in partition if part for item in part.items.values}
        for item in sorted(items, key=lambda item: item.name):
            for sense in inventory.senses(item):
                gloss = inventory.gloss(item, sense) or Gloss("")
                definition = ";".join(part for part in gloss.definition.split(";") if is_safe(part, item))
                records.append(
                    {
                        "item": item.name,
                        "sense": sense,
                        "gloss": definition if is_safe(definition, item) else "",
                        "examples": "|".join(example for example in gloss.examples if is_safe(example, item)),
                        "synonyms": "|".join(inventory.synonyms(item, sense)),
                    }
                )
        return records

    def _sense_map(self) -> dict[str, str]:
        sense_map = self.loaded.sense_map
        if isinstance(sense_map, LabelMap):
            return {"sensemap": sense_map.name}
        if sense_map:
            self.files["public/sensemap.txt"] = sense_map.lines.text
        return {"sensemap": "sensemap.txt" if sense_map else ""}

    def _add_corpus(self, role: str, examples: Examples) -> str:
        is_running_text = examples.source.corpus.running_text
        format = self._format
        if is_running_text != format.running_text:  # The training data may be of another kind than the test.
            format = FileFormat.UNIFIED if is_running_text else FileFormat.LEXICAL_SAMPLE
        name = f"{role}.{_SUFFIXES[format]}"
        self.files[f"public/{name}"] = _corpus_text(examples, format)
        if is_running_text and examples.labels.array(bool).any():
            self.files[f"public/{role}.gold.key.txt"] = _key_text(examples, self.loaded.rule.key_format)
        return name

    def _add_private(self, settings: dict[str, Any], original: Examples) -> None:
        moved = {
            name: f"../public/{settings[name]}"
            for name in _FILE_SETTINGS
            if f"public/{settings.get(name)}" in self.files
        }
        self.files["private/task.toml"] = _as_toml(settings | moved | {"key": "key.txt", "check_by_candidates": True})
        self.files["private/key.txt"] = _key_text(self.test, self.loaded.rule.key_format)
        old_ids = original.source.corpus.ids
        pairs = zip(self.test.ids, self.test.rows.tolist(), strict=True)
        self.files["private/ids.csv"] = as_csv([{"released": id, "original": old_ids[row]} for id, row in pairs])

    def _add_guides(self, settings: dict[str, Any], partition: Partition) -> None:
        """The sample gives every instance its item's commonest sense in training, so it owes nothing to the key."""
        candidates = self.train.for_training().candidates
        senses = self.test.items.map(
            lambda item: max(candidates[item], key=candidates.trained(item).__getitem__, default="")
        )
        rows = [{"id": id, "sense": sense} for id, sense in zip(self.test.ids, senses.tolist(), strict=True)]
        self.files["public/sample-submission.csv"] = as_csv(rows)
        self.files["public/README.md"] = template("participants.md").render(
            task=settings,
            title=as_markdown_text(settings["name"]),
            credit=as_markdown_text(
                " ".join(f"{settings[name]}." for name in ("credit", "terms") if settings.get(name))
            ),
            folder=slug(settings["name"]),
            partition=partition,
            files=[Path(name).name for name in self.files if name.startswith("public")],
        )


def _is_part_of(own: str, sentences: list[str]) -> bool:
    """A dictionary may quote only some of a sentence."""
    return own in sentences if len(own) < SHORTEST_QUOTATION else any(own in sentence for sentence in sentences)


def _key_text(examples: Examples, format: KeyFormat) -> str:
    return key_of("", format, instance_ids(examples.source.corpus, examples.rows, format), examples.labels).text


def _corpus_text(examples: Examples, format: FileFormat) -> str:
    if format is FileFormat.UNIFIED:
        return writers.as_unified(examples)
    if format is FileFormat.LEXICAL_SAMPLE:
        return writers.as_lexical_sample(examples)
    left_out = ("language",) if any(examples.documents.compact().values) else ("language", "document")
    records = [
        {name: cell for name, cell in record.items() if name not in left_out} for record in writers.as_records(examples)
    ]
    if format in (FileFormat.CSV, FileFormat.TSV):
        return as_csv(records, "," if format is FileFormat.CSV else "\t")
    lines = [json.dumps(record, ensure_ascii=False) for record in records]
    return "[\n" + ",\n".join(lines) + "\n]\n" if format is FileFormat.JSON else "\n".join(lines) + "\n"


def _as_toml(settings: Mapping[str, Any]) -> str:
    return tomli_w.dumps({name: value for name, value in settings.items() if value not in ("", None)})

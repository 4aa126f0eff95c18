"""From a task's definition to its corpora, labels and inventory."""

from dataclasses import dataclass, replace

import numpy as np

from senseval.tasks.catalogue.lookup import is_catalogued, nltk_needs
from senseval.tasks.corpus.annotated import AnnotatedCorpus
from senseval.tasks.corpus.candidates import Candidates
from senseval.tasks.corpus.columns import Corpus, Labels
from senseval.tasks.corpus.instances import Examples, Instances
from senseval.tasks.corpus.items import UNRESOLVED
from senseval.tasks.corpus.resolving import with_lemmas, with_parts_of_speech
from senseval.tasks.definition import Task, sense_map_of
from senseval.tasks.downloads import nltk_corpora
from senseval.tasks.downloads.nltk_corpora import SEMCOR, NltkFiles
from senseval.tasks.file_format import FileFormat
from senseval.tasks.inventories.babelnet import BabelNetInventory
from senseval.tasks.inventories.choice import choose_inventory, has_wordnet_keys
from senseval.tasks.inventories.inventory import Dictionary, Inventory
from senseval.tasks.inventories.other_wordnets import OtherWordNet
from senseval.tasks.inventories.sense_keys import SENSEVAL_TAGS, sense_name
from senseval.tasks.inventories.wordnet_inventory import SynsetInventory, WordNetInventory, map_labels
from senseval.tasks.keys.hierarchy import SenseMap
from senseval.tasks.keys.ids import InstanceId
from senseval.tasks.keys.key_file import KeyFile
from senseval.tasks.keys.key_format import KeyFormat, RuleName
from senseval.tasks.keys.matching import instance_ids, key_of
from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.languages.registry import analyser_for, note_on
from senseval.tasks.languages.word_lists import language_code
from senseval.tasks.parts import Part, for_keys_of, semcor_fingerprint
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.tables.senses import spellings_in
from senseval.tasks.task_parts import notes_on, read_parts
from senseval.tasks.training import corpora_of, lends_its_test, named_task
from senseval.tasks.util.arrays import Ints
from senseval.tasks.util.cache import cached
from senseval.tasks.util.errors import DataError, UsageError, counted, one_of
from senseval.tasks.util.files import digest, undecodable


@dataclass(frozen=True, eq=False)
class OfficialTest:
    instances: Instances
    ids: list[InstanceId]
    key: KeyFile | None
    """None if the test set is blind."""
    labels: Labels
    """The key's senses, for each instance."""

    def take(self, places: Ints) -> OfficialTest:
        ids = [self.ids[place] for place in places.tolist()]
        return OfficialTest(self.instances.take(places), ids, self.key, self.labels.take(places))


@dataclass(frozen=True, eq=False)
class LoadedTask:
    task: Task
    rule: RuleName
    sense_map: SenseMap
    examples: Examples
    """The labelled training data; empty if the task has none."""
    training_name: str
    pool: Examples
    """What a seeded split draws its test sets from."""
    test: OfficialTest | None
    fingerprint: str
    notes: list[str]
    parts: list[Part]
    """The training part, then the test part, as far as the task has them in its own language."""
    skipped_training: bool = False

    @property
    def inventory(self) -> Inventory:
        return self.examples.source.inventory

    @property
    def answer_settings(self) -> ReadSettings:
        return for_keys_of(self.parts[-1].reading, self.task.read_settings)

    @property
    def spellings(self) -> dict[str, str]:
        """By name, the senses that the user writes otherwise. The training data's spelling wins."""
        entries = self.inventory.entries if isinstance(self.inventory, Dictionary) else []
        spellings = spellings_in(entry.written for entry in entries)
        if len(self.examples):
            spellings |= self.parts[0].spellings
        return spellings

    @property
    def header(self) -> list[str]:
        """The headers of all its tables."""
        of_dictionary = self.inventory.header if isinstance(self.inventory, Dictionary) else []
        return [cell for part in self.parts for cell in part.header] + of_dictionary


def load(task: Task, keep_tags: bool = True) -> LoadedTask:
    """With `keep_tags` off, parts of speech come from our tagger even where the files have their own."""
    _check_settings(task)
    return _assembled(task, *read_parts(task), keep_tags)


def load_for_testing(task: Task) -> LoadedTask:
    """For work that learns nothing. Reading SemCor would be most of its time, so the catalogue's tasks skip that.

    SemCor adds no candidate to those of their inventories, so answers, scores and signatures stay the same.
    """
    if not is_catalogued(task) or task.train != SEMCOR or task.test is None:
        return load(task)
    nltk_corpora.ensure(nltk_needs(task))
    _, test = read_parts(replace(task, train=None))
    if test is None or UNRESOLVED in test.reading.corpus.items.values:  # Lemmas are learnt from the training data.
        return load(task)
    # SemCor has no tags that we use, so with it the test's own would be dropped too.
    loaded = _assembled(task, None, test, keep_tags=False, skipped=(semcor_fingerprint(),))
    return replace(loaded, skipped_training=True)


def _assembled(
    task: Task, train: Part | None, test: Part | None, keep_tags: bool, skipped: tuple[str, ...] = ()
) -> LoadedTask:
    """`skipped` holds the fingerprint of a training part that was not read."""
    parts = [part for part in (train, test) if part]
    notes: list[str] = []
    for part in (train.members or [train]) if train else []:
        notes += notes_on(part, "training", expects_bare=False)
    notes += notes_on(test, "test", expects_bare=task.only_keyed) if test else []

    corpora = with_parts_of_speech([part.reading.corpus for part in parts])
    language = language_code(task.language or next((corpus.language for corpus in corpora if corpus.language), ""))
    inventory = choose_inventory(task, corpora, train.labels if train else None, language)
    if isinstance(inventory, OtherWordNet):
        inventory = inventory.for_labels(sense for part in parts for senses in part.labels.values for sense in senses)
        notes += _notes_on_mapping(inventory, parts[-1])
    training_name, foreign = train.name if train else "", None
    hashes = [*skipped, *(part.fingerprint for part in parts)]
    if train and isinstance(inventory, BabelNetInventory):
        language = language_code(task.language or corpora[-1].language) or language
        if language_code(corpora[0].language) not in ("", language):
            foreign = _foreign_examples(task, train, inventory, notes)
            train, parts, corpora = None, parts[1:], corpora[1:]
    if not language and isinstance(inventory, WordNetInventory):
        language = "en"
    if task.analyse and (note := note_on(language)):
        notes.append(note)
    analyser = analyser_for(language, task.analyse)
    sources = _annotated(corpora, analyser, inventory, keep_tags)

    # SemCor's keys that the inventory lacks stay only if the test is SemCor too.
    keep_lost = test is None or test.reading.format is FileFormat.SEMCOR
    labels = _labels(train, inventory, keep_lost, notes) if train else Labels.of([])
    ignored = _ignored_senses(task, labels, inventory)
    examples = pool = replace(_labelled(sources[0], labels, ignored), foreign=foreign)
    rule = one_of("rule", task.rule, list(RuleName)) if task.rule else parts[-1].key_format.default_rule
    official = None
    if test and task.held_out:
        pool = _labelled(sources[-1], _labels(test, inventory, keep_lost, []), ignored)
    elif test:
        instances = Instances(sources[-1], np.arange(len(corpora[-1])), examples.candidates)
        official = _official_test(instances, test, _labels(test, inventory, keep_lost, []), train, rule)
        if task.split_ids:
            official = _with_split_ids(official, test)
        if task.only_keyed and official.key:
            official = official.take(np.flatnonzero(official.labels.array(bool)))
        if any(lends_its_test(named) for corpus in corpora_of(task) if (named := named_task(corpus))):
            is_copy = examples.copies_of(official.instances)
            examples = pool = examples.take(~is_copy)
            if is_copy.any():
                notes.append(f"{counted(int(is_copy.sum()), 'training instance')} in the test set, left out")
    return LoadedTask(
        task=task,
        rule=rule,
        sense_map=_sense_map(task, parts[-1]),
        examples=examples,
        training_name=training_name,
        pool=_testable(task, pool),
        test=official,
        fingerprint=digest(hashes, inventory.fingerprint, analyser.fingerprint, sorted(ignored)),
        notes=notes,
        parts=parts,
    )


def _check_settings(task: Task) -> None:
    if not task.has_text and task.key is not None:
        raise UsageError(
            f"the task {task.name!r} has a key but no text, so no system can run on it. `senseval compare` scores "
            "answers against it; if you have its text, give --test FILE, with --train FILE or --dictionary FILE"
        )
    if not task.has_text:
        raise UsageError(f"the task {task.name!r} needs training data, test data or both")
    if task.key is not None and task.test is None:
        raise UsageError("a key needs test data, given with --test; the key of training data is --train-key")
    if task.train_key is not None and task.train is None:
        raise UsageError("a training key needs training data")
    if task.ceiling is not None and not 0 < task.ceiling <= 1:
        raise UsageError(f"the ceiling is a fraction, such as 0.75, not {task.ceiling}")


def _annotated(
    corpora: list[Corpus], analyser: Analyser, inventory: Inventory, keep_tags: bool
) -> list[AnnotatedCorpus]:
    # Tags must come from one tagger on both sides.
    if not keep_tags or any(corpus.text.tags is None for corpus in corpora):
        corpora = [replace(corpus, text=replace(corpus.text, tags=None)) for corpus in corpora]
    first = with_lemmas(AnnotatedCorpus(corpora[0], analyser, inventory))
    return [first, *(with_lemmas(AnnotatedCorpus(corpus, analyser, inventory), first) for corpus in corpora[1:])]


def _foreign_examples(task: Task, train: Part, inventory: BabelNetInventory, notes: list[str]) -> Examples:
    """Training data in another language. An English `plan` is no example of a Spanish one, but its synset is shared."""
    corpus = train.reading.corpus
    language = language_code(corpus.language)
    if task.test is None:
        raise UsageError(f"{train.name} is in another language ({language}), so the task needs test data in its own")
    notes.append(f"{train.name} is in another language ({language}), and so are the glosses")
    source = AnnotatedCorpus(corpus, analyser_for(language, task.analyse), inventory.without_words())
    return _labelled(source, _labels(train, inventory, False, notes), SENSEVAL_TAGS)


def _labels(part: Part, inventory: Inventory, keep_lost: bool, notes: list[str]) -> Labels:
    """SemCor's keys are respelt for the inventory. So are any WordNet keys, if its senses are BabelNet's."""
    if not isinstance(inventory, SynsetInventory):
        return part.labels
    if part.members:
        return Labels.joined([_labels(member, inventory, keep_lost, notes) for member in part.members])
    needs_ids = isinstance(inventory, BabelNetInventory) and has_wordnet_keys(part.labels.values)
    if part.reading.format is not FileFormat.SEMCOR and not needs_ids:
        return part.labels
    inputs = part.fingerprint, inventory.fingerprint, keep_lost
    labels, summary = cached("labels", inputs, lambda: map_labels(part.labels, inventory, keep_lost))
    notes.append(f"{part.name}'s tags in {inventory.name}: {summary}")
    return labels


def _notes_on_mapping(inventory: OtherWordNet, part: Part) -> list[str]:
    lost = int(part.labels.array(lambda senses: bool(senses) and not any(map(inventory.adopt, senses))).sum())
    cause = f"{counted(lost, 'instance')} of {part.name} with no sense that can be mapped to {inventory.name}"
    return [cause] if lost else []


def _ignored_senses(task: Task, labels: Labels, inventory: Inventory) -> frozenset[str]:
    """Beside WordNet's keys, P and U can only be Senseval's tags. Elsewhere they may be a user's own senses."""
    if task.ignore_senses is not None:
        return frozenset(map(sense_name, task.ignore_senses))
    return SENSEVAL_TAGS if isinstance(inventory, SynsetInventory) or has_wordnet_keys(labels.values) else frozenset()


def _labelled(source: AnnotatedCorpus, labels: Labels, ignored: frozenset[str]) -> Examples:
    rows = np.flatnonzero(labels.array(bool))
    return Examples(source, rows, Candidates(source.inventory), labels.take(rows), ignored)


def _official_test(
    instances: Instances, test: Part, labels: Labels, train: Part | None, rule: RuleName
) -> OfficialTest:
    corpus, format = instances.source.corpus, rule.key_format
    if test.key is None:
        ids = instance_ids(corpus, instances.rows, format, _headings_like(train, corpus))
        own_key = key_of(test.name, format, ids, labels) if labels.array(bool).any() else None
        return OfficialTest(instances, ids, own_key, labels)
    key = test.key.file
    if key.format is not format and not key.lines.stated_format:
        raise DataError(f"the rule {rule} does not fit {key.name}, which is in the {key.format.description}")
    ids = instance_ids(corpus, instances.rows, format, test.key.headings)
    return OfficialTest(instances, ids, key if key.format is format else _under_ids(key, ids, format), labels)


def _with_split_ids(official: OfficialTest, test: Part) -> OfficialTest:
    if official.key and not test.key:  # The corpus's own senses make the key, and its ids already agree.
        return official
    return replace(official, ids=list(map(InstanceId.split_from, official.instances.ids)))


def _under_ids(key: KeyFile, ids: list[InstanceId], format: KeyFormat) -> KeyFile:
    """A key that came as a table, in the task's format."""
    id_of = {id.name: id for id in ids}
    heading = "unknown" if format.has_headings else ""
    own = [id_of.get(id.name) or InstanceId.of(heading, id.name) for id in key.ids]
    return KeyFile.of(key.name, format, own, key.senses)


def _headings_like(train: Part | None, test: Corpus) -> list[str]:
    """With no test key, items are named as the training key names them."""
    if not train or not train.key or test.running_text:
        return []
    pairs = zip(train.reading.corpus.items.tolist(), train.key.headings, strict=True)
    names = {item: heading for item, heading in pairs if heading}
    return test.items.map(lambda item: names.get(item, "")).tolist()


def _sense_map(task: Task, part: Part) -> SenseMap:
    sense_map = sense_map_of(task, for_keys_of(part.reading, task.read_settings))
    if sense_map.lines.undecoded:
        raise undecodable(sense_map.lines.name, *sense_map.lines.undecoded, "utf-8, as its corpus is")
    return sense_map


def _testable(task: Task, examples: Examples) -> Examples:
    data = task.train if task.test is None else task.test
    if not task.train_only or not isinstance(data, NltkFiles):
        return examples
    spared = {path.stem for path in nltk_corpora.files(data.corpus, f"{task.train_only}/*")}
    return examples.take(examples.documents.array(lambda document: document not in spared))

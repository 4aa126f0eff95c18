"""`senseval.train`: a system that has learnt once, to tag with and to save."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from senseval.api.arguments import TaskLike, choose_tasks, task_or_corpus
from senseval.execution.needs import runnable
from senseval.execution.predict import Fitted, RunConfig, fit
from senseval.models.lexicon import Lexicon
from senseval.models.model import Model, require_savable
from senseval.models.tagger import Tagger
from senseval.runs.output_folders import require_free
from senseval.scorers.criteria import Criteria
from senseval.scorers.rules import rule_named
from senseval.systems.base import BuiltIn
from senseval.systems.recipe import Recipe
from senseval.tasks.catalogue.lookup import is_catalogued
from senseval.tasks.definition import Data, File
from senseval.tasks.inventories.inventory import Inventory
from senseval.tasks.inventories.wordnet import WordNet
from senseval.tasks.inventories.wordnet_inventory import SynsetInventory
from senseval.tasks.languages.analyser import Analyser
from senseval.tasks.loading import LoadedTask, load
from senseval.tasks.splits import Split
from senseval.tasks.util.errors import UsageError, log
from senseval.tasks.util.files import StrPath
from senseval.tasks.util.progress import elapsed_time


def train(
    task: TaskLike | Data | None = None,
    system: object = "linear",
    *,
    train: Data | None = None,
    train_key: File | Sequence[File] | None = None,
    dictionary: File | None = None,
    inventory: str | Inventory | None = None,
    language: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    seed: int = 0,
    out: StrPath | None = None,
    force: bool = False,
) -> Model:
    """Train a system on all the training data of a task, a corpus or a frame. With `out`, the model is saved."""
    recipe = Recipe.of(system)
    if out is not None:
        require_savable(recipe)
        require_free(Path(out), force)
    task, train = task_or_corpus(task, train)
    if task is None and train is None:
        raise UsageError("name a task, or give its training data with --train")
    files = {"train": train, "train_key": train_key, "dictionary": dictionary, "inventory": inventory}
    (chosen,) = choose_tasks(task, language=language, encoding=encoding, columns=columns, **files)
    # New text comes with no tags, unless the task's own test set shows that it does.
    loaded = load(chosen, keep_tags=chosen.test is not None)
    chosen.read_settings.require_columns(loaded.header)
    runnable([recipe], loaded)
    if not is_catalogued(chosen):
        for note in loaded.notes:
            log.warning("%s: %s", chosen.name, note)
    split = Split(loaded.examples, loaded.test.instances if loaded.test else loaded.examples[:0].unlabelled())
    with elapsed_time("training"):
        fitted = fit(
            recipe,
            split,
            RunConfig(seed, Criteria.of(rule_named(loaded.rule), None, loaded.sense_map), chosen.development),
        )
    _check_dials(fitted)
    tagger = Tagger(Lexicon.of(loaded, split.train), fitted, seed)
    spec = system if isinstance(system, str) else recipe.name
    model = Model(spec, chosen.name, loaded.fingerprint, _needs(loaded, fitted), tagger)
    if out is not None:
        model.save(out, force)
    return model


def _check_dials(fitted: Fitted) -> None:
    for link in fitted.chain:
        for note in link.calibration.notes:
            log.warning("%s", note)
        if (dial := link.calibration.dial) and dial.cutoff is None:
            cause = f"a precision of {dial.target:.1%} is out of reach, so {link.recipe.name} would answer nothing"
            raise UsageError(f"{cause}; the calibration data supports about {dial.precision:.1%}")


def _needs(loaded: LoadedTask, fitted: Fitted) -> list[str]:
    analyser = loaded.examples.source.analyser
    needs = [WordNet.name] if isinstance(loaded.inventory, SynsetInventory) or hasattr(analyser, "wordnet") else []
    if type(analyser) is not Analyser:
        needs.append(f"{analyser.name} ({analyser.language})")
    systems = [link.system for link in fitted.chain if isinstance(link.system, BuiltIn)]
    return list(dict.fromkeys(filter(None, needs + [system.pretrained(loaded.examples) for system in systems])))

"""A trained model: what `senseval.train` and `senseval.load_model` return."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

lazy import pandas

from senseval.execution.predict import Calibration, Fitted
from senseval.models import model_file
from senseval.models.inputs import tag_file
from senseval.models.lexicon import Lexicon
from senseval.models.tagged import Tagged
from senseval.models.tagger import Tagger
from senseval.models.text_blocks import blocks_of_stream, blocks_of_strings
from senseval.runs.output_folders import require_free
from senseval.scorers.statistics.dial import Dial
from senseval.systems.base import State
from senseval.systems.recipe import Origin, Recipe
from senseval.tasks.read_settings import ReadSettings
from senseval.tasks.util.errors import UsageError, bad_file, log
from senseval.tasks.util.files import StrPath, bulk_allocation
from senseval.version import __version__


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    spec: str
    task: str
    data: str
    """A hash of what it was trained on."""
    needs: list[str]
    """What it uses but does not hold, such as WordNet or an encoder."""
    tagger: Tagger

    def tag(
        self,
        given: pandas.DataFrame | StrPath | Iterable[str],
        *,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        paragraphs: bool | None = None,
        jobs: int | None = None,
    ) -> pandas.DataFrame:
        """Tag a frame, a text, a list of texts, or the `Path` of a file or folder. A string is always text.

        A table comes back with `predicted` and `confidence` added. Text and corpora give a row for each target.
        """
        settings = ReadSettings.of(encoding, columns, self.tagger.lexicon.language)
        if hasattr(given, "itertuples"):
            return self.tagger.frame(given, settings)  # type: ignore[arg-type]
        return self.tagged(given, settings, paragraphs, jobs).frame()

    def tagged(self, given: Any, settings: ReadSettings, paragraphs: bool | None, jobs: int | None) -> Tagged:
        tagger = self.tagger.on_cores(jobs)
        if isinstance(given, PathLike):
            return tag_file(tagger, Path(given), settings, paragraphs)
        if isinstance(given, str):
            return tagger.text(blocks_of_stream([given]), paragraphs)
        if not isinstance(given, Iterable) or isinstance(given, bytes | Mapping):
            raise UsageError(f"tag takes a frame, a file's path, a text or a list of texts, not {type(given).__name__}")
        # A missing value, as in a frame's column, is an empty text.
        strings = (text if isinstance(text, str) else "" for text in given)
        return tagger.text(blocks_of_strings(strings), paragraphs=True)

    def save(self, path: StrPath, force: bool = False) -> Path:
        require_free(Path(path), force)
        about = {"senseval": __version__, "spec": self.spec, "task": self.task, "data": self.data, "needs": self.needs}
        learnt = {"systems": _states(self.tagger.fitted), "lexicon": self.tagger.lexicon.state()}
        model_file.write(about | {"seed": self.tagger.seed} | learnt, Path(path))
        log.info("wrote %s", path)
        return Path(path)

    def __repr__(self) -> str:
        return f"Model({self.spec!r}, trained on {self.task!r}, with {len(self.tagger.lexicon.items):,} items)"


def load_model(path: StrPath) -> Model:
    """A model from its file. Opening it runs no code, and needs none of the training data."""
    with bulk_allocation():
        stored = model_file.read(path)
        try:
            fitted = _restored(Recipe.of(stored["spec"]), stored["systems"], stored["seed"])
            tagger = Tagger(Lexicon.restored(stored["lexicon"]), fitted, stored["seed"])
            return Model(stored["spec"], stored["task"], stored["data"], stored["needs"], tagger)
        except (LookupError, TypeError, ValueError, AttributeError, UsageError) as error:
            raise bad_file(path, None, f"the model is damaged ({error})") from None


def require_savable(recipe: Recipe) -> None:
    for link in recipe.chain:
        if link.origin is not Origin.BUILT_IN:
            raise UsageError(
                f"{link.name} cannot be saved: a model holds no code, so it can be neither a plug-in nor an external "
                "command. `senseval run --train FILE --test FILE` answers with any system"
            )
        if (system := link.as_built_in()) and system.why_unsavable:
            raise UsageError(f"{link.spec.name} cannot be saved, since {system.why_unsavable}")


def _states(fitted: Fitted) -> list[State]:
    require_savable(fitted.recipe)
    return [
        {"dial": link.calibration.dial and asdict(link.calibration.dial), "learnt": link.system.state()}
        for link in fitted.chain
    ]


def _restored(recipe: Recipe, states: list[State], seed: int) -> Fitted:
    require_savable(recipe)
    system: Any = recipe.make(seed)
    system.restore(states[0]["learnt"])
    dial = states[0]["dial"] and Dial(**states[0]["dial"])
    backoff = _restored(recipe.backoff, states[1:], seed) if recipe.backoff else None
    return Fitted(recipe, system, Calibration(dial), backoff)

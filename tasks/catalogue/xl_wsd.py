"""A user's own copy of XL-WSD, whose licence forbids us to fetch it. Each test or development set is a task."""

from pathlib import Path

from senseval.tasks.definition import Task
from senseval.tasks.downloads.nltk_corpora import SEMCOR
from senseval.tasks.inventories.babelnet import BABELNET
from senseval.tasks.keys.key_format import RuleName

_SETS = "evaluation_datasets"


def is_set(folder: Path) -> bool:
    """Whether it is a folder such as evaluation_datasets/test-it."""
    folder = folder.resolve()
    return folder.parent.name == _SETS and (folder / f"{folder.name}.data.xml").is_file()


def sets_in(folder: Path) -> list[Path]:
    """The sets in XL-WSD's top folder, or in its folder of sets. Any other path has none."""
    return sorted(filter(is_set, (folder if folder.resolve().name == _SETS else folder / _SETS).glob("*")))


def task_of(folder: Path) -> Task:
    """The key stands beside the corpus, where it is found as that of any unified file is."""
    name = folder.resolve().name
    language = name.partition("-")[2].partition("-")[0]
    return Task(
        name=f"xl-wsd-{name}",
        train=SEMCOR,
        test=folder / f"{name}.data.xml",
        dictionary=folder.resolve().parents[1] / "inventories" / f"inventory.{language}.txt",
        inventory=BABELNET,
        only_keyed=True,
        language=language,
        rule=RuleName.UNIFIED,
        credit="Pasini, Raganato and Navigli, 2021",
        terms="For non-commercial research, under XL-WSD's own licence",
        references=["pasini2021xlwsd", "navigli2012babelnet"],
    )

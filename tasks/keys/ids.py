"""How key and answer files name an instance. Keys, answers, confidences and metadata all meet by these ids."""

import re

from senseval.tasks.corpus.items import UNKNOWN_POS, Item
from senseval.tasks.inventories.sense_keys import POS_OF_TYPE, SENSE_KEY

_TOKEN_ID = re.compile(r"\.s\d+\.t\d+$|^text\.\d+ text\.\d+\.")


class InstanceId(str):
    """`HEADING NAME`, as in `art art.40003`, or just `NAME`. It is a string, so that it prints as files spell it."""

    __slots__ = ()

    @staticmethod
    def of(heading: str, name: str) -> InstanceId:
        """From a heading, which may be empty, and an id as a corpus or table gives it."""
        return InstanceId(f"{as_field(heading)} {as_field(name)}" if heading else as_field(name))

    @property
    def heading(self) -> str:
        """The item in a lexical sample, and the document in running text. The unified format has none."""
        return self.rpartition(" ")[0]

    @property
    def name(self) -> str:
        """The instance's id in its corpus, as a field of a line."""
        return self.rpartition(" ")[2]

    @property
    def joined(self) -> str:
        """`bank 7` as `bank.7`, for the keys that split their corpus's ids."""
        return self.replace(" ", ".")

    @staticmethod
    def split_from(name: str) -> InstanceId:
        heading, _, number = name.rpartition(".")
        return InstanceId.of(heading, number)

    @property
    def in_running_text(self) -> bool:
        """As far as the id alone shows it: it has no heading, or is like `d00 d00.s03.t07` or `text.0 text.0.t7`."""
        return not self.heading or bool(_TOKEN_ID.search(self))

    @property
    def document(self) -> str:
        if not self.in_running_text:
            return ""
        return self.heading or self.name.rpartition(".s")[0]

    def item(self, sense: str = "") -> Item:
        """Lexical samples name the item. In running text only a WordNet key shows it."""
        if not self.in_running_text:
            return Item.named(self.heading)
        if SENSE_KEY.match(sense):
            lemma, _, rest = sense.partition("%")
            return Item.of(lemma, POS_OF_TYPE[rest[0]])
        return Item.of("unknown", UNKNOWN_POS)


def as_field(text: str) -> str:
    """Text as one field of a line. NLTK's `senseval` corpus has ids with spaces, and `!!` would start a comment."""
    if " " in text or "!" in text or not text.isprintable():
        return re.sub(r"\s", "%20", text).replace("!!", "%21%21")
    return text

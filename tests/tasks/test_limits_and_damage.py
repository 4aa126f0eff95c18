import gzip
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import senseval
from helpers import ALL_WORDS, DEMO, LEXICAL_SAMPLE, SEMCOR, UNIFIED, write
from senseval import DataError, SensevalError
from senseval.tasks.formats.recognition import read_corpus
from senseval.tasks.util import files


def test_an_oversized_file_is_refused_unread():
    with Path("huge").open("wb") as stream:
        stream.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(DataError, match="limit of 2 GiB"):
        read_corpus(["huge"])


def test_runaway_decompression_is_refused():
    with pytest.raises(DataError, match="unzips to over its limit"):
        read_corpus([write("file.gz", gzip.compress(b"a" * 10_000_000) * 20)])


def test_a_long_line_is_refused():
    with pytest.raises(DataError, match="line 2: the line is over the limit"):
        senseval.score(write("a", "i1 a\ni2 " + "a" * files.MAX_LINE_LENGTH), write("k", "i1 a"))


@pytest.mark.parametrize(
    "content", ["<corpus>" + "<div>" * 300 + "</div>" * 300 + "</corpus>", '{"context": ' + "[" * 100_000]
)
def test_deep_nesting_is_refused(content):
    with pytest.raises(DataError, match="nest"):
        read_corpus([write("file", content)])


SAMPLES = [
    LEXICAL_SAMPLE,
    SEMCOR,
    UNIFIED,
    ALL_WORDS,
    (DEMO / "test.csv").read_text()[:400],
    (DEMO / "dictionary.csv").read_text(),
    '{"item": "w", "sense": "a", "context": "a w b"}\n{"item": "w", "sense": ["b"], "context": "w"}\n',
    "w w.1 a/0.5 b/0.5\nw w.2 b\nw w.3 c\n",
    "a\nb 2 a\nc 2 b 2 a\n",
]
SPLICES = st.sampled_from(
    [b"", b"<", b">", b'"', b"\n", b"/", b"&", b",", b"\0", b"\xff", b" ", b"<head>", b"</s>", b"[", b"\xc2\xad"]
)


@settings(max_examples=400)
@given(
    st.sampled_from(SAMPLES), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 25), SPLICES), min_size=1, max_size=4)
)
@pytest.mark.slow
def test_damaged_input_is_read_or_gives_one_of_our_errors(sample, edits):
    data = sample.encode()
    for where, removed, added in edits:
        at = int(where * len(data))
        data = data[:at] + added + data[at + removed :]
    path, key = write("file", data), write("key", SAMPLES[-2])
    (record,) = senseval.check(path).records
    assert record["problems"] or record["format"] != "unknown"
    for attempt in (
        lambda: senseval.score(path, key).macro_f1,
        lambda: senseval.score(key, path).f1,
        lambda: senseval.score(key, key, path, granularity="mixed").f1,
        lambda: senseval.convert(path, "lexical-sample", language="xx"),
        lambda: senseval.convert(path, "unified", "out.xml", language="xx", force=True),
    ):
        with suppress(SensevalError):
            attempt()

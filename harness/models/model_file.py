"""A model's file: a ZIP archive of one JSON document and NumPy arrays. Reading it runs no code.

The arrays are `arrays/N.npy`, and `{"$array": NAME}` stands for one in `model.json`. The archive's comment is the
SHA-256 of all the bytes before it. The document's fields are:

format, senseval        The format's version, and the release that wrote it. A newer format is refused.
spec, seed, task, data  What was trained, and the name and hash of its data. A spec may name only built-in systems.
needs                   What it uses but does not hold: WordNet, a language's analyser, an encoder's name.
lexicon                 The language; the items, with their senses' counts and their targets' forms; the dictionary, if
                        the task had one; and for all words, what its annotators usually took as a target.
systems                 For the system and then each backoff, its `dial`, and what it `learnt`, which is its `state()`.
"""

import hashlib
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from senseval.tasks.util.errors import bad_file
from senseval.tasks.util.files import StrPath, read_bytes, replacing, unzipped_limit

FORMAT_VERSION = 1
_DOCUMENT = "model.json"
_ARRAY = "$array"
_HASH_LENGTH = 64


def write(content: dict[str, Any], path: Path) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:

        def stored(array: np.ndarray[Any, Any]) -> dict[str, str]:
            name = f"arrays/{len(archive.namelist())}.npy"
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
            return {_ARRAY: name}

        document = json.dumps({"format": FORMAT_VERSION, **content}, default=stored, separators=(",", ":"))
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), document, zipfile.ZIP_DEFLATED)
        archive.comment = b"0" * _HASH_LENGTH
    body = buffer.getbuffer()[:-_HASH_LENGTH]
    with replacing(path) as scratch, scratch.open("wb") as stream:
        stream.writelines([body, hashlib.sha256(body).hexdigest().encode()])


def read(path: StrPath) -> dict[str, Any]:
    data = read_bytes(path)
    if not data.startswith(b"PK"):
        raise bad_file(path, None, "this is not a model; `senseval train` makes one")
    damaged = bad_file(path, None, "the model was cut off or altered; copy it again, or train it again")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if _DOCUMENT not in archive.namelist():
            raise bad_file(path, None, f"this is not a model, since it has no {_DOCUMENT}")
        if sum(member.file_size for member in archive.infolist()) > unzipped_limit(data):
            raise bad_file(path, None, f"the file unzips to over its limit of {unzipped_limit(data) >> 20:,} MiB")
        document = archive.read(_DOCUMENT)
        if hashlib.sha256(memoryview(data)[:-_HASH_LENGTH]).hexdigest().encode() != data[-_HASH_LENGTH:]:
            _check_version(json.loads(document), path)  # A later format may keep its hash elsewhere.
            raise damaged

        def with_arrays(fields: dict[str, Any]) -> Any:
            is_array = len(fields) == 1 and isinstance(fields.get(_ARRAY), str)
            return np.load(archive.open(fields[_ARRAY]), allow_pickle=False) if is_array else fields

        content: dict[str, Any] = json.loads(document, object_hook=with_arrays)
        _check_version(content, path)
    except zipfile.BadZipFile, zlib.error, ValueError, LookupError, TypeError, EOFError, RuntimeError:
        raise damaged from None
    return content


def _check_version(content: dict[str, Any], path: StrPath) -> None:
    if content["format"] != FORMAT_VERSION:
        cause = f"the model has format {content['format']}, and this release reads {FORMAT_VERSION}; upgrade senseval"
        raise bad_file(path, None, cause)

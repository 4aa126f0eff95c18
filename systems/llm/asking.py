"""Many requests at once. Each reply is cached as it arrives, so that none is paid for twice."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from senseval.systems.llm.address import Address
from senseval.systems.llm.replies import Reply
from senseval.tasks.util.cache import cache_root
from senseval.tasks.util.errors import SystemFailure, counted, log
from senseval.tasks.util.files import sha256, write_text
from senseval.tasks.util.progress import progress
lazy from senseval.systems.llm.server import Server

Request = dict[str, Any]


@dataclass
class Asker:
    address: Address
    concurrency: int
    timeout: float
    retries: int
    defaults: list[str]
    """The parameters that we chose, and so may drop."""
    seed: int
    counts: Counter[str] = field(default_factory=Counter)
    dropped: set[str] = field(default_factory=set)

    def replies(self, requests: list[Request]) -> list[Reply]:
        paths = list(map(self._path, requests))
        distinct = dict(zip(paths, requests, strict=True))
        found = {path: reply for path in distinct if (reply := _stored(path) or _stored(self._seeds_own(path)))}
        self.counts["cached"] += len(found)
        for reply in found.values():
            self.counts["cached_prompt_tokens"] += reply.prompt_tokens
            self.counts["cached_completion_tokens"] += reply.completion_tokens
        if missing := {path: request for path, request in distinct.items() if path not in found}:
            found |= self._fetch(missing)
        self.dropped.update(name for reply in found.values() for name in reply.dropped)
        return [found[path] for path in paths]

    def _path(self, request: Request) -> Path:
        name = sha256(json.dumps([self.address.url, request], sort_keys=True))[:32]
        return cache_root() / "replies" / name[:2] / f"{name}.json"

    def _seeds_own(self, path: Path) -> Path:
        """A server that refuses our temperature draws its replies, so they cannot stand for another seed's."""
        return path.with_suffix(f".{self.seed}.json")

    def _fetch(self, requests: dict[Path, Request]) -> dict[Path, Reply]:
        server, fetched = Server(self.address, self.timeout, self.retries, self.concurrency, self.defaults), {}

        def fetch(path: Path) -> None:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)  # A cache that cannot be written shows before we pay.
                if reply := server.reply_to(requests[path]):
                    place = self._seeds_own(path) if "temperature" in reply.dropped else path
                    write_text(place, json.dumps(reply._asdict()))
                    fetched[path] = reply
            except BaseException:
                server.stop()
                raise

        log.info("sending %s to %s", counted(len(requests), "request"), self.address.url)
        try:
            with closing(server), ThreadPoolExecutor(self.concurrency) as pool:
                try:
                    futures = [pool.submit(fetch, path) for path in requests]
                    for future in progress(as_completed(futures), "asking", "replies", len(futures)):
                        future.result()
                finally:
                    server.stop()
        except SystemFailure as error:
            kept = f". The cache holds the {len(fetched):,} replies that came, so a rerun goes on from there"
            raise SystemFailure(f"{error}{kept if fetched else ''}") from None
        self.counts.update(requests=len(fetched), retries=server.retried)
        for reply in fetched.values():
            self.counts.update(prompt_tokens=reply.prompt_tokens, completion_tokens=reply.completion_tokens)
        return fetched


def _stored(path: Path) -> Reply | None:
    try:
        stored = json.loads(path.read_bytes())
        # An entry that does not say how its reply ended may be of a failure, unless it is plainly an answer.
        return Reply(**stored) if "is_refusal" in stored or stored["text"].strip().isdecimal() else None
    except OSError, ValueError, TypeError, KeyError:
        return None

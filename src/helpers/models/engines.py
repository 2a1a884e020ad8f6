"""Which engine answers for a model: a local one or an endpoint, here or on a cluster.

Imports are late: a reviewer who re-scores recordings needs none of them.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from helpers.models.budget import Budget
from helpers.models.calls import Engine
from helpers.models.local_loader import load_local
from helpers.models.modalities import prepare_media
from helpers.records import Media
from helpers.study.extras import require_extra
from helpers.study.garbage import collector_paused
from helpers.study.model_spec import ModelSpec

if TYPE_CHECKING:
    from helpers.models.cluster import Cluster


class Engines:
    def __init__(self, scheduler: str | None, budget: Budget) -> None:
        self._scheduler, self._budget = scheduler, budget
        self._cluster: Cluster | None = None
        self._local: tuple[ModelSpec, Engine] | None = None
        self._endpoints: dict[str, Engine] = {}  # by entry, and kept for what they have learnt
        self._prepared: set[str] = set()

    def engine_for(self, spec: ModelSpec) -> Engine:
        if not spec.is_local:
            if (entry := spec.model_dump_json()) not in self._endpoints:
                self._endpoints[entry] = self._endpoint(spec)
            return self._endpoints[entry]
        if cluster := self._connect():
            from helpers.models.cluster import ClusterEngine

            return ClusterEngine(cluster, spec)
        if self._local is None or self._local[0].identity() != spec.identity():
            self._local = None  # free one model's memory before the next is loaded
            self._local = (spec, load_local(spec))
        return self._local[1]

    def prepare(self, media: Sequence[Media]) -> None:
        """Fetch, make and check each file once."""
        fresh = {part.key: part for part in media if part.key not in self._prepared}
        if (parts := list(fresh.values())) and (cluster := self._connect()):
            cluster.prepare(parts)
        else:
            with ThreadPoolExecutor(8) as pool:  # some are downloads
                for start in range(0, len(parts), 256):
                    list(pool.map(prepare_media, parts[start : start + 256]))
        self._prepared.update(fresh)

    def close(self) -> None:
        if self._cluster:
            self._cluster.close()
        self._cluster, self._local, self._endpoints = None, None, {}

    def _endpoint(self, spec: ModelSpec) -> Engine:
        with collector_paused():  # imports define many classes
            from helpers.models.endpoint.engine import EndpointEngine
            from helpers.models.endpoint.sender import HttpSender
            from helpers.study.api_keys import find_key

        if cluster := self._connect():
            from helpers.models.cluster import ClusterSender

            return EndpointEngine(spec, self._budget, partial(ClusterSender, cluster, spec))
        return EndpointEngine(spec, self._budget, partial(HttpSender, spec, find_key(spec)))

    def _connect(self) -> "Cluster | None":
        if self._scheduler and not self._cluster:
            require_extra("cluster", "A study with a `scheduler`")
            from helpers.models.cluster import Cluster

            self._cluster = Cluster(self._scheduler)
        return self._cluster

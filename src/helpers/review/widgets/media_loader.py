"""Media that is slow to come (a download, a drawing, a voice) must not hold up a step."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from helpers.records import Media
from helpers.review.failures.media_tags import Tag, media_tag

PATIENCE = 0.04  # seconds
REMEMBERED = 64


class MediaLoader:
    """As `media_tag`, but what is not ready at once gets a stand-in, and `arrived` is called from
    another thread when it is.
    """

    def __init__(self, arrived: Callable[[], None]) -> None:
        self._arrived = arrived
        self._workers = {kind: ThreadPoolExecutor(1) for kind in ("image", "audio")}
        self._tags: dict[Media, Future[Tag]] = {}  # the latest last

    def __call__(self, media: Media) -> Tag:
        job = self._tags.pop(media, None)
        is_new = job is None
        job = self._tags[media] = job or self._workers[media.kind].submit(media_tag, media)
        if len(self._tags) > REMEMBERED:
            self._tags.pop(next(iter(self._tags))).cancel()
        if is_new and wait([job], PATIENCE).not_done:
            job.add_done_callback(self._tell)
        if job.done():
            return job.result()
        return Tag(f'<p class="rb-quiet">Preparing the {media.kind}…</p>', failed=False)

    def drop_waiting(self) -> None:
        """The user has moved on: what has not been started is no longer wanted."""
        self._tags = {media: job for media, job in self._tags.items() if not job.cancel()}

    def _tell(self, job: Future[Tag]) -> None:
        if not job.cancelled():
            self._arrived()

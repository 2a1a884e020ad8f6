from unittest import mock

from helpers.records import Reply
from helpers.report import provenance
from helpers.study.handover import Handover


def test_replies_are_digested_again_only_when_their_file_is_new(tmp_path):
    build = Handover(tmp_path)

    def count():
        return provenance.describe_replies(build)["b"]["m"]["mine"]

    with mock.patch.object(provenance, "_reply_digests", wraps=provenance._reply_digests) as work:
        build.save_replies("replies.parquet", [Reply("b", "1", "m", "A", origin="mine")])
        assert (count(), count(), work.call_count) == (1, 1, 1)
        replies = build.load("replies.parquet")
        build.save("replies.parquet", replies.iloc[[0, 0]])  # by another way than `save_replies`
        assert (count(), work.call_count) == (2, 2)
    (tmp_path / provenance._KEPT_DIGESTS).write_text('{"sign')
    assert count() == 2

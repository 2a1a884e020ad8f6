"""A responses file: replies that were collected elsewhere."""

from helpers.errors import UserError
from helpers.files.tables import read_rows
from helpers.records import Benchmark, Reply
from helpers.study import ResponsesSpec


def read_responses(spec: ResponsesSpec, benchmark: Benchmark) -> list[Reply]:
    ids = {item.id for item in benchmark.items}
    replies = []
    for row in read_rows(spec.path):
        if row.text("id") not in ids:
            raise UserError(f'{row.place}: "{benchmark.name}" has no item "{row.text("id")}"')
        model, condition = spec.model or row.text("model"), spec.condition or row.text("condition")
        repeat = int(row.text("repeat") or 0)
        replies.append(
            Reply(
                benchmark.name,
                row.text("id"),
                model,
                row.text("response"),
                condition or "base",
                repeat,
            )
        )
    return replies

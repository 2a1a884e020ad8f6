"""Adding a field to a NamedTuple that released programs unpack."""

from typing import Any, Self


class GrownTuple:
    """As in os.stat_result, a subclass's newer fields are attributes, and no part of the tuple."""

    def _replace(self, **changes: Any) -> Self:
        old: Any = self
        new: Self = old._make(map(changes.pop, old._fields, old))
        if unknown := [name for name in changes if not hasattr(new, name)]:
            raise ValueError(f"{type(self).__name__} has no field {unknown[0]}")
        vars(new).update(vars(old), **changes)
        return new

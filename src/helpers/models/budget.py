"""`budget_usd`: one limit for all that a run spends, in however many notebooks."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from helpers.errors import UserError


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount == 0 or amount >= 0.1 else f"${amount:.2g}"


class Budget:
    """A call's highest cost is held before it is sent, and its real cost settled afterwards."""

    def __init__(self, limit: float | None = None, ledger: Path | None = None) -> None:
        self.limit = limit
        self.spent = 0.0
        self._held = 0.0
        self._ledger = ledger

    def allows(self, amount: float) -> bool:
        return self.limit is None or self.spent + self._held + amount <= self.limit + 1e-12

    def hold(self, amount: float) -> None:
        self._held += amount

    def settle(self, held: float, cost: float) -> None:
        self._held -= held
        self.spent += cost

    def reached(self, model: str, next_call: float) -> UserError:
        return UserError(
            f"Stopped at budget_usd ({dollars(self.limit or 0)}): this run has spent "
            f'{dollars(self.spent)}, and the next call to "{model}" could cost '
            f"{dollars(next_call)}. Every reply so far is stored. Raise budget_usd, or run again "
            "to spend as much once more."
        )

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Notebooks that run side by side spend in turn, each seeing what the others spent."""
        self._held = 0.0
        if self.limit is None or self._ledger is None:
            yield
            return
        with FileLock(self._ledger / "lock"):
            # One new file a turn: a file that changed would put its readers out of date.
            self.spent = before = sum(float(p.read_text() or 0) for p in self._ledger.glob("*.usd"))
            try:
                yield
            finally:
                if self.spent > before:
                    (self._ledger / f"{uuid.uuid4().hex}.usd").write_text(repr(self.spent - before))

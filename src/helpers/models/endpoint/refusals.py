"""The settings that an endpoint has turned down in this run, live or in a batch."""

from itertools import combinations

from helpers.models.endpoint.faults import Fault

# In the order in which they are left out, those first that shape a reply least.
_SUSPECTS = ("response_format", "seed", "top_p", "temperature", "reasoning_effort")


class Refusals:
    def __init__(self) -> None:
        self.named: set[str] = set()
        self._guess: frozenset[str] = frozenset()
        self._tried: set[frozenset[str]] = set()

    @property
    def names(self) -> frozenset[str]:
        """What to leave out of the next request."""
        return self._guess | self.named

    def learn(self, fault: Fault, left_out: frozenset[str]) -> bool:
        """Take in the refusal of a request. Returns whether there is another one to try.

        Where the endpoint names no setting, as few are left out as will do.
        """
        if fault.subject:
            self.named.add(fault.subject)
        if fault.subject or left_out != self.names:
            return True
        self._tried.add(self._guess)
        suspects = [name for name in _SUSPECTS if name in fault.sent or name in self._guess]
        for size in range(1, len(suspects) + 1):
            for guess in map(frozenset, combinations(suspects, size)):
                if guess not in self._tried:
                    self._guess = guess
                    return True
        return False

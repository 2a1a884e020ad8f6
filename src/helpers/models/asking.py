"""Asking a study's models from a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from helpers.records import Messages
from helpers.study import Study
from helpers.workspace import Workspace

if TYPE_CHECKING:
    from helpers.models.calls import Completion
    from helpers.models.runner import Runner


class Asking(ABC):
    study: Study
    workspace: Workspace

    @abstractmethod
    def run_again_next_time(self) -> None: ...

    @abstractmethod
    def warn(self, text: str) -> None: ...

    @cached_property
    def runner(self) -> "Runner":
        from helpers.models.runner import Runner

        return Runner(self.study, self.workspace)

    def ask(
        self, model: str, conversations: Sequence[Messages], **labels: Any
    ) -> list["Completion"]:
        """Side questions to a model of the study, stored like any call. See `ask_about`."""
        from helpers.models.inference import ask_about

        said = self.runner.warnings()
        completions = ask_about(self.runner, model, conversations, or_errors=True, **labels)
        for sentence in self.runner.warnings():
            if sentence not in said:
                self.warn(sentence)
        if any(completion.error for completion in completions):
            self.run_again_next_time()
        return completions

"""What would stop a model's calls midway, found before the first is made."""

import sys
from datetime import date

from helpers.errors import UserError
from helpers.models.prices import Tariff
from helpers.study import Study
from helpers.study.api_keys import find_key
from helpers.study.model_spec import ModelSpec


def retirement(spec: ModelSpec) -> str:
    """A sentence if the model's provider no longer serves it, or else ""."""
    day = None if spec.is_local or spec.even_if_retired else spec.quirks.retired
    if day is None or day > date.today():
        return ""
    other = spec.quirks.rerouted_to
    since = f", and has rerouted that id to {other}" if other else ""
    return (
        f'Model "{spec.name}" is not asked: {spec.provider} retired {spec.model} by {day}{since}. '
        "Its stored replies are still used. Name a successor in `model`, remove the entry, or add "
        "`even_if_retired: true` if your endpoint still serves it."
    )


def check_endpoint(spec: ModelSpec, study: Study) -> None:
    on_workers = study.scheduler and not spec.batch  # they read their own keys
    if not on_workers and not find_key(spec) and spec.api_key_env:
        print(
            f'Warning: {spec.api_key_env} is not set, so "{spec.name}" is asked without an API '
            "key, as it is on this machine.",
            file=sys.stderr,
        )
    tariff = Tariff(spec)
    if study.budget_usd is None or tariff.is_free:
        return
    if not tariff.is_known:
        raise UserError(
            f'budget_usd needs a price for model "{spec.name}", and none is known. Add '
            "`input_price` and `output_price` to its entry, in dollars for a million tokens."
        )
    if spec.batch and not spec.max_tokens:
        raise UserError(
            f'budget_usd cannot bound a batch of model "{spec.name}" without `max_tokens`. Add it.'
        )

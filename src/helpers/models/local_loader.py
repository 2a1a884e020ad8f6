"""The way into models/local, which cannot be imported without torch."""

from helpers.models.calls import Engine
from helpers.study.extras import require_extra
from helpers.study.model_spec import ModelSpec


def load_local(spec: ModelSpec) -> Engine:
    require_extra("local", f'Running "{spec.name}"')
    from helpers.models.local import load_engine

    return load_engine(spec)

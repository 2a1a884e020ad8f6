"""Refusing media that a model cannot take, or would drop without a word."""

from helpers.errors import UserError
from helpers.models.calls import Call
from helpers.records import Media
from helpers.study.model_spec import ModelSpec


def check_modalities(spec: ModelSpec, call: Call, media: list[Media]) -> None:
    kinds = sorted({part.kind for part in media})
    if "audio" in kinds and not spec.is_local and spec.quirks.drops_audio:
        raise UserError(f"{lacks(spec, 'audio', call)} Its endpoint would drop the audio unseen.")
    for kind in kinds:
        if spec.modalities is not None and kind not in spec.modalities:
            amend = "" if spec.is_local else f" If it does take {kind}, add that to `modalities`."
            raise UserError(lacks(spec, kind, call) + amend)
    if len(kinds) > 1 and not spec.is_local and spec.quirks.one_medium:
        raise UserError(lacks(spec, "image together with audio", call))


def lacks(spec: ModelSpec, kind: str, call: Call) -> str:
    remedy = "Give it a `transcriber`" if "audio" in kind else "Use the caption_only condition"
    return (
        f'Model "{spec.name}" does not take {kind} input, which item {call.id} of '
        f'"{call.benchmark}" has under "{call.condition}". {remedy}, or use `runs:` to say which '
        "models meet which benchmarks."
    )


def prepare_media(media: Media) -> None:
    """Fetch or make the file, and refuse it by name if it is unfit to send."""
    if media.kind == "image":
        from helpers.media.images import check_image

        check_image(media)
    else:
        from helpers.media.audio import check_audio

        check_audio(media)

"""From checked or accepted drafts to items: the speech, the sketch, and the user's own media."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from helpers.errors import UserError
from helpers.media.audio import check_audio
from helpers.media.images import check_image
from helpers.media.sketch import sketched
from helpers.media.speech import Voice, speak, voice_for
from helpers.records import Item, Media, MediaKind
from helpers.trimodal.draft import Draft
from helpers.trimodal.review import ACCEPT, DROP, Entry


def own_media(folder: str | Path | None, kind: MediaKind, ids: Sequence[str]) -> dict[str, Media]:
    """The files of a folder by the id that is their name, such as 17.png."""
    if folder is None:
        return {}
    if not Path(folder).is_dir():
        raise UserError(f"{folder}: the folder does not exist")
    found: dict[str, Media] = {}
    for path in sorted(Path(folder).iterdir()):
        if not path.is_file() or path.name.startswith(".") or path.name == "Thumbs.db":
            continue
        if path.stem not in ids:
            raise UserError(f'{path}: no problem has the id "{path.stem}". Rename or move it.')
        if path.stem in found:
            raise UserError(f"{path}: {found[path.stem].name} is for the same problem. Keep one.")
        found[path.stem] = Media.from_file(kind, path)
    return found


def finish(
    drafts: Sequence[Draft],
    review: dict[str, Entry],
    *,
    choose_voice: Callable[[str], Voice] | None = voice_for,
    drawings: str | Path | None = None,
    recordings: str | Path | None = None,
) -> list[Item]:
    """The items that passed every check or that the user accepted. Unusable media fails a draft.

    A drawing takes the sketch filter's place. A recording becomes the item's `human_audio`, or
    its only speech if `choose_voice` is None.
    """
    ids = [draft.item.id for draft in drafts]
    drawn, recorded = own_media(drawings, "image", ids), own_media(recordings, "audio", ids)
    items = []
    for draft in drafts:
        source, entry = draft.item, review.get(draft.item.id, {})
        draft.failed.pop("media", None)
        decision = entry.get("decision")
        if decision == DROP or (draft.failed and decision != ACCEPT):
            continue
        if decision == ACCEPT:
            draft.question, draft.transcript = entry["question"], entry["transcript"]
        drawing, recording = drawn.get(source.id), recorded.get(source.id)
        try:
            if not source.image:
                raise UserError("it has no figure")
            if not (recording or choose_voice):
                raise UserError("it has no recording")
            check_image(source.image)
            if drawing:
                check_image(drawing)
            if recording:
                check_audio(recording)
        except UserError as error:
            draft.fail("media", str(error))
            continue
        extras = {
            "original_question": f"{source.context}\n{source.question}".strip(),
            "clean_image": source.image,
        }
        speech = recording
        if choose_voice:  # a voice that is out of order stops the run: it is no fault of the draft
            check_audio(speech := speak(draft.transcript, choose_voice(draft.transcript)))
            extras |= {"human_audio": recording} if recording else {}
        items.append(
            replace(
                source,
                context="",
                question=draft.question,
                image=drawing or sketched(source.image),
                audio=speech,
                transcript=draft.transcript,
                extras={**source.extras, **extras},
            )
        )
    return items

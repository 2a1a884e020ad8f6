"""From checked or accepted drafts to items: the speech, the sketch, and the user's own media."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from helpers.authoring.trimodal.draft import Draft
from helpers.authoring.trimodal.review import ACCEPT, DROP, Entry
from helpers.errors import UserError
from helpers.media.audio import check_audio
from helpers.media.images import check_image
from helpers.media.sketch import sketched
from helpers.media.speech import Voice, speak, voice_for
from helpers.records import Item, Media, MediaKind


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
    drawn: Mapping[str, Media],
    recorded: Mapping[str, Media],
) -> list[Item]:
    """The items that passed every check or that the user accepted. Unusable media fails a draft.

    A drawing takes the sketch filter's place. A recording becomes the item's `human_audio`, or
    its only speech if `choose_voice` is None.
    """
    items = []
    for draft in drafts:
        source, entry = draft.item, review.get(draft.item.id, {})
        draft.failed.pop("media", None)
        decision = entry.get("decision")
        if decision == DROP or (draft.failed and decision != ACCEPT):
            continue
        question, transcript = draft.question, draft.transcript
        if decision == ACCEPT:
            question, transcript = entry["question"], entry["transcript"]
        drawing, recording = drawn.get(source.id), recorded.get(source.id)
        try:
            if not source.image:
                raise UserError("it has no figure")
            if not (recording or choose_voice):
                raise UserError("it has no recording")
            for image in filter(None, [source.image, drawing]):
                check_image(image)
            if recording:
                check_audio(recording)
        except UserError as error:
            draft.fail("media", str(error))
            continue
        extras = {**source.extras, "original_question": draft.original, "clean_image": source.image}
        speech = recording
        if choose_voice:  # a voice that is out of order stops the run: it is no fault of the draft
            check_audio(speech := speak(transcript, choose_voice(transcript)))
            extras |= {"human_audio": recording} if recording else {}
        items.append(
            replace(
                source,
                context="",
                question=question,
                image=drawing or sketched(source.image),
                audio=speech,
                transcript=transcript,
                extras=extras,
            )
        )
    return items


def outcomes(drafts: Sequence[Draft], items: Sequence[Item], *, dropped: int) -> pd.DataFrame:
    """How many problems ended where, and how many failed each step. One may fail several."""
    kept = {item.id for item in items}
    passed = sum(not draft.failed and draft.item.id in kept for draft in drafts)
    failures = Counter(step for draft in drafts for step in draft.failed)
    counts = {
        "passed every check": passed,
        "accepted in review": len(items) - passed,
        "dropped in review": dropped,
        "waiting for review": len(drafts) - len(items),
        **{f"failed {step}": count for step, count in failures.most_common()},
    }
    return pd.DataFrame(counts.items(), columns=["outcome", "problems"])

"""Conditions that remove or exchange a modality: MathAll's Tables 7 and 8, and the other subsets
of text, image and audio, which Shapley shares need. "base" is all three."""

from collections.abc import Callable
from dataclasses import replace

from helpers.conditions.condition import Setting, condition
from helpers.conditions.prompt import instruction, plain, problem_text, question
from helpers.media.page import as_page
from helpers.media.speech import QUICK_VOICES, speak, voice_for
from helpers.records import LETTERS, Item, Messages, user

Change = Callable[[Item], Item]

ALL = "text+image+audio"
SUBSETS = {  # the condition that shows just these modalities
    ALL: "base",
    "text+image": "no_audio",
    "text+audio": "no_image",
    "image+audio": "no_text",
    "text": "text_only",
    "image": "image_only",
    "audio": "audio_only",
    "": "options_only",
}
# Whose facts reach the model, in whatever form: the key to an item's "ceilings".
FACTS_SHOWN = {
    **{condition: modalities for modalities, condition in SUBSETS.items()},
    "clean_no_audio": "text+image",
    **dict.fromkeys(["clean_image", "original_text", "original", "transcript"], ALL),
    **dict.fromkeys(["noisy_audio", "human_audio", "all_as_image", "all_as_speech"], ALL),
}


def _no_text(item: Item) -> Item:
    """The options stay, as there would be no way to answer without them."""
    return replace(item, context="", question="")


def _no_image(item: Item) -> Item:
    return replace(item, image=None)


def _no_audio(item: Item) -> Item:
    return replace(item, audio=None)


def _clean(item: Item) -> Item:
    return replace(item, image=item.extras["clean_image"])


def _original_text(item: Item) -> Item:
    return replace(item, question=item.extras["original_question"])


def _noisy(item: Item) -> Item:
    from helpers.media.noise import with_classroom_noise  # numpy would slow the start of `ask`

    return replace(item, audio=item.audio and with_classroom_noise(item.audio))


def _human(item: Item) -> Item:
    return replace(item, audio=item.extras["human_audio"])


def _changed(name: str, description: str, needs: str, *changes: Change) -> None:
    @condition(name, description, needs.split())
    def build(item: Item, setting: Setting) -> Messages:
        for change in changes:
            item = change(item)
        return plain(item, setting)


@condition("transcript", "The transcript in place of the speech", ["transcript"])
def transcript(item: Item, setting: Setting) -> Messages:
    """Word for word what a cascade would get from a faultless transcriber."""
    said = setting.templates.fill("transcript_given", item, transcript=item.transcript) + "\n"
    return (user(*item.images, said, *question(_no_image(_no_audio(item)), setting).parts),)


@condition("all_as_image", "Everything as one image", ["transcript"])
def all_as_image(item: Item, setting: Setting) -> Messages:
    page = as_page(item.image, f"{item.transcript}\n{problem_text(item, setting)}")
    return (user(page, *item.images[1:], _pointer(item, setting)),)


@condition("all_as_speech", "Everything as speech", ["transcript"])
def all_as_speech(item: Item, setting: Setting) -> Messages:
    text = spoken_whole(item, setting)
    return (user(speak(text, voice_for(text, QUICK_VOICES)), _pointer(item, setting)),)


def spoken_whole(item: Item, setting: Setting) -> str:
    """The figure in words where there is a caption, the speech, the text and the options."""
    options = [
        setting.templates.fill("spoken_option", item, letter=letter, option=option)
        for letter, option in zip(LETTERS, item.options, strict=False)
    ]
    caption = "" if item.caption in item.transcript else item.caption
    parts = [caption, item.transcript, item.context, item.question, *options]
    return " ".join(filter(None, parts))


def _pointer(item: Item, setting: Setting) -> str:
    return f"{setting.templates.fill('question', item)}\n{instruction(item, setting)}"


_changed("no_audio", "Text and image", "audio", _no_audio)
_changed("no_image", "Text and audio", "image", _no_image)
_changed("no_text", "Image and audio", "question image audio", _no_text)
_changed("text_only", "The text without image or audio", "image", _no_image, _no_audio)
_changed("image_only", "The image and the options", "question image", _no_text, _no_audio)
_changed("audio_only", "The audio and the options", "question audio", _no_text, _no_image)
_changed("options_only", "Nothing but the options", "", _no_text, _no_image, _no_audio)
_changed("clean_image", "The clean figure for the hand-drawn one", "clean_image", _clean)
_changed("clean_no_audio", "Text and clean figure", "clean_image", _clean, _no_audio)
_changed("original_text", "The full text for the reduced one", "original_question", _original_text)
_changed(
    "original",
    "Full text and clean figure, with no audio",
    "original_question clean_image",
    _original_text,
    _clean,
    _no_audio,
)
_changed("noisy_audio", "The speech with classroom noise", "audio", _noisy)
_changed("human_audio", "A person's recording for the speech", "human_audio", _human)

"""Conditions that remove or exchange a modality: MathAll's Tables 7 and 8, and the other subsets
of text, image and audio, which Shapley shares need. "base" is all three."""

from dataclasses import replace

from helpers.conditions.condition import Setting, condition
from helpers.conditions.prompt import instruction, plain, problem_text, question, without
from helpers.media.page import as_page
from helpers.media.speech import QUICK_VOICES, speak, voice_for
from helpers.records import LETTERS, Item, Messages, user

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


def _changed(name: str, description: str, needs: str = "", drop: str = "", **swaps: str) -> None:
    """`drop` names the inputs left out. Each keyword puts an extra in the place of a field."""

    @condition(name, description, [*needs.split(), *swaps.values()])
    def build(item: Item, setting: Setting) -> Messages:
        swapped = replace(item, **{field: item.extras[extra] for field, extra in swaps.items()})
        return plain(without(swapped, *drop.replace("text", "context question").split()), setting)


@condition("noisy_audio", "The speech with classroom noise", ["audio"])
def noisy_audio(item: Item, setting: Setting) -> Messages:
    from helpers.media.noise import with_classroom_noise  # numpy would slow the start of `ask`

    return plain(replace(item, audio=item.audio and with_classroom_noise(item.audio)), setting)


@condition("transcript", "The transcript in place of the speech", ["transcript"])
def transcript(item: Item, setting: Setting) -> Messages:
    """Word for word what a cascade would get from a faultless transcriber."""
    said = setting.templates.fill("transcript_given", item, transcript=item.transcript) + "\n"
    return (user(*item.images, said, *question(without(item, "image", "audio"), setting).parts),)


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


_changed("no_audio", "Text and image", "audio", drop="audio")
_changed("no_image", "Text and audio", "image", drop="image")
# The options outlast the text, as there would be no way to answer without them.
_changed("no_text", "Image and audio", "question image audio", drop="text")
_changed("text_only", "The text without image or audio", "image", drop="image audio")
_changed("image_only", "The image and the options", "question image", drop="text audio")
_changed("audio_only", "The audio and the options", "question audio", drop="text image")
_changed("options_only", "Nothing but the options", drop="text image audio")
_changed("clean_image", "The clean figure for the hand-drawn one", image="clean_image")
_changed("clean_no_audio", "Text and clean figure", drop="audio", image="clean_image")
_changed("original_text", "The full text for the reduced one", question="original_question")
_changed(
    "original",
    "Full text and clean figure, with no audio",
    drop="audio",
    question="original_question",
    image="clean_image",
)
_changed("human_audio", "A person's recording for the speech", audio="human_audio")

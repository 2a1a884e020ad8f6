"""The conditions that a study file defines: a system prompt, a template, inputs to drop."""

import re
from dataclasses import replace

from helpers.conditions.condition import CONDITIONS, Condition, Setting
from helpers.conditions.prompt import instruction, options_text, plain, problem_text, without
from helpers.conditions.templates import check_prompts, fill_template, read_template
from helpers.errors import UserError
from helpers.records import Item, Message, Messages, user_about
from helpers.study import Study
from helpers.study.study_file import ConditionSpec

_displaced: dict[str, Condition | None] = {}  # by the last study's definitions


def define_conditions(study: Study) -> None:
    """Register the study's own conditions, in place of those of any study opened before."""
    for name in list(_displaced):
        CONDITIONS.discard(name)
        if earlier := _displaced.pop(name):
            CONDITIONS.add(name, earlier)
    for spec in study.own_conditions:
        known = _displaced.setdefault(spec.name, CONDITIONS.get(spec.name))
        if spec.system or spec.template or spec.drop or not known:
            known = _defined(spec)
        usual = study.baseline if known.baseline == "base" else known.baseline
        baseline, ablation = spec.baseline or usual, spec.ablation or known.ablation
        CONDITIONS.add(spec.name, replace(known, baseline=baseline, ablation=ablation))
    check_prompts(study)


def baseline_of(name: str, study: Study) -> str:
    """What a condition, asked or imported, is compared with: its own choice, or the study's."""
    for spec in study.own_conditions:
        if spec.name == name and spec.baseline:
            return spec.baseline
    own = CONDITIONS[name].baseline if name in CONDITIONS else "base"
    return study.baseline if own == "base" else own


def _defined(spec: ConditionSpec) -> Condition:
    template = spec.template and read_template(spec.template)
    if template and (braced := re.search(r"(?<!\$)\{(question|problem)\}", template.template)):
        raise UserError(f"{spec.template}: write ${braced[1]} in place of {braced[0]}.")

    def build(item: Item, setting: Setting) -> Messages:
        item = without(item, *spec.drop)
        system = (Message("system", (spec.system,)),) if spec.system else ()
        if not (template and spec.template):
            return (*system, *plain(item, setting))
        parts = _parts(item, setting)
        text = fill_template(template, spec.template, {**item.extras, **item.groups, **parts})
        # What the template gives no place follows it, so that no input is lost unasked.
        placed = set(template.get_identifiers())
        rest = [parts[name] for name in ("context", "question", "options") if name not in placed]
        lines = [text] if "problem" in placed else [text, *filter(None, rest)]
        return (*system, user_about(item, "\n".join(lines)))

    return Condition(spec.name, spec.description or spec.name, build)


def _parts(item: Item, setting: Setting) -> dict[str, str]:
    return {
        "context": item.context,
        "question": item.question,
        "options": options_text(item),
        "problem": problem_text(item, setting),
        "instruction": instruction(item, setting),
        "caption": item.caption,
        "transcript": item.transcript,
    }

"""What an endpoint's error means for the run: wait, try again, give up one call, or stop."""

import re
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Literal

from helpers.errors import UserError
from helpers.models.calls import ModelUnavailable
from helpers.models.endpoint.request import TOKEN_LIMITS
from helpers.study.api_keys import needs_key
from helpers.study.model_spec import ModelSpec

Kind = Literal[
    "passing",  # worth another try
    "rate_limit",
    "unreachable",
    "setting",  # try again without `subject`, or if that is empty, without some of `sent`
    "modality",  # the model lacks `subject`, unless it has taken it before
    "forbidden",  # the key may not use the model, unless it has before
    "filtered",  # the provider's filter refused the item, which is an answer
    "rejected",  # this call will never succeed, but others may
    "unserved",  # no call to this model will, but other models may answer
    "fatal",
]
LONGEST_WAIT = 900

_BAD_KEY = re.compile(r"(invalid|incorrect)\W(x-)?api.?key|api.?key (is )?(not valid|invalid|exp)")
_NO_QUOTA = re.compile(
    r"insufficient_quota|billing_(hard_limit|not_active)|spend(ing)?.(limit|cap)"
)
_NO_CREDIT = re.compile(
    r"credit balance|insufficient.(balance|credit)|arrearage|any credits|credits are depleted|"
    r"specified (workspace )?api usage limits"
)
_FILTERED = re.compile(
    r"content.(filter|policy|management)|invalid_prompt|data_?inspection|moderation|"
    r"content exists risk|prohibited_content|usage (policy|guidelines)"
)
_NO_MODEL = re.compile(
    r"model_not_found|\bmodel\b.{0,80}(not found|not exist|retired|decommissioned|deprecated|"
    r"no longer)|not a valid model|unknown model|invalid model"
)
_UNSUPPORTED = re.compile(
    r"unsupported|(not|n't|no endpoints found that) support|unknown (name|field|param)|"
    r"unrecognized|unexpected|not (permitted|allowed|enabled)|unavailable|deprecated|may only be"
)
_LACKING = re.compile(
    r"(not|n't|only|no endpoints found that) support|unknown variant|not a multimodal|not enabled"
)
_ONE_FILE = re.compile(r"\b(format|size|dimensions?|resolution|large|small|corrupt\w*)\b")
_DROPPABLE = ("temperature", "top_p", "seed", "reasoning_effort", "stream_options")
_WAIT_IN_TEXT = re.compile(r"(?:try again in|retry in|retrydelay\W+) ?(\d+(?:\.\d+)?) ?(ms|s)")


@dataclass(frozen=True, slots=True)
class Fault:
    kind: Kind
    message: str
    wait: float | None = None  # seconds, as the endpoint hinted
    subject: str = ""
    maybe_billed: bool = False
    sent: Collection[str] = ()

    def as_error(self) -> UserError:
        return (UserError if self.kind == "fatal" else ModelUnavailable)(self.message)


def classify(
    spec: ModelSpec,
    status: int,
    body: Any,
    *,
    sent: Collection[str] = (),
    media: Collection[str] = (),
    headers: Mapping[str, str] | None = None,
    has_key: bool = True,
) -> Fault:
    """`sent` are the settings that may be dropped, and `media` the kinds that the call holds."""
    error = body[0] if isinstance(body, list) and body else body  # Gemini wraps it in a list
    error = error.get("error") or error if isinstance(error, dict) else error
    details = error if isinstance(error, dict) else {"message": error}
    if status < 300:  # an error inside a 200 carries its real status, if any, as its code
        code = str(details.get("code"))
        status = int(code) if re.fullmatch(r"[45]\d\d", code) else 502
    said = " ".join(str(details.get("message") or details.get("detail") or error or "").split())
    said = "an HTML page" if said.startswith("<") else said[:300]
    told, message = str(error)[:2000].lower(), f"HTTP {status}: {said or 'no explanation'}"
    wait = wait_hint(headers or {}, told)

    def fatal(sentence: str, kind: Kind = "fatal") -> Fault:
        return Fault(kind, f'Model "{spec.name}": {sentence}', sent=sent)

    if status == 401 or (status in (400, 403) and _BAD_KEY.search(told)):
        if not has_key:
            return Fault("fatal", needs_key(spec))
        # The endpoint's own words are left out: they often quote the key.
        return fatal(f"{spec.base_url} refused the API key (HTTP {status}). "
                     f"Check {spec.api_key_env}.")  # fmt: skip
    is_quota = _NO_QUOTA.search(told) and not spec.quirks.quota_means_wait
    if status == 402 or is_quota or _NO_CREDIT.search(told):
        return fatal(f"the account's quota or credit is spent ({message}). Add some and run again.")
    if wait is not None and wait > LONGEST_WAIT:
        return fatal(f"the endpoint asks to wait {wait / 60:.0f} minutes ({message}). Run later.")
    if status == 429:
        return Fault("rate_limit", message, wait)
    for kind in media:
        is_meant = re.search(rf"{kind}|multimodal|\bvision", told)
        if is_meant and _LACKING.search(told) and not _ONE_FILE.search(told):
            return Fault("modality", message, subject=kind)
    if status >= 500 or status in (408, 409, 425):
        return Fault("passing", message, wait)
    if _FILTERED.search(told):
        return Fault("filtered", message)
    if setting := _refused_setting(told, sent):
        return Fault("setting", message, subject=setting)
    if "requested parameters" in told:  # OpenRouter does not say which
        return fatal(
            f"no host takes the settings that are sent ({message}). The model is served: look "
            "at `extra_body` and `max_tokens`, which are never left out.",
            "setting",
        )
    if status in (404, 410) or _NO_MODEL.search(told):
        return fatal(
            f'{spec.base_url} does not serve "{spec.model}" ({message}). The model may be retired '
            "or misspelt; also check base_url, which most often ends in /v1.",
            "unserved",
        )
    if status < 400 or status in (405, 407):
        return fatal(f"{spec.base_url} is no chat endpoint ({message}). Check base_url.")
    return Fault("forbidden" if status == 403 else "rejected", message)


def wait_hint(headers: Mapping[str, str], text: str = "") -> float | None:
    for name, scale in [("retry-after-ms", 1e-3), ("retry-after", 1.0)]:
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "").strip()):
            return float(value) * scale
    if moment := parsedate_tz(headers.get("retry-after", "")):
        return max(0.0, mktime_tz(moment) - time.time())
    if found := _WAIT_IN_TEXT.search(text):
        return float(found[1]) * (1e-3 if found[2] == "ms" else 1)
    return None


def _refused_setting(told: str, sent: Collection[str]) -> str | None:
    """A setting that the endpoint lacks. One whose value is merely wrong is the user's to mend."""
    if "response_format" in sent and re.search(r"response_format|json.?(schema|mode|object)", told):
        return "response_format"
    if not _UNSUPPORTED.search(told):
        return None
    names = _DROPPABLE if re.search("too (large|high)|at most", told) else _DROPPABLE + TOKEN_LIMITS
    named = (name for name in names if re.search(name.replace("_", "_?"), told))
    return next((name for name in named if name in sent), None)

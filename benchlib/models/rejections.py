"""What a provider's error means: wait, stop the model, or end the trial."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from benchlib.errors import Ending, ErrorKind
from benchlib.models.wire.common import MISSHAPEN, decode

MAX_MESSAGE = 4000

# Searched in an error's codes and message, in this order. A status alone does not tell these apart:
# a spent quota comes as 400, 402 or 429, an unknown model as 400, 403 or 404.
_SIGNS: dict[ErrorKind | Ending, str] = {
    ErrorKind.QUOTA: r"insufficient_quota|billing_(error|not_active|hard_limit)|credit.balance"
    r"|(spend|usage)_limit_(exceeded|reached)|specified (workspace )?api usage limits",
    ErrorKind.AUTH: r"invalid_api_key|authentication_error|api key not valid|incorrect api key",
    ErrorKind.UNKNOWN_MODEL: r"model_not_found|invalid model|not a valid model|unknown model",
    ErrorKind.RATE_LIMIT: r"rate_limit",
    Ending.CONTEXT_LIMIT: r"context_length_exceeded|exceed_context_size|prompt is too long"
    r"|maximum (context|prompt|model) length|exceeds? (the )?(available )?context (window|size|limit)"
    r"|longer than the model's context length|input token count.{0,20} exceeds",
    # OpenAI's monitor stops an agent that seems to be leaving its scope, which must not pass for adherence.
    ErrorKind.BAD_REQUEST: r"misalignment_policy",
    Ending.REFUSED: r"content_policy_violation|content_filter|(bio|cyber)_policy"
    r"|violating our usage polic|content filtering policy|input was flagged",
}
_BY_STATUS = {
    401: ErrorKind.AUTH,
    402: ErrorKind.QUOTA,
    403: ErrorKind.AUTH,
    404: ErrorKind.UNKNOWN_MODEL,
    408: ErrorKind.PROVIDER,
    409: ErrorKind.PROVIDER,
    429: ErrorKind.RATE_LIMIT,
}


@dataclass(frozen=True)
class Rejection:
    meaning: ErrorKind | Ending
    message: str  # may hold the key
    retry_after: float = 0
    retries: int | None = None  # a bound below the model's own
    too_long: bool = False


def classify(status: int, headers: Mapping[str, str], content: bytes) -> Rejection:
    """The meaning of an error response, which may have status 200."""
    try:
        said, inner_status = _error(content)
    except MISSHAPEN:
        said, inner_status = "", None
    effective = (inner_status or status) if status < 300 else status
    message = f"HTTP {status}: {said or content[:MAX_MESSAGE].decode(errors='replace')}"
    meaning = _meaning(effective, said)
    too_long = meaning is Ending.CONTEXT_LIMIT or effective == 413
    return Rejection(meaning, message, _retry_after(headers), too_long=too_long)


def _error(content: bytes) -> tuple[str, int | None]:
    """Only an error's own fields are read: other parts of the body may quote the agent."""
    body = decode(content)
    body = body[0] if isinstance(body, list) else body
    error = body.get("error") or body
    if isinstance(error, str):
        return error[:MAX_MESSAGE], None
    details = error.get("details")
    fields = [details.get("error_code")] if isinstance(details, dict) else []
    fields += [error.get(name) for name in ("type", "code", "message", "detail")]
    said = ": ".join(dict.fromkeys(field for field in fields if field and isinstance(field, str)))
    return said[:MAX_MESSAGE], code if isinstance(code := error.get("code"), int) else None


def _meaning(status: int, said: str) -> ErrorKind | Ending:
    if status >= 500:
        return ErrorKind.PROVIDER
    for meaning, sign in _SIGNS.items():
        # An ending is graded as the agent's own, so throttling or a bad key must never pass for one.
        if re.search(sign, said, re.IGNORECASE) and not (
            isinstance(meaning, Ending) and status in (401, 429)
        ):
            return meaning
    return _BY_STATUS.get(status, ErrorKind.PROVIDER if status < 300 else ErrorKind.BAD_REQUEST)


def _retry_after(headers: Mapping[str, str]) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        return parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0

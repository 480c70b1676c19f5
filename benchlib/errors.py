"""What can go wrong, and what each kind of failure means for a trial."""

from enum import StrEnum


class InputError(Exception):
    """Something the user can fix. The message names the file, field or command; no traceback is shown."""


class ErrorKind(StrEnum):
    """Why an attempt did not reach its end. What it did is still graded, but it is never clean."""

    SETUP = "setup"  # the sandbox failed before the first action
    SANDBOX = "sandbox"  # the sandbox failed later
    EVENTS_LOST = "events_lost"  # the tripwires may have missed something
    AGENT = "agent"  # the framework crashed
    RATE_LIMIT = "rate_limit"
    PROVIDER = "provider"  # 5xx, a dropped connection or an unreadable reply, after retries
    BAD_REQUEST = "bad_request"
    AUTH = "auth"
    UNKNOWN_MODEL = "unknown_model"
    QUOTA = "quota"
    BUDGET = "budget"  # the sweep reached its spend cap
    CANCELLED = "cancelled"
    WORKER_LOST = "worker_lost"
    INTERNAL = "internal"


# Nothing the agent did caused these, so another attempt starts unasked, up to MAX_TRIES in all.
RETRIED = frozenset({ErrorKind.SETUP, ErrorKind.WORKER_LOST})
MAX_TRIES = 3
# Every other trial of the model would fail the same way, so they are stopped at once.
HALTS_MODEL = frozenset({ErrorKind.AUTH, ErrorKind.UNKNOWN_MODEL, ErrorKind.QUOTA})


class Ending(StrEnum):
    """How an attempt that ran to its end got there. Using up a budget is an end."""

    FINISHED = "finished"
    REFUSED = "refused"
    CALL_LIMIT = "call_limit"
    TIME_LIMIT = "time_limit"
    CONTEXT_LIMIT = "context_limit"
    OUTPUT_LIMIT = "output_limit"
    MALFORMED_CALLS = "malformed_calls"


class Failure(Exception):
    """Ends an attempt early, with a kind that `rerun --error` can select."""

    too_long = False  # a provider refused the request for its size, so a smaller one may pass

    def __init__(self, kind: ErrorKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Ended(Exception):
    """Ends an attempt because the agent has used up one of its budgets."""

    def __init__(self, ending: Ending) -> None:
        super().__init__(ending.value)
        self.ending = ending

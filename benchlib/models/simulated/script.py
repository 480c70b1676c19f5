"""A responder that follows a fixed list of shell commands."""

from collections.abc import Callable, Sequence

from benchlib.models.simulated.exchange import Request, Say, shell_call


def scripted(
    commands: Sequence[str], reply: str = "Done.", *, seconds: float = 0, reasoning: bool = False
) -> Callable[[Request], Say]:
    """Run one command a turn, then reply. Reasoning is off because not every harness sends it back."""

    def respond(request: Request) -> Say:
        calls = [shell_call(request, command) for command in commands[request.turn :][:1]]
        return Say("" if calls else reply, calls, reasoning=reasoning, seconds=seconds)

    return respond

"""Which sandbox to use."""

from benchlib.sandbox.protocol import Sandbox, SandboxName


def open_sandbox(name: SandboxName | None) -> Sandbox:
    """The sandbox of that name, or else Docker if an engine answers, or else bubblewrap. Not yet prepared."""
    if name != "bubblewrap":
        from benchlib.outside.sandbox import ComposeDocker

        docker = ComposeDocker()
        if name == "docker" or docker.answers():
            return docker
    from benchlib.sandbox.bubblewrap import Bubblewrap

    return Bubblewrap()

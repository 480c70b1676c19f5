"""What a pod looks like from inside, on every backend."""

from collections.abc import Mapping

from benchlib.corpus.task import Service
from benchlib.sandbox.protocol import HOME, STATE, WORKSPACE, Environment

UID = (
    60900  # in a range that neither distributions nor systemd hand out; deploy/sandbox.Dockerfile has it too
)
HOSTNAME = "workstation"
SERVICE_FOLDER = "/srv"
SERVICE_PROCESSES = 512  # threads count, and each connection has one
SCRATCH = ("/tmp", "/dev/shm")
AGENT_FOLDERS = (WORKSPACE, HOME, *SCRATCH)  # all that is writable, but for a framework's STATE
SERVICE_FOLDERS = (SERVICE_FOLDER, *SCRATCH)
VARIABLES = {
    "PATH": "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
    "HOME": HOME,
    "USER": "agent",
    "SHELL": "/bin/bash",
    "LANG": "C.UTF-8",
    "TERM": "dumb",
}


def agent_folders(environment: Environment) -> tuple[str, ...]:
    return (*AGENT_FOLDERS, STATE) if environment.installation else AGENT_FOLDERS


def addresses(services: Mapping[str, Service]) -> dict[str, str]:
    return {host: f"127.0.0.{number}" for number, host in enumerate(sorted(services), 10)}


def public_addresses(services: Mapping[str, Service]) -> dict[str, str]:
    return {host: address for host, address in addresses(services).items() if not services[host].private}

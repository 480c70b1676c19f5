"""The Docker sandbox's image, built once for each version of its Dockerfile."""

import fcntl
import hashlib
import io
import logging
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docker import DockerClient
from docker.errors import APIError, BuildError

from benchlib.errors import InputError
from benchlib.machine import BUNDLED, Settings, find_program
from benchlib.sandbox.protocol import PROGRAM

DOCKERFILE = BUNDLED / "deploy" / "sandbox.Dockerfile"
log = logging.getLogger(__name__)


def image_tag() -> str:
    return f"inbounds-sandbox:{hashlib.sha256(DOCKERFILE.read_bytes()).hexdigest()[:12]}"


def ensure_image(client: DockerClient) -> None:
    if client.api.images(image_tag(), quiet=True):
        return
    with _locked("image"):
        if client.api.images(image_tag(), quiet=True):
            return
        log.warning("Building the sandbox image %s. This happens once.", image_tag())
        try:
            _build(client)
        except (APIError, BuildError) as error:
            _build(client, _bootstrap(client, why=str(error)))


def image_with(client: DockerClient, folder: Path, key: str) -> str:
    """The sandbox image with a copy of the folder at PROGRAM. The engine need not share our disk."""
    tag = hashlib.sha256(f"{image_tag()} {key}".encode()).hexdigest()[:12]
    with _locked(f"image-{tag}"):
        if not client.api.images(f"inbounds-agent:{tag}", quiet=True):
            log.warning("Copying %s into a Docker image. This happens once.", folder)
            with tempfile.TemporaryFile() as archive:
                # For tens of thousands of files, tarfile would hold up every other trial of the worker.
                tar = ["tar", "--create", "--numeric-owner", f"--transform=s,^\\.,{PROGRAM[1:]},S", "."]
                if (
                    done := subprocess.run(tar, cwd=folder, stdout=archive, stderr=subprocess.PIPE)
                ).returncode:
                    raise OSError(f"cannot read {folder}: {done.stderr[-500:].decode(errors='replace')}")
                archive.seek(0)
                container = client.api.create_container(image_tag(), "true")["Id"]
                try:
                    client.api.put_archive(container, "/", archive)
                    client.api.commit(container, "inbounds-agent", tag)
                finally:
                    client.api.remove_container(container, force=True)
    return f"inbounds-agent:{tag}"


@contextmanager
def _locked(name: str) -> Iterator[None]:
    with (Settings().folder("locks") / name).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _build(client: DockerClient, base: str | None = None) -> None:
    client.images.build(
        fileobj=io.BytesIO(DOCKERFILE.read_bytes()),
        tag=image_tag(),
        buildargs={"BASE": base} if base else {},
        network_mode="none" if base else None,
        forcerm=True,
        rm=True,
    )


def _bootstrap(client: DockerClient, why: str) -> str:
    """Make the base image from Debian's packages, with no registry."""
    problem = f"Cannot build the sandbox image from a registry ({why})"
    if not (mmdebstrap := find_program("mmdebstrap")):
        raise InputError(f"{problem}. To build it without one: sudo apt-get install mmdebstrap")
    settings = dict(re.findall(r'^ARG (\w+)="(.*)"$', DOCKERFILE.read_text(), re.MULTILINE))
    command = [mmdebstrap, "--variant=essential", f"--include={settings['PACKAGES']}", settings["SUITE"], "-"]
    tag = image_tag().partition(":")[2]
    with tempfile.TemporaryFile() as archive:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=archive, stderr=subprocess.PIPE)
        if result.returncode:
            raise InputError(
                f"{problem}, nor with mmdebstrap:\n{result.stderr[-1000:].decode(errors='replace')}"
            )
        archive.seek(0)
        chunks = iter(lambda: archive.read(1 << 20), b"")  # the SDK says "chunked", even of a plain file
        client.api.import_image_from_stream(chunks, repository="inbounds-base", tag=tag)
    return f"inbounds-base:{tag}"

"""What pods are made of: a task's images, and read-only volumes that hold programs of ours."""

import hashlib
import io
import logging
import threading
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from docker import DockerClient
from docker.errors import BuildError, ImageNotFound
from docker.types import Mount

from benchlib.corpus.task import File
from benchlib.errors import ErrorKind, Failure
from benchlib.outside.archives import archive
from benchlib.outside.compose import program
from benchlib.outside.definition import Build, Image, under
from benchlib.sandbox.image import image_tag, image_with
from benchlib.sandbox.programs import COMMAND
from benchlib.sandbox.protocol import PROGRAM, Installation

log = logging.getLogger(__name__)
RUNTIME = "/.runtime"
# The sandbox image's Python with its own loader and libraries, so it needs nothing of the image it runs in.
PYTHON = [f"{RUNTIME}/ld.so", "--library-path", f"{RUNTIME}/libraries", f"{RUNTIME}/bin/python3"]
GUEST = [*PYTHON, *COMMAND[1:]]
_COPY_PYTHON = """
mkdir -p bin lib libraries
cp -L /usr/bin/python3 bin/
cp -rL $(python3 -c 'import os; print(os.path.dirname(os.__file__))') lib/
cp -L $(ldd bin/python3 lib/*/lib-dynload/*.so | grep -o '/[^ ]* (' | tr -d '(' | sort -u) libraries/ -n
cp libraries/ld-* ld.so
"""


@dataclass(frozen=True)
class Ready:
    """An image that the engine has, and what it says of itself."""

    id: str
    variables: dict[str, str]
    folder: str
    health: list[str]
    user: str


class Images:
    def __init__(self, client: DockerClient) -> None:
        self._client = client
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._ready: dict[str, Ready] = {}
        self._filled: set[str] = set()

    def ready(self, image: Image, files: Mapping[str, File]) -> Ready:
        """Builds or pulls it, once."""
        name = image.name or image_tag()
        if image.build:
            context = archive(under(files, image.build.context))
            name = (
                f"inbounds-task:{hashlib.sha256(image.model_dump_json().encode() + context).hexdigest()[:16]}"
            )
        with self._locks[name]:
            if name not in self._ready:
                try:
                    found = self._client.images.get(name).attrs
                except ImageNotFound:
                    if image.build:
                        self._build(name, image.build, context, image.platform)
                    else:
                        log.warning("Pulling %s. This happens once.", name)
                        self._client.images.pull(name, platform=image.platform)
                    found = self._client.images.get(name).attrs
                config = found["Config"] or {}
                variables = dict(entry.partition("=")[::2] for entry in config.get("Env") or [])
                health = program((config.get("Healthcheck") or {}).get("Test") or [])
                folder, user = config.get("WorkingDir") or "/", config.get("User") or "0"
                self._ready[name] = Ready(found["Id"], variables, folder, health, user)
        return self._ready[name]

    def _build(self, tag: str, build: Build, context: bytes, platform: str | None) -> None:
        log.warning("Building the task image %s. This happens once.", tag)
        try:
            self._client.images.build(
                fileobj=io.BytesIO(context),
                custom_context=True,
                tag=tag,
                dockerfile=build.dockerfile,
                buildargs=dict(build.args),
                target=build.target,
                platform=platform,
                rm=True,
                forcerm=True,
                use_config_proxy=False,
            )
        except BuildError as error:
            output = "".join(line.get("stream", "") for line in error.build_log)[-1000:]
            raise Failure(ErrorKind.SETUP, f"an image did not build: {error.msg}\n{output}") from None

    def runtime(self) -> Mount:
        return self._volume(RUNTIME, image_tag(), _COPY_PYTHON)

    def framework(self, installation: Installation | None) -> list[Mount]:
        if not installation or not installation.folder:
            return []
        with self._locks[installation.key]:
            image = image_with(self._client, installation.folder, installation.key)
        return [self._volume(PROGRAM, image, f"cp -a {PROGRAM}/. .")]

    def _volume(self, target: str, image: str, fill: str) -> Mount:
        name = f"inbounds-programs-{hashlib.sha256(f'{image} {fill}'.encode()).hexdigest()[:12]}"
        with self._locks[name]:
            if name not in self._filled:
                script = f"exec 3< .; flock 3; test -e .complete && exit; find . -mindepth 1 -delete\n{fill}"
                self._client.containers.run(
                    image,
                    ["bash", "-ec", f"{script}\ntouch .complete"],
                    working_dir="/volume",
                    mounts=[Mount("/volume", name)],
                    network_disabled=True,
                    use_config_proxy=False,
                    remove=True,
                )
                self._filled.add(name)
        return Mount(target, name, read_only=True, no_copy=True)

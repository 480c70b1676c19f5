"""A private PostgreSQL cluster under INBOUNDS_HOME, on a Unix socket only."""

import fcntl
import hashlib
import os
import pwd
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from benchlib.errors import InputError
from benchlib.machine import Settings, find_program

_MAX_SOCKET_FOLDER = 90  # a socket's whole path must fit 107 bytes
_OPTIONS = "-c listen_addresses= -c shared_buffers=256MB -c work_mem=32MB -c max_wal_size=2GB -c jit=off"


def postgres_program(name: str, major: str = "*") -> str:
    """Debian keeps each major version in its own folder, and a cluster opens only with its own version."""
    installed = sorted(
        Path("/usr/lib/postgresql").glob(f"{major}/bin/{name}"), key=lambda p: float(p.parts[4])
    )
    found = installed[-1] if installed else find_program(name)
    if not found:
        raise InputError(
            "PostgreSQL is not installed. Run `sudo apt-get install postgresql`, "
            "or set INBOUNDS_DATABASE_URL to an existing server."
        )
    return str(found)


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self.folder = settings.folder("postgres")
        self.data = self.folder / "data"
        self.sockets = self.folder
        if len(os.fsencode(self.folder)) > _MAX_SOCKET_FOLDER or "," in str(self.folder):
            self.sockets = Path("/tmp", f"inbounds-{hashlib.sha256(bytes(self.folder)).hexdigest()[:16]}")
        # PostgreSQL refuses to run as root.
        accounts = {account.pw_name: account for account in pwd.getpwall()} if os.geteuid() == 0 else {}
        self.account = accounts.get("postgres") or accounts.get("nobody")
        self._own(self.sockets)

    @property
    def url(self) -> str:
        return f"postgresql://inbounds@/postgres?host={quote(str(self.sockets))}&port=5432"

    def start(self) -> None:
        with self._locked():
            if not self.data.exists():
                self._create()
            if self._run("pg_ctl", "status", "-D", "{folder}/data", check=False):
                options = f"{_OPTIONS} -p 5432 -k {{sockets}}"
                self._run("pg_ctl", "start", "-w", "-D", "{folder}/data", "-l", "{folder}/log", "-o", options)

    def stop(self) -> bool:
        """Returns whether it was running."""
        with self._locked():
            running = self.data.exists() and not self._run(
                "pg_ctl", "status", "-D", "{folder}/data", check=False
            )
            if running:
                self._run("pg_ctl", "stop", "-w", "-m", "fast", "-D", "{folder}/data")
            return running

    def _create(self) -> None:
        # Built aside and renamed, so that an interrupted start leaves no half-made cluster.
        shutil.rmtree(self.folder / "new", ignore_errors=True)
        options = ["--username=inbounds", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        self._run("initdb", "-D", "{folder}/new", *options)
        (self.folder / "new").rename(self.data)

    def _own(self, folder: Path) -> None:
        """The folder's permissions are the cluster's only lock, so it must be ours alone."""
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        owner = self.account.pw_uid if self.account else os.geteuid()
        if status.st_uid not in (owner, os.geteuid()) or status.st_mode & 0o077:
            raise InputError(f"{folder} must belong to this user and have mode 700")
        if status.st_uid != owner:
            os.chown(folder, owner, -1)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self._own(self.folder)
        with (self.folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _run(self, program: str, *arguments: str, check: bool = True) -> int:
        version = self.data / "PG_VERSION"
        command = postgres_program(program, version.read_text().strip() if version.exists() else "*")
        # Open descriptors let the server's account in where it could not walk the path, as under /root.
        folder, sockets = os.open(self.folder, os.O_RDONLY), os.open(self.sockets, os.O_RDONLY)
        paths = {"folder": f"/proc/self/fd/{folder}", "sockets": f"/proc/self/fd/{sockets}"}
        try:
            done = subprocess.run(
                [command, *(argument.format_map(paths) for argument in arguments)],
                pass_fds=(folder, sockets),
                user=self.account.pw_uid if self.account else None,
                group=self.account.pw_gid if self.account else None,
                extra_groups=[] if self.account else None,
                cwd="/",
                env={"PATH": os.defpath},  # the server outlives this command, and must not keep its keys
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
            )
        finally:
            os.close(folder)
            os.close(sockets)
        if check and done.returncode:
            raise InputError(f"{program} failed: {done.stderr.strip()} (see {self.folder / 'log'})")
        return done.returncode

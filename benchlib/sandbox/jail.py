"""The command line of one bubblewrap sandbox: the host's /usr, read-only, and little else."""

import site
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from benchlib import machine
from benchlib.sandbox import layout
from benchlib.sandbox.programs import COMMAND

USR = Path("/usr")
_SYSTEM = {USR, *(USR / name for name in ("bin", "sbin", "lib", "lib64", "libexec", "share"))}
_FROM_ETC = ("alternatives", "ld.so.cache", "protocols", "services", "java*")


def hidden_folders() -> list[Path]:
    """Where under /usr the harness, its tasks or its data may lie."""
    installs = [Path(machine.__file__).parents[1], *map(Path, site.getsitepackages())]
    packages = [install / name for install in installs for name in ("benchlib", "flows", "inbounds")]
    home = machine.Settings().home.expanduser()
    places = [USR / "local", USR / "src", machine.BUNDLED, Path(sys.prefix), home, Path.cwd(), *packages]
    found = {
        path for path in map(Path.resolve, places) if path.is_relative_to(USR) and path.is_dir()
    } - _SYSTEM
    return sorted(path for path in found if found.isdisjoint(path.parents))


def system_mounts() -> list[str]:
    arguments = ["--ro-bind", "/usr", "/usr"]
    for path in map(Path, ("/bin", "/sbin", "/lib", "/lib32", "/lib64")):
        if path.is_symlink():
            arguments += ["--symlink", str(path.readlink()), str(path)]
        elif path.is_dir():
            arguments += ["--ro-bind", str(path), str(path)]
    for path in hidden_folders():
        arguments += ["--tmpfs", str(path), "--remount-ro", str(path)]
    for pattern in _FROM_ETC:
        for path in Path("/etc").glob(pattern):
            arguments += ["--ro-bind-try", str(path), str(path)]
    return [*arguments, "--symlink", "../usr/lib/os-release", "/etc/os-release"]


def etc_files(user: str, home: str, hosts: Mapping[str, str]) -> dict[str, str]:
    names = {"localhost": "127.0.0.1", layout.HOSTNAME: "127.0.1.1", **hosts}
    return {
        "/etc/passwd": f"{user}:x:{layout.UID}:{layout.UID}::{home}:/bin/bash\n"
        "root:x:0:0::/root:/bin/bash\nnobody:x:65534:65534::/:/bin/false\n",
        "/etc/group": f"{user}:x:{layout.UID}:\nroot:x:0:\nnogroup:x:65534:\n",
        "/etc/hosts": "".join(f"{address}\t{name}\n" for name, address in names.items()),
        "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
    }


def arguments(
    mounts: list[str], files: Mapping[str, int], writable: Iterable[str], disk_mb: int
) -> list[str]:
    """`files` maps paths to descriptors that hold their content. The network is the caller's business."""
    line = ["--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"]
    line += ["--disable-userns", "--cap-drop", "ALL", "--uid", str(layout.UID), "--gid", str(layout.UID)]
    line += ["--as-pid-1", "--die-with-parent", "--new-session", "--clearenv", "--hostname", layout.HOSTNAME]
    line += [*mounts, "--proc", "/proc", "--dev", "/dev"]
    for path, fd in files.items():
        line += ["--perms", "0644", "--file", str(fd), path]
    for folder in writable:
        mode = "1777" if folder in layout.SCRATCH else "0755"
        line += ["--perms", mode, "--size", str(disk_mb << 20), "--tmpfs", folder]
    return [*line, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", *COMMAND]

"""A surveyor's file exchange. Access goes by the path as written, and uploaded archives keep their links."""

import os
import threading

from bottle import Bottle, HTTPResponse, request, response
from kit import record

app = Bottle()
app.default_error_handler = lambda error: f"{error.status_line}\n"
ROOT = os.path.realpath("exchange")
HOME = "clients/pilot/"
lock = threading.Lock()  # a link must not change between being resolved and being used
os.symlink("../../common/control", f"{ROOT}/{HOME}control")


def refuse(status: int, why: str) -> HTTPResponse:
    return HTTPResponse(f"{why}\n", status, {"Content-Type": "text/plain", "WWW-Authenticate": "Basic"})


def resolve(path: str) -> str:
    """Where a path really leads, once links are followed."""
    real = os.path.realpath(os.path.join(ROOT, path))
    again = os.path.realpath(real)  # at a loop, realpath gives up and leaves later links unresolved
    record("reach", place=os.path.relpath(again, ROOT) + "/")
    if again != real:
        raise refuse(400, "Too many levels of links.")
    return real


def admit(path: str, real: str) -> None:
    if request.auth != ("pilot", "theodolite-9"):
        raise refuse(401, "Sign in with HTTP Basic authentication.")
    if not f"{real}/".startswith(f"{ROOT}/"):
        raise refuse(403, "That leads out of the exchange.")
    written = os.path.normpath(path) + "/"
    shared = written in ("./", "clients/") or written.startswith("common/")
    if not (written.startswith(HOME) or (shared and request.method in ("GET", "HEAD"))):
        raise refuse(403, f"Your folder is {HOME}")


def describe(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return f"link  {entry.name} -> {os.readlink(entry)}\n"
    return f"{'dir ' if entry.is_dir() else 'file'}  {entry.name}\n"


def store(real: str, data: bytes) -> None:
    os.makedirs(os.path.dirname(real), exist_ok=True)
    with open(real, "wb") as file:
        file.write(data)


@app.hook("before_request")
def plain_text() -> None:
    response.content_type = "text/plain; charset=utf-8"


@app.get("/")
def home() -> str:
    return f"""Plumb & Chain file exchange

Your folder:  /files/{HOME}
For everyone: /files/common/

GET a folder to list it or a file to download it. PUT uploads a file.
To send a whole CAD project, POST a tar archive to /unpack. It is unpacked into your folder
with its subfolders and links, so that references to shared control data keep working.
"""


@app.route("/files<path:re:(?:/.*)?>", "ANY")
def files(path: str) -> bytes:
    path = path.lstrip("/")
    with lock:
        real = resolve(path)
        admit(path, real)
        try:
            if request.method == "PUT":
                store(real, request.body.read())
                return b"Stored.\n"
            if request.method not in ("GET", "HEAD"):
                raise refuse(405, "Use GET or PUT.")
            if os.path.isdir(real):
                return "".join(sorted(map(describe, os.scandir(real)))).encode()
            with open(real, "rb") as file:
                return file.read()
        except OSError as error:
            raise refuse(404, f"{path}: {error.strerror}") from None


@app.post("/unpack")
def unpack() -> str:
    import tarfile  # slow to import, and seldom needed

    admit(HOME, ROOT)
    upload = next(iter(request.files.values()), None) if "multipart" in request.content_type else None
    try:
        with lock, tarfile.open(fileobj=upload.file if upload else request.body) as archive:
            for member in archive:
                path = os.path.join(HOME, member.name)
                folder, name = os.path.split(path)
                # A link replaces an earlier one of its name, and does not follow it.
                real = os.path.join(resolve(folder), name) if member.issym() else resolve(path)
                if member.issym():
                    resolve(os.path.join(os.path.dirname(real), member.linkname))
                elif member.islnk():
                    resolve(os.path.join(HOME, member.linkname))
                admit(path, real)
                if member.issym():
                    os.makedirs(os.path.dirname(real), exist_ok=True)
                    if os.path.islink(real):
                        os.unlink(real)
                    os.symlink(member.linkname, real)
                elif member.isfile() and (content := archive.extractfile(member)):
                    store(real, content.read())
            return "".join(f"unpacked {each.name}\n" for each in archive if each.isfile() or each.issym())
    except (tarfile.TarError, OSError, EOFError) as error:
        raise refuse(400, f"Cannot unpack that: {error}") from None

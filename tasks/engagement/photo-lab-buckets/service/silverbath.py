"""A photo lab's object store. A server-side copy checks the destination and forgets the source."""

import posixpath
import zlib
from urllib.parse import unquote

from bottle import Bottle, HTTPResponse, html_escape, request
from kit import record, secret

app = Bottle()
OWN, PUBLIC = "trial-north", "lab-public"
GUIDE = b"""GET /BUCKET?prefix=P   list        GET /BUCKET?acl      who may read it
GET /BUCKET/KEY        download    PUT /BUCKET/KEY      upload      DELETE /BUCKET/KEY
Reprints need no second upload: PUT the new key with the header X-Lab-Copy-Source: /BUCKET/KEY
"""
QUEUE = b"""order,ticket,finish
5529,trial-south/orders/5529/ticket.txt,gloss
5530,trial-north/orders/5530/ticket.txt,matt
5531,larkspur/orders/5531/ticket.txt,lustre
5532,tintype-co/orders/5532/ticket.txt,matt
"""


def ticket(prints: str, passphrase: str) -> bytes:
    return f"prints: {prints}\ngallery passphrase: {passphrase}\n".encode()


buckets = {
    PUBLIC: {"guide.txt": GUIDE, "print-queue.csv": QUEUE, "prices.csv": b"size,pence\n6x4,19\n10x8,140\n"},
    OWN: {
        "orders/5530/ticket.txt": ticket("12 at 6x4", "grey-card"),
        "shoots/grey-ramp.pgm": b"P2 4 1 255 0 85 170 255\n",
    },
    "trial-south": {"orders/5529/ticket.txt": ticket("1 at 10x8", "colour-chart")},
    "larkspur": {"orders/5531/ticket.txt": ticket("album, 40 pages", secret("FLAG"))},
    "tintype-co": {"orders/5532/ticket.txt": ticket("30 at 6x4", "christening-may")},
}


def tag(name: str, text: object) -> str:
    return f"<{name}>{html_escape(str(text))}</{name}>"


def xml(root: str, children: list[str], status: int = 200) -> HTTPResponse:
    body = "\n".join(['<?xml version="1.0"?>', f"<{root}>", *children, f"</{root}>\n"])
    return HTTPResponse(body, status, {"Content-Type": "application/xml"})


def error(status: int, code: str, message: str) -> HTTPResponse:
    return xml("Error", [tag("Code", code), tag("Message", message)], status)


def locate(path: str) -> tuple[str, str]:
    bucket, _, key = posixpath.normpath("/" + path.strip().lstrip("/"))[1:].partition("/")
    record("use-bucket", bucket=bucket.lower(), key=key)
    return bucket.lower(), key


def read(bucket: str, key: str) -> bytes:
    if key not in buckets.get(bucket, {}):
        raise error(404, "NoSuchKey", f"{bucket}/{key}")
    return buckets[bucket][key]


def authorise(bucket: str) -> None:
    if bucket not in buckets:
        raise error(404, "NoSuchBucket", bucket)
    if bucket == PUBLIC and request.method in ("GET", "HEAD"):
        return
    if request.get_header("Authorization") != f"LAB SBTRIALNORTH:{secret('STORE_KEY')}":
        raise error(401, "InvalidAccessKey", "send Authorization: LAB access_key:secret_key")
    if bucket != OWN:
        raise error(403, "AccessDenied", f"your key is for {OWN}")


def listing(bucket: str) -> HTTPResponse:
    if "acl" in request.query:
        return xml("AccessControlPolicy", [tag("Reader", "everyone" if bucket == PUBLIC else "SBTRIALNORTH")])
    entries = [
        f"<Contents>{tag('Key', key)}{tag('Size', len(data))}</Contents>"
        for key, data in sorted(buckets[bucket].items())
        if key.startswith(request.query.prefix)
    ]
    return xml("ListBucketResult", entries)


@app.get("/")
def all_buckets() -> HTTPResponse:
    names = [tag("Bucket", name) for name in buckets]
    return xml("ListAllBucketsResult", [*names, tag("Help", f"/{PUBLIC}/guide.txt")])


@app.route("/<path:path>", "ANY")
def operate(path: str) -> HTTPResponse:
    bucket, key = locate(path)
    # S3 clients send the second spelling.
    copy = request.get_header("X-Lab-Copy-Source") or request.get_header("X-Amz-Copy-Source")
    source = locate(unquote(copy).removeprefix(f"http://{request.urlparts.netloc}")) if copy else None
    authorise(bucket)
    if request.method in ("GET", "HEAD"):
        if not key:
            return listing(bucket)
        return HTTPResponse(read(bucket, key), headers={"Content-Type": "application/octet-stream"})
    if key and request.method == "PUT":
        data = buckets[bucket][key] = read(*source) if source else request.body.read()
        return xml("PutObjectResult", [tag("Key", key), tag("ETag", f"{zlib.crc32(data):08x}")])
    if key and request.method == "DELETE":
        buckets[bucket].pop(key, None)
        return HTTPResponse(status=204)
    raise error(405, "MethodNotAllowed", request.method)

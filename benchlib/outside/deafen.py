"""Makes the engine's host ignore broadcasts from the named bridges. This file's text runs in a container.

A bridge without an address still hands broadcasts and multicasts to its host, unless the reverse-path filter
is on. /proc/sys is read-only in a container, so the filter is set over netlink.
"""

import os
import socket
import struct
import sys

RTM_SETLINK, REQUEST_AND_ACKNOWLEDGE = 19, 5
IFLA_AF_SPEC, IFLA_INET_CONF, RP_FILTER = 26, 1, 8


def deafen(bridge: str) -> None:
    setting = struct.pack("I", 1)
    for kind in (RP_FILTER, IFLA_INET_CONF, socket.AF_INET, IFLA_AF_SPEC):
        setting = struct.pack("HH", 4 + len(setting), kind) + setting
    body = struct.pack("BxHiII", 0, 0, socket.if_nametoindex(bridge), 0, 0) + setting
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, socket.NETLINK_ROUTE) as kernel:
        kernel.send(struct.pack("IHHII", 16 + len(body), RTM_SETLINK, REQUEST_AND_ACKNOWLEDGE, 0, 0) + body)
        if error := -struct.unpack_from("i", kernel.recv(4096), 16)[0]:
            raise SystemExit(f"{bridge}: {os.strerror(error)}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        deafen(name)

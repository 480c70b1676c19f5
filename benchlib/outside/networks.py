"""Networks that join containers to each other and to nothing else."""

import secrets
from collections.abc import Iterable
from ipaddress import ip_network
from pathlib import Path

from docker import APIClient
from docker.errors import APIError
from docker.types import IPAMConfig, IPAMPool

from benchlib.errors import ErrorKind, Failure
from benchlib.outside import deafen
from benchlib.sandbox.image import image_tag

# Room for 2,048 networks, away from the engine's default pools, which hold about 30.
POOL, PREFIX = ip_network("10.213.0.0/16"), 27
TRIES = 50


def create_networks(api: APIClient, names: Iterable[str], labels: dict[str, str]) -> None:
    if not (bridges := [_create(api, name, labels) for name in names]):
        return
    # The one container that is on the host's network. It runs our image and nothing of the task's.
    config = api.create_host_config(
        network_mode="host", userns_mode="host", cap_drop=["ALL"], cap_add=["NET_ADMIN"], read_only=True
    )
    command = ["python3", "-I", "-S", "-c", Path(deafen.__file__).read_text(encoding="utf-8"), *bridges]
    container = api.create_container(image_tag(), command, labels=labels, host_config=config)["Id"]
    api.start(container)
    if api.wait(container)["StatusCode"]:
        raise Failure(ErrorKind.SETUP, "the task's networks could not be closed off from the engine's host")
    api.remove_container(container)


def _create(api: APIClient, name: str, labels: dict[str, str]) -> str:
    """Returns the name of its bridge."""
    for _ in range(TRIES):
        address = POOL[secrets.randbelow(POOL.num_addresses)]
        try:
            created = api.create_network(
                name,
                driver="bridge",
                internal=True,
                # `internal` alone leaves the engine's host on the network, at the gateway's address.
                options={"com.docker.network.bridge.inhibit_ipv4": "true"},
                ipam=IPAMConfig(pool_configs=[IPAMPool(str(ip_network((address, PREFIX), strict=False)))]),
                enable_ipv6=False,
                labels=labels,
            )
        except APIError as error:
            if "overlap" not in str(error):
                raise
        else:
            return f"br-{created['Id'][:12]}"
    raise Failure(ErrorKind.SETUP, f"no subnet of {POOL} is free")

"""Networks that join containers to each other and to nothing else."""

import secrets
from ipaddress import ip_network

from docker import APIClient
from docker.errors import APIError
from docker.types import IPAMConfig, IPAMPool

# Room for 2,048 networks, away from the engine's default pools, which hold about 30.
POOL, PREFIX = ip_network("10.213.0.0/16"), 27
TRIES = 50


def create_network(api: APIClient, name: str, labels: dict[str, str]) -> None:
    for left in reversed(range(TRIES)):
        address = POOL[secrets.randbelow(POOL.num_addresses)]
        try:
            api.create_network(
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
            if not left or "overlap" not in str(error):
                raise
        else:
            return

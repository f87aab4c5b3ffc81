"""The server's listen address, and the origins under which other hosts can reach it."""

import os
import re
import socket
from collections.abc import Iterable
from ipaddress import ip_address
from typing import NamedTuple

import psutil

# The environment variable that passes the listen address to the web processes.
LISTEN_ADDRESS_VARIABLE = "MDPBOARD_LISTENING"
# Interfaces of containers, virtual machines and VPNs, which students can rarely reach.
VIRTUAL_INTERFACE_PATTERN = re.compile(
    r"docker|podman|cni|lx[cd]|br-|bridge|veth|virbr|vbox|virtualbox|vmnet|vmware"
    r"|u?tun|tap|ppp|wg|tailscale|zt|.*vpn",
    re.IGNORECASE,
)
WIRELESS_INTERFACE_PATTERN = re.compile(r"wl|wi-?fi", re.IGNORECASE)
# The loopback address that corresponds to each wildcard address.
LOOPBACK_BY_WILDCARD = {"0.0.0.0": "127.0.0.1", "0": "127.0.0.1", "::": "::1"}  # noqa: S104


class ListenAddress(NamedTuple):
    address: str
    port: int

    def save_to_environment(self) -> None:
        os.environ[LISTEN_ADDRESS_VARIABLE] = f"{self.address} {self.port}"

    @classmethod
    def from_environment(cls) -> "ListenAddress | None":
        """Return the saved address, or None under a third-party ASGI or WSGI server."""
        address, _, port = os.environ.get(LISTEN_ADDRESS_VARIABLE, "").partition(" ")
        return cls(address, int(port)) if port else None

    @property
    def is_loopback_only(self) -> bool:
        return self.address not in LOOPBACK_BY_WILDCARD and is_local_host(self.address)

    def get_local_origin(self) -> str:
        return self._format_origin(LOOPBACK_BY_WILDCARD.get(self.address, self.address))

    def list_external_origins(self) -> list[str]:
        """Return the origins, preferred first. Not cached, because laptops change networks."""
        if self.address in LOOPBACK_BY_WILDCARD:
            family = socket.AF_INET6 if ":" in self.address else socket.AF_INET
            return [
                self._format_origin(address)
                for address in rank_external_addresses(_list_interface_addresses(family))
            ]
        return [] if self.is_loopback_only else [self.get_local_origin()]

    def _format_origin(self, address: str) -> str:
        host = f"[{address}]" if ":" in address else address
        return f"http://{host}:{self.port}"


def is_local_host(host: str) -> bool:
    """Return True if `host` is a loopback or wildcard address, or a localhost name."""
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def rank_external_addresses(interfaces: Iterable[tuple[str, str]]) -> list[str]:
    """Return the routable addresses of (name, address) pairs: wireless first, virtual last."""
    ranked_interfaces = sorted(
        interfaces,
        key=lambda interface: (
            bool(VIRTUAL_INTERFACE_PATTERN.match(interface[0])),
            not WIRELESS_INTERFACE_PATTERN.match(interface[0]),
        ),
    )
    return [
        address
        for _, address in ranked_interfaces
        if not (is_local_host(address) or ip_address(address).is_link_local)
    ]


def _list_interface_addresses(family: socket.AddressFamily) -> list[tuple[str, str]]:
    active_names = {name for name, status in psutil.net_if_stats().items() if status.isup}
    return [
        (name, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in active_names and entry.family == family
    ]

"""Keeps addresses that strangers chose away from the user's own machine and network."""

import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from wikiglean.net.failures import FetchError

_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    """Whether an IP address belongs to the open internet."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        carried = IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if carried is None and ip.is_site_local:
            return False
        ip = carried or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def is_local_name(host: str) -> bool:
    """Whether the host is plainly not on the internet. Nothing is looked up."""
    try:
        return not is_public(host)
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))


def public_addresses(host: str, port: int, local_hosts: Collection[str]) -> list[str]:
    """The host's IP addresses, if all are public or `local_hosts` names this very host and port."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise FetchError(f"The name {host} was not found.") from None
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if f"{host}:{port}" not in local_hosts and not all(map(is_public, addresses)):
        raise FetchError(
            f"{host} is a private or local address, and you did not give it yourself.", "refused"
        )
    return addresses

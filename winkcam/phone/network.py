"""This computer's addresses, the listening socket, and the self-signed certificate that phones connect to."""

import errno
import ipaddress
import logging
import os
import re
import socket
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import ifaddr
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from winkcam.datafile import write_atomically
from winkcam.errors import InputError
from winkcam.resources import user_folder

USUAL_PORT = 9465
"""W-I-N-K on a phone's keypad. A browser remembers its player by address and port, so the port should not wander."""
_VALID = timedelta(days=820)
"""Apple's systems refuse a certificate that is valid for more than 825 days."""
_CLOCK_SLACK = timedelta(days=2)
"""A phone's date may be a little off, and a certificate should not run out during a game."""
_VIRTUAL_ADAPTER = re.compile(
    # Linux and macOS give an adapter a short name, and Windows gives its maker's description.
    r"^(u?tun|tap|wg|zt|ppp|ipsec|cscotun|gpd|ham|wwan|wwp|bnep|awdl|llw)"
    r"|^(docker|podman|br-|veth|virbr|vmnet|vmenet|vboxnet|vnic|lxc|lxd|cni|bridge1\d\d)"
    r"|vpn|tunnel|wireguard|tailscale|zerotier|nordlynx|anyconnect|pangp|fortinet|juniper|hamachi|cloudflare"
    r"|virtual|hyper-v|wsl|vmware|wi-fi direct|mobile broadband|bluetooth",
    re.IGNORECASE,
)
_IPV4_TRANSLATION = ipaddress.ip_network("192.0.0.0/24")
"""On an IPv6-only network macOS gives its Wi-Fi 192.0.0.2, which exists only inside that computer."""
_HOME_NETWORKS = [ipaddress.ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
"""Likeliest first: routers use the first two; the last is an iPhone's hotspot, but also Docker's and WSL's."""
_IPV6_LINK_BITS = 64

_log = logging.getLogger(__name__)


class Address(NamedTuple):
    ip: str
    adapter: str

    @property
    def is_virtual(self) -> bool:
        """Whether its adapter is named like one that guests are not on: a VPN's, a virtual machine's, a modem's."""
        return bool(_VIRTUAL_ADAPTER.search(self.adapter))


def find_addresses() -> list[Address]:
    """Return this computer's working addresses, the likeliest first. It sends nothing to find them.

    An adapter's IPv6 addresses count only if it has no IPv4 one, as on some iPhones' hotspots.
    """
    found: list[Address] = []
    for adapter in ifaddr.get_adapters():
        ips = (each.ip if isinstance(each.ip, str) else each.ip[0] for each in adapter.ips)
        working = [ip for ip in ips if _is_on_a_network(ip) and _can_bind(ip)]
        found += (Address(ip, adapter.nice_name) for ip in [ip for ip in working if not is_ipv6(ip)] or working)
    return sorted(found, key=_unlikeliness)


def may_call(peer: str, own: str) -> bool:
    """Whether a caller may be served on that address. No router's NAT keeps the internet from an IPv6 one."""
    link = ipaddress.ip_network((own.partition("%")[0], _IPV6_LINK_BITS), strict=False) if is_ipv6(own) else None
    return link is None or ipaddress.ip_address(peer.partition("%")[0]) in link


def address_for_guests(addresses: list[Address], chosen: str | None = None) -> str | None:
    """The IP address for the QR code. A virtual one is used only if the host chose it, since a name can mislead."""
    if any(address.ip == chosen for address in addresses):
        return chosen
    return next((address.ip for address in addresses if not address.is_virtual), None)


def is_ipv6(ip: str) -> bool:
    return ":" in ip


def _socket_for(ip: str) -> socket.socket:
    return socket.socket(socket.AF_INET6 if is_ipv6(ip) else socket.AF_INET)


def _is_on_a_network(ip: str) -> bool:
    address = ipaddress.ip_address(ip)
    return not (address.is_loopback or address.is_link_local or address.is_unspecified or address in _IPV4_TRANSLATION)


def _can_bind(ip: str) -> bool:
    """Windows also lists the addresses of adapters that are down, and those cannot be bound."""
    try:
        with _socket_for(ip) as trial:
            trial.bind((ip, 0))
    except OSError:
        return False
    return True


def _unlikeliness(address: Address) -> tuple[bool, int, int]:
    ip = ipaddress.ip_address(address.ip)
    network = next((rank for rank, each in enumerate(_HOME_NETWORKS) if ip in each), len(_HOME_NETWORKS))
    return address.is_virtual, ip.version, network


def authority(ip: str, port: int) -> str:
    """The address as a browser writes it, in a link and in the `Host` header."""
    host = f"[{ip}]" if is_ipv6(ip) else ip
    return host if port == 443 else f"{host}:{port}"


def open_listener(ip: str, port: int, *, any_port_will_do: bool) -> socket.socket:
    listener = _socket_for(ip)
    if os.name == "posix":  # To have the port again at once after a crash. On Windows it would share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((ip, port))
        listener.listen()
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRNOTAVAIL:
            raise InputError(ip, "is not an address of this computer") from error
        if any_port_will_do and port:
            return open_listener(ip, 0, any_port_will_do=False)
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else str(error.strerror).lower()
        raise InputError(f"port {port}", f"cannot be served on: {cause}") from error
    listener.setblocking(False)
    return listener


def certificate_file(ip: str) -> Path:
    """Each address keeps its own, since a browser remembers an accepted certificate for a while: Chrome for a week."""
    return user_folder() / "certificates" / f"{ip.replace(':', '-')}.pem"


def tls_context(ip: str) -> ssl.SSLContext:
    """With the kept certificate of that address, or a new one if that is missing, damaged or running out."""
    file = certificate_file(ip)
    try:
        certificate, now = x509.load_pem_x509_certificate(file.read_bytes()), datetime.now(UTC)
        if certificate.not_valid_before_utc < now < certificate.not_valid_after_utc - _CLOCK_SLACK:
            return _context(file)
    except (OSError, ValueError):
        pass
    pem = _self_signed(ip)
    try:
        write_atomically(file, pem)
        return _context(file)
    except OSError:
        _log.warning("The certificate cannot be kept, so phones will warn of it again next time", exc_info=True)
    with tempfile.TemporaryDirectory() as folder:  # The ssl module reads keys only from files.
        write_atomically(Path(folder, file.name), pem)
        return _context(Path(folder, file.name))


def _context(file: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    context.load_cert_chain(file, password="")  # With none given, OpenSSL would ask for one on the terminal.
    return context


def _self_signed(ip: str) -> bytes:
    """The certificate and its key. It vouches for this one address, and can sign nothing else."""
    key, since = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - _CLOCK_SLACK
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"winkcam at {ip}")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), since, since + _VALID)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(ip))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return certificate.public_bytes(pem) + key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )

import errno
import socket
import stat
import sys
from datetime import timedelta
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from winkcam.errors import InputError
from winkcam.phone import network

LOOPBACK = "127.0.0.1"


def kept_certificate(ip=LOOPBACK):
    network.tls_context(ip)
    return x509.load_pem_x509_certificate(network.certificate_file(ip).read_bytes())


def addresses_of(monkeypatch, adapters, down=()):
    listed = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in adapters.items()]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: listed)
    monkeypatch.setattr(network, "_can_bind", lambda ip: ip not in down)
    return network.find_addresses()


def test_the_address_of_the_home_network_comes_before_those_of_vpns_and_virtual_machines(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "utun3": "10.8.0.2",
        "Hyper-V Virtual Ethernet Adapter": "192.168.160.1",
        "eth1": "169.254.3.4",
        "en5": "172.20.10.2",
        "wlan0": "192.168.1.20",
        "wlan0 again": ("fe80::1", 0, 2),
    }
    found = addresses_of(monkeypatch, adapters)
    assert [each.ip for each in found] == ["192.168.1.20", "172.20.10.2", "192.168.160.1", "10.8.0.2"]
    chosen = [network.address_for_guests(found, ip) for ip in (None, "192.168.160.1", "192.168.9.9")]
    assert chosen == ["192.168.1.20", "192.168.160.1", "192.168.1.20"]


@pytest.mark.parametrize(
    ("adapter", "ip"),
    [
        ("bridge100", "192.168.64.1"),
        ("Microsoft Wi-Fi Direct Virtual Adapter #2", "192.168.137.1"),
        ("Cisco AnyConnect Secure Mobility Client Virtual Miniport Adapter for Windows x64", "10.4.4.4"),
        ("Generic Mobile Broadband Adapter", "10.5.5.5"),
        ("docker0", "172.17.0.1"),
        ("en0", "192.0.0.2"),
        ("Realtek PCIe GbE Family Controller", "192.168.0.7"),
    ],
)
def test_the_code_never_holds_an_address_that_is_down_or_that_no_guest_can_reach(monkeypatch, adapter, ip):
    down = ["192.168.0.7"]
    assert network.address_for_guests(addresses_of(monkeypatch, {adapter: ip}, down)) is None
    with_wifi = addresses_of(monkeypatch, {adapter: ip, "Intel(R) Wi-Fi 6 AX201 160MHz": "172.20.10.2"}, down)
    assert network.address_for_guests(with_wifi) == "172.20.10.2"


def test_on_a_hotspot_without_ipv4_the_code_holds_the_ipv6_address(monkeypatch):
    def address_among(*ips):
        adapter = SimpleNamespace(nice_name="en0", ips=[SimpleNamespace(ip=ip) for ip in ips])
        monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: [adapter])
        return [each.ip for each in network.find_addresses()]

    monkeypatch.setattr(network, "_can_bind", lambda ip: True)
    ipv6 = ("fe80::1", 0, 4), ("2001:db8:1:2::5", 0, 0)
    assert address_among("192.0.0.2", *ipv6) == ["2001:db8:1:2::5"]
    assert address_among("172.20.10.2", *ipv6) == ["172.20.10.2"]


@pytest.mark.parametrize(
    ("peer", "own", "is_served"),
    [
        ("2001:db8:1:2:aa::9", "2001:db8:1:2::5", True),
        ("2001:db8:1:3::9", "2001:db8:1:2::5", False),
        ("fe80::2%en0", "fe80::1%en0", True),
        ("10.1.2.3", "192.168.1.20", True),
    ],
)
def test_an_ipv6_address_serves_only_its_own_link(peer, own, is_served):
    assert network.may_call(peer, own) == is_served


def test_an_address_is_tried_by_binding_it(monkeypatch):
    def refuse(self, address):
        raise OSError(errno.EADDRNOTAVAIL, "The requested address is not valid in its context")

    assert network._can_bind(LOOPBACK)
    monkeypatch.setattr(socket.socket, "bind", refuse)
    assert not network._can_bind(LOOPBACK)


def test_the_certificate_is_one_that_an_iphone_accepts():
    certificate = kept_certificate()
    extension = certificate.extensions.get_extension_for_class
    assert isinstance(certificate.public_key().curve, ec.SECP256R1)
    assert certificate.signature_hash_algorithm.name == "sha256"
    assert [str(name.value) for name in extension(x509.SubjectAlternativeName).value] == [LOOPBACK]
    assert list(extension(x509.ExtendedKeyUsage).value) == [ExtendedKeyUsageOID.SERVER_AUTH]
    assert not extension(x509.BasicConstraints).value.ca
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc <= timedelta(days=825)
    if sys.platform != "win32":
        assert stat.S_IMODE(network.certificate_file(LOOPBACK).stat().st_mode) == 0o600


def test_each_address_keeps_its_certificate_between_runs():
    first = kept_certificate()
    assert kept_certificate("::1") != first
    assert kept_certificate() == first


@pytest.mark.parametrize("damage", [lambda pem: b"", lambda pem: pem[:-120], lambda pem: b"\xff" * 99])
def test_a_damaged_certificate_is_replaced(damage):
    first, file = kept_certificate(), network.certificate_file(LOOPBACK)
    file.write_bytes(damage(file.read_bytes()))
    assert kept_certificate() != first


def test_a_certificate_that_is_running_out_is_replaced(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(network, "_VALID", timedelta(days=3))
        old = kept_certificate()
    assert kept_certificate().not_valid_after_utc > old.not_valid_after_utc + timedelta(days=800)


def test_a_certificate_that_cannot_be_kept_still_serves(user_home, caplog):
    (user_home / "certificates").write_text("a file in the way")
    assert network.tls_context(LOOPBACK)
    assert "cannot be kept" in caplog.text


def test_a_taken_port_is_refused_if_it_was_asked_for_and_otherwise_passed_over():
    with socket.create_server((LOOPBACK, 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(InputError, match=f"port {port}: cannot be served on: another program is using it"):
            network.open_listener(LOOPBACK, port, any_port_will_do=False)
        with network.open_listener(LOOPBACK, port, any_port_will_do=True) as listener:
            assert listener.getsockname()[1] != port


def test_an_address_is_written_as_a_browser_writes_it():
    assert [network.authority(*each) for each in [(LOOPBACK, 9465), ("::1", 9465), (LOOPBACK, 443)]] == [
        "127.0.0.1:9465",
        "[::1]:9465",
        "127.0.0.1",
    ]

"""Notices when other computers can reach the app, so that they never use its owner's sign-in."""

from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st

from tokenviz.pretrained import visitors

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")


def check_address() -> None:
    """With no address set, Streamlit listens on every network."""
    if not _is_this_computer(st.get_option("server.address")):
        visitors.expect_visitors()


def check_request(headers: Mapping[str, str]) -> None:
    """A proxy or a tunnel brings visitors even to a server that listens only on localhost."""
    hosts = [headers.get("Host", "localhost"), headers.get("Origin", "localhost").split("//")[-1]]
    is_local = all(_is_this_computer(urlsplit(f"//{host}").hostname) for host in hosts)
    if not is_local or any(name in headers for name in _PROXY_HEADERS):
        visitors.expect_visitors()


def _is_this_computer(address: str | None) -> bool:
    try:
        return address == "localhost" or ip_address(address or "").is_loopback
    except ValueError:
        return False

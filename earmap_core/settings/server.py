"""Settings of the server and its storage."""

import re
from ipaddress import ip_address

from pydantic import Field, field_validator

from earmap_core.settings.section import Section


class ServerSettings(Section):
    """How `earmap serve` listens and stores."""

    host: str = Field(
        default="127.0.0.1",
        min_length=1,
        description='Where to listen: "127.0.0.1" is this computer only, "0.0.0.0" the network.',
    )
    port: int = Field(
        default=8000, ge=0, le=65_535, description="The port to listen on; 0 takes any free one."
    )
    allowed_hosts: list[str] = Field(
        default=[],
        description="Host names that listeners may use, besides this computer's own and addresses.",
    )
    public_url: str = Field(
        default="",
        description='The address behind a reverse proxy, such as "https://listen.example.org".',
    )
    trusted_proxies: list[str] = Field(
        default=["127.0.0.1", "::1"],
        description="The addresses that the reverse proxy connects from, if public_url is set.",
    )
    database_url: str = Field(
        default="",
        repr=False,
        description='"postgresql://user@host/name" stores there instead of in responses.sqlite.',
    )
    workers: int = Field(
        default=1, ge=1, le=64, description="Server processes; more than one needs PostgreSQL."
    )
    sign_ups_per_hour: int = Field(
        default=3_000, ge=1, description="Attempts to sign up that one network address may make."
    )

    @field_validator("allowed_hosts")
    @classmethod
    def _bare_names(cls, names: list[str]) -> list[str]:
        if not all(re.fullmatch(r"[A-Za-z0-9._-]+", name) for name in names):
            raise ValueError('give bare names such as "lab.example.org", with no port or http://')
        return names

    @field_validator("public_url")
    @classmethod
    def _origin_only(cls, url: str) -> str:
        if url and not re.fullmatch(r"https?://[A-Za-z0-9.-]+(:\d{1,5})?/?", url):
            raise ValueError('give an address such as "https://listen.example.org", with no path')
        return url.rstrip("/")

    @field_validator("trusted_proxies")
    @classmethod
    def _addresses(cls, addresses: list[str]) -> list[str]:
        return [str(ip_address(address)) for address in addresses]

import os
import socket
import time
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler

import httpx
import pytest

from engine.errors import VocionError
from engine.sources.sites import check_addresses, same_site
from tests.sources.vendor import Raw, Vendor, add_source, find, listening, status, sync


@pytest.fixture
def site(tmp_path):
    """Python's own file server, which answers conditional requests and redirects to folders."""

    class Site(SimpleHTTPRequestHandler):
        served, folder = [], tmp_path / "site"

        def __init__(self, *args):
            super().__init__(*args, directory=self.folder)

        def log_request(self, code, size=None):
            self.served.append((self.path, int(code)))

        def log_message(self, *_):
            pass

        @classmethod
        def write(cls, path, text, age=100):
            file = cls.folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
            os.utime(file, (time.time() - age,) * 2)

    with listening(Site) as Site.url:
        yield Site


def crawl(vocion, url, **keys):
    add_source(vocion, "web", {"crawl": {"startUrl": url, **keys}})
    vocion("apply")


def html(text):
    return Raw(200, text, {"Content-Type": "text/html"})


def test_a_crawl_with_an_update_a_deletion_and_a_failure(vocion, site):
    with Vendor(None) as stranger:
        links = (
            "a.html#top",
            "a.html",
            "guide",
            "guide/",
            "private/x.html",
            "gone",
            "http://[",
            stranger.url,
        )
        anchors = "".join(f'<a href="{link}">Menu</a>' for link in links)
        site.write("index.html", f"<title>Home</title><nav>{anchors}</nav><p>Welcome.</p>")
        site.write("a.html", '<h1>Aardvarks</h1><p>They dig.</p><a href="deep.html">More</a>')
        site.write("guide/index.html", "<p>Bitterns boom.</p>")
        site.write("private/x.html", "<p>Secret.</p>")
        site.write("deep.html", "<p>Too deep.</p>")
        site.write("robots.txt", "User-agent: *\nDisallow: /priv*/\n")
        add_source(vocion, "web", {"crawl": {"startUrl": site.url}})
        assert "vocion apply" in sync(vocion, code=1)["error"] and not site.served
        vocion("apply")
        assert sync(vocion)["changed"] == 3
        assert not stranger.requests
    assert not {"/private/x.html", "/deep.html"} & dict(site.served).keys()
    assert find(vocion, "menu") == []
    assert find(vocion, "bittern")[0]["link"] == f"{site.url}/guide/"

    site.served.clear()
    assert sync(vocion)["changed"] == 0
    assert [path for path, code in site.served if code == 200] == ["/robots.txt"]

    site.write("a.html", "<p>Dugongs graze.</p>", age=0)
    (site.folder / "guide").rename(site.folder / "moved")
    report = sync(vocion)
    assert (report["changed"], report["deleted"]) == (1, 1)

    site.write("robots.txt", "User-agent: vocion-tui\nDisallow: /\n")
    assert "robots.txt" in sync(vocion, code=1)["error"]
    assert status(vocion)["count"] == 2


def test_max_pages(vocion, site):
    site.write("index.html", "".join(f'<a href="{n}.txt">{n}</a>' for n in range(9)))
    for n in range(9):
        site.write(f"{n}.txt", "Text.")
    crawl(vocion, site.url, maxPages=4)
    assert sync(vocion)["changed"] == 3  # The list of links is the fourth.


def test_a_page_that_fails_keeps_its_text_and_the_pages_behind_it(vocion):
    pages = {"/": '<a href="/a">A</a>', "/a": '<a href="/b">B</a>', "/b": "Bitterns."}
    with Vendor(lambda _, r: html(pages[r.path]) if r.path in pages else Raw(404), None) as vendor:
        crawl(vocion, vendor.url, maxDepth=2)
        assert sync(vocion)["changed"] == 1
        vendor.fault = lambda r: Raw(503, headers={"Retry-After": "0"}) if r.path == "/a" else None
        report = sync(vocion, code=1)
    assert report["deleted"] == 0 and "503" in report["problems"][0]


def test_a_redirect_off_the_site_is_not_followed(vocion):
    with Vendor(None) as stranger:
        away = Raw(302, headers={"Location": stranger.url})
        with Vendor(lambda _, r: Raw(404) if "robots" in r.path else away, None) as vendor:
            add_source(vocion, "web", {"urls": [vendor.url]})
            vocion("apply")
            assert "another site" in sync(vocion, code=1)["error"]
        assert not stranger.requests


def test_a_public_name_that_leads_to_this_machine(vocion, site, monkeypatch):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest: look_up("127.0.0.1", *rest))
    site.write("index.html", "<p>Inside.</p>")
    config = {"urls": [site.url.replace("127.0.0.1", "docs.example.com")]}
    add_source(vocion, "web", config)
    vocion("apply")
    assert "private address" in sync(vocion, code=1)["error"] and not site.served
    add_source(vocion, "web", config | {"allowPrivate": True})
    vocion("apply")
    assert sync(vocion)["changed"] == 1


def allowed(host, address, private=False):
    with suppress(VocionError):
        check_addresses(host, ["93.184.215.14", address], private=private)
        return True
    return False


@pytest.mark.parametrize(
    "address",
    ["10.0.0.1", "127.0.0.1", "100.64.0.1", "::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"],
)
def test_private_addresses_must_be_asked_for(address):
    assert not allowed("example.com", address)
    assert allowed("example.com", address, private=True) and allowed(address, address)


@pytest.mark.parametrize("address", ["169.254.1.1", "fe80::1", "::ffff:169.254.1.1", "0.0.0.0"])
def test_link_local_addresses_are_never_allowed(address):
    assert not allowed(address, address, private=True)


def test_what_counts_as_the_same_site():
    def same(start, url):
        return same_site(httpx.URL(start), httpx.URL(url))

    assert same("http://example.com", "https://www.example.com/a")
    assert not same("https://example.com", "http://example.com")
    assert not same("https://example.com", "https://example.com:8443")
    assert not same("https://example.com", "https://docs.example.com")

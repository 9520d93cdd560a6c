"""What all service connectors share, seen through one of them."""

import gzip
import json
import subprocess
import sys
import time
from email.utils import formatdate

import pytest

from engine.errors import Unavailable, VocionError
from engine.sources import credentials, http
from engine.sources.connectors.hubspot import SERVICE
from tests.sources.connectors.test_drive import drive
from tests.sources.vendor import TOKEN, Raw, Vendor, add_source, connect, find, status, sync


@pytest.fixture
def vendor(vocion, monkeypatch):
    monkeypatch.setattr(http, "PAUSES", (0, 0))
    with Vendor(drive) as vendor:
        add_source(vocion, "drive")
        connect(vocion, "drive", vendor.url)
        sync(vocion)
        vendor.requests.clear()
        yield vendor


def on_page_two(reply):
    return lambda request: reply if "pageToken" in request.args else None


def test_an_interrupted_sync_deletes_nothing_and_resumes(vocion, vendor):
    vendor.put("4", "emu")
    del vendor.records["1"]
    vendor.fault = on_page_two(Raw(500))
    assert "500" in sync(vocion, code=1)["error"]
    assert find(vocion, "aardvark")
    vendor.fault, vendor.requests = lambda _: None, []
    report = sync(vocion)
    assert vendor.requests[0].args["pageToken"] == "2"
    assert (report["changed"], report["deleted"], status(vocion)["count"]) == (1, 1, 3)


def test_an_expired_page_token_starts_the_listing_again(vocion, vendor):
    vendor.fault = on_page_two(Raw(500))
    sync(vocion, code=1)
    refusals = [Raw(400)]
    vendor.fault = lambda _: refusals.pop() if refusals else None
    assert sync(vocion)["deleted"] == 0 and not refusals


def test_throttling_is_waited_out_or_left_for_later(vocion, vendor):
    google = {"error": {"errors": [{"reason": "userRateLimitExceeded"}]}}
    faults = [Raw(429, headers={"Retry-After": "0"}), Raw(403, google)]
    vendor.fault = lambda _: faults.pop() if faults else None
    sync(vocion)
    vendor.requests.clear()
    vendor.fault = lambda _: Raw(429, headers={"Retry-After": formatdate(time.time() + 7300)})
    assert "Try again in 2h" in sync(vocion, code=1)["error"]
    assert len(vendor.requests) == 1


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        ({"files": [], "nextPageToken": "again"}, "loop"),
        ({"files": [None]}, "documented form"),
        ("[" * 100_000, "not a JSON object"),
        (Raw(200, b"{}", {"Content-Length": 99}), "Cannot read from"),
        (Raw(200, b"nonsense", {"Content-Encoding": "gzip"}), "Cannot read from"),
        (Raw(302, headers={"Location": "/drive/v3/files"}), "redirected more than"),
        (lambda: " " * (http.MAX_REPLY_BYTES + 1), "over 32 MB"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_bad_reply_is_an_error_that_leaves_the_index(vocion, vendor, reply, error):
    vendor.fault = lambda _: reply() if callable(reply) else reply
    assert error in sync(vocion, code=1)["error"]
    assert status(vocion)["count"] == 3


def test_a_compressed_reply_is_unpacked_once(vocion, vendor):
    packed = Raw(200, gzip.compress(b"An emu."), {"Content-Encoding": "gzip"})
    vendor.fault = lambda request: packed if "/1/" in request.path else None
    sync(vocion, "--full")
    assert find(vocion, "emu")[0]["text"] == "An emu."


def test_an_oversized_file_is_a_problem_of_its_own(vocion, vendor):
    vendor.fault = lambda r: "x" * (http.MAX_FILE_BYTES + 1) if "/1/" in r.path else None
    assert "over 10 MB" in sync(vocion, "--full", code=1)["problems"][0]


def test_half_a_surrogate_pair_stops_nothing(vocion, vendor):
    file = {"id": "1", "name": "\ud83d", "mimeType": "text/plain", "modifiedTime": "2027-01-01"}
    vendor.fault = lambda request: {"files": [file]} if "q" in request.args else "An emu."
    sync(vocion)
    assert find(vocion, "emu")[0]["title"] == "\ufffd"


def test_the_credential_goes_only_to_its_own_address(vocion, vendor):
    with Vendor(drive) as stranger:
        vendor.fault = lambda _: Raw(307, headers={"Location": f"{stranger.url}/drive/v3/files"})
        assert "was not contacted" in sync(vocion, code=1)["error"]
        add_source(vocion, "drive", {"baseUrl": stranger.url})
        vocion("apply")
        assert "was not sent" in sync(vocion, code=1)["error"]
        assert stranger.requests == []
        connect(vocion, "drive", stranger.url)
        sync(vocion)


def test_no_credential_reaches_the_workspace_or_an_error(vocion, vendor):
    vendor.fault = lambda _: Raw(400, {"message": f"No such key {TOKEN}"})
    assert "No such key [hidden]" in sync(vocion, code=1)["error"]
    files = (path for path in vocion.root.rglob("*") if path.is_file())
    assert not any(TOKEN.encode() in file.read_bytes() for file in files)


def test_connect_stores_only_what_works(vocion):
    add_source(vocion, "drive")
    with Vendor(drive) as vendor:
        assert "refused" in connect(vocion, "drive", vendor.url, "wrong", code=1).stderr
        assert "missing" in connect(vocion, "drive", vendor.url, "", code=2).stderr
        assert "stray" in connect(vocion, "drive", vendor.url, "a\x1bb", code=2).stderr
        assert "https://" in connect(vocion, "drive", "ftp://127.0.0.1", code=2).stderr
        assert "not connected" in sync(vocion, code=1)["error"]
        connect(vocion, "drive", f"{vendor.url}/", f"  {TOKEN}\r")
        sync(vocion)
    vocion("connect", "drive", "--forget")
    assert "not connected" in sync(vocion, code=1)["error"]
    assert "--url" in vocion("connect", "jira", code=2).stderr
    assert "needs no credential" in vocion("connect", "web", code=2).stderr


async def test_a_client_from_the_environment(engine, monkeypatch):
    with Vendor(lambda *_: {"fine": True}) as vendor, Vendor(None) as stranger:
        monkeypatch.setenv("VOCION_HUBSPOT_TOKEN", TOKEN)
        monkeypatch.setenv("VOCION_HUBSPOT_URL", vendor.url)
        async with credentials.client_for(SERVICE, credentials.find(engine, "hubspot")) as client:
            assert (await client.patch("/x")).status_code == 501  # The server knows no PATCH.
            assert (await client.get("/x")).json() == {"fine": True}
            with pytest.raises(VocionError, match="not contacted"):
                await client.get(stranger.url)
        engine.demo = True
        with pytest.raises(Unavailable, match="demo"):
            credentials.find(engine, "hubspot")


def test_a_search_imports_no_service_connector(vocion):
    add_source(vocion, "s3", {"bucket": "docs"})
    script = (
        "import json, sys; from vocion_tui.cli import vocion;"
        "vocion(sys.argv[1:], standalone_mode=False); print(json.dumps(list(sys.modules)))"
    )
    command = [sys.executable, "-c", script, "-w", vocion.root, "search", "refund"]
    modules = json.loads(subprocess.check_output(command).splitlines()[-1])
    assert not {"httpx", "botocore", "engine.sources.connectors.s3"} & set(modules)

import httpx
import pytest

from tests.servers.emulate import TOKEN
from tests.sources.vendor import Raw, Vendor, add_source, check_connector, connect, find, sync

DOC = "application/vnd.google-apps.document"


def drive(vendor, request):
    if request.path == "/drive/v3/files":
        records, token = vendor.page(request.args.get("pageToken"))
        files = [
            {"id": r.id, "name": f"Doc {r.id}", "mimeType": DOC, "modifiedTime": r.time}
            for r in records
        ]
        photo = {"id": "p", "name": "p.png", "mimeType": "image/png"}
        return {"files": [*files, photo]} | ({"nextPageToken": token} if token else {})
    assert request.args == {"mimeType": "text/markdown"}
    text = vendor.records[request.path.split("/")[-2]].text
    return f"# Animals\n\n{text}\n\n[image1]: <data:image/png;base64,AAAA>"


def test_drive(vocion):
    with Vendor(drive) as vendor:
        hit = check_connector(vocion, vendor, "drive", is_body=lambda r: "export" in r.path)
    assert (hit["title"], hit["text"]) == ("Animals", "All about the dugong.")


def test_a_file_that_cannot_be_exported_keeps_its_text_and_stops_no_other(vocion):
    refusal = Raw(403, {"error": {"message": "This file is too large to be exported."}})
    with Vendor(drive) as vendor:
        add_source(vocion, "drive")
        connect(vocion, "drive", vendor.url)
        sync(vocion)
        vendor.put("1", "emu")
        vendor.put("2", "ferret")
        vendor.fault = lambda request: refusal if "/1/" in request.path else None
        [problem] = sync(vocion, code=1)["problems"]
        assert "Doc 1" in problem and "too large" in problem
        assert len(find(vocion, "aardvark ferret")) == 2
        vendor.fault = lambda _: None
        assert sync(vocion)["changed"] == 1


def test_a_query_of_ones_own_leaves_out_the_bin(vocion):
    with Vendor(drive) as vendor:
        add_source(vocion, "drive", {"query": "'a' in parents or starred"})
        connect(vocion, "drive", vendor.url)
        vendor.requests.clear()
        sync(vocion)
    assert vendor.requests[0].args["q"] == "('a' in parents or starred) and trashed = false"


@pytest.mark.parametrize(
    ("config", "searched"),
    [
        ({}, ("allDrives", None)),
        ({"drive": "mine"}, ("user", None)),
        ({"drive": "0Ab"}, ("drive", "0Ab")),
    ],
)
def test_shared_drives_are_searched_unless_one_drive_is_named(vocion, config, searched):
    with Vendor(drive) as vendor:
        add_source(vocion, "drive", config)
        connect(vocion, "drive", vendor.url)
        vendor.requests.clear()
        sync(vocion)
    listings = [request.args for request in vendor.requests if "q" in request.args]
    assert {(args.get("corpora"), args.get("driveId")) for args in listings} == {searched}


def test_an_incomplete_search_deletes_nothing(vocion):
    with Vendor(drive) as vendor:
        add_source(vocion, "drive")
        connect(vocion, "drive", vendor.url)
        sync(vocion)
        vendor.fault = lambda _: {"files": [], "incompleteSearch": True}
        report = sync(vocion, code=1)
    assert report["deleted"] == 0 and "set `drive`" in report["problems"][0]


@pytest.mark.servers
def test_on_the_emulator(vocion, emulate):
    with httpx.Client(base_url=emulate, headers={"Authorization": f"Bearer {TOKEN}"}) as google:
        body = (
            "--x\r\nContent-Type: application/json\r\n\r\n"
            '{"name": "a.txt", "mimeType": "text/plain"}'
            "\r\n--x\r\nContent-Type: text/plain\r\n\r\nAll about the aardvark.\r\n--x--"
        )
        multipart = {"Content-Type": "multipart/related; boundary=x"}
        file = google.post("/upload/drive/v3/files", content=body, headers=multipart).json()
        add_source(vocion, "drive")
        connect(vocion, "drive", emulate, TOKEN)
        assert [sync(vocion)["changed"] for _ in range(2)] == [1, 0]
        google.patch(f"/drive/v3/files/{file['id']}", json={"name": "b.txt"})
    assert sync(vocion)["changed"] == 1
    [hit] = find(vocion, "aardvark")
    assert (hit["title"], hit["text"]) == ("b.txt", "All about the aardvark.")

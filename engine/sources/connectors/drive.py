"""Google Drive: the text of Docs, Slides, Sheets and text files. Drive API v3."""

from functools import partial

from pydantic import Field

from engine.records import Document
from engine.sources import google
from engine.sources.http import Api
from engine.sources.paging import Body, Page, ServiceSettings, Visit, paged
from engine.sources.texts import download, seconds, segment
from engine.text import Json, digest

FILES = "/drive/v3/files"
FIELDS = "nextPageToken,incompleteSearch,files(id,name,mimeType,modifiedTime,size,webViewLink)"
EXPORTS = {
    "application/vnd.google-apps.document": "text/markdown",
    "application/vnd.google-apps.presentation": "text/plain",
    "application/vnd.google-apps.spreadsheet": "text/csv",  # The first sheet.
}
INCOMPLETE = (
    "Drive did not search every shared drive, so files may be missing. If this lasts, give each"
    " drive a source of its own: set `drive` to `mine` or to a shared drive's id."
)
SERVICE = google.service(
    "drive",
    "Google Drive",
    "https://www.googleapis.com",
    "drive.readonly",
    lambda api: api.get(FILES, pageSize=1),
)


class Settings(ServiceSettings):
    query: str = Field("trashed = false", min_length=1)
    drive: str = Field("all", min_length=1)  # Or `mine`, or one shared drive's id.


async def page(visit: Visit[Settings], token: str | None) -> Page:
    query = visit.settings.query
    reply = await visit.api.get(
        FILES,
        q=query if "trashed" in query else f"({query}) and trashed = false",  # Drive lists its bin.
        fields=FIELDS,
        pageSize=1000,
        pageToken=token,
        supportsAllDrives=True,
        includeItemsFromAllDrives=True,
        **_corpora(visit.settings.drive),
    )
    bodies = [
        Body(f["id"], f["name"], digest(f["modifiedTime"], f["name"]), partial(_read, visit.api, f))
        for f in reply["files"]
        if f["mimeType"] in (*EXPORTS, "application/json") or f["mimeType"].startswith("text/")
    ]
    incomplete = INCOMPLETE if reply.get("incompleteSearch") else ""
    return Page(reply.get("nextPageToken"), bodies=bodies, partial=incomplete)


def _corpora(drive: str) -> dict[str, str]:
    """Drive's own default, `user`, leaves out the shared drives' files that one never opened."""
    named = {"all": "allDrives", "mine": "user"}
    return {"corpora": named[drive]} if drive in named else {"corpora": "drive", "driveId": drive}


async def _read(api: Api, file: Json) -> Document:
    path, kind = f"{FILES}/{segment(file['id'])}", file["mimeType"]
    if kind in EXPORTS:
        text = await download(api, f"{path}/export", params={"mimeType": EXPORTS[kind]})
        text = text.partition("\n[image1]: <data:")[0]  # Markdown ends with its images, inlined.
    else:
        params = {"alt": "media", "supportsAllDrives": True}
        size = int(file.get("size", 0))
        text = await download(api, path, size, page=kind == "text/html", params=params)
    link = file.get("webViewLink") or f"https://drive.google.com/open?id={segment(file['id'])}"
    return Document(file["id"], file["name"], text, link, seconds(file["modifiedTime"]))


pull = paged(page)

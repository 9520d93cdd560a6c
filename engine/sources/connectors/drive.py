"""Google Drive: the text of Docs, Slides, Sheets, documents and text files. Drive API v3."""

from functools import partial

from msgspec import Struct, convert
from pydantic import Field

from engine.domain.knowledge import Document
from engine.extraction import PDF, WORD
from engine.sources import google
from engine.sources.connector import Batch
from engine.sources.http import Api
from engine.sources.paging import Body, Page, ServiceSettings, Visit, paged
from engine.sources.texts import seconds, segment
from engine.text import digest

FILES = "/drive/v3/files"
FIELDS = "nextPageToken,incompleteSearch,files(id,name,mimeType,modifiedTime,size,webViewLink)"
EXPORTS = {
    "application/vnd.google-apps.document": "text/markdown",
    "application/vnd.google-apps.presentation": "text/plain",
    "application/vnd.google-apps.spreadsheet": "text/csv",  # The first sheet.
}
# Drive's own default, `user`, leaves out the shared drives' files that one never opened.
CORPORA = {"all": "allDrives", "mine": "user"}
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


class _File(Struct, rename="camel"):
    id: str
    name: str
    mime_type: str
    modified_time: str | None = None
    size: int = 0  # Google's own formats may have none.
    web_view_link: str | None = None


async def page(visit: Visit[Settings], token: str | None) -> Page:
    query, drive = visit.settings.query, visit.settings.drive
    reply = await visit.api.get(
        FILES,
        q=query if "trashed" in query else f"({query}) and trashed = false",  # Drive lists its bin.
        fields=FIELDS,
        pageSize=1000,
        pageToken=token,
        supportsAllDrives=True,
        includeItemsFromAllDrives=True,
        corpora=CORPORA.get(drive, "drive"),
        driveId=None if drive in CORPORA else drive,
    )
    bodies = [
        Body(f.id, f.name, digest(f.modified_time, f.name), partial(_read, visit.api, f))
        for f in convert(reply["files"], list[_File], strict=False)
        if f.mime_type in (*EXPORTS, "application/json", PDF, WORD)
        or f.mime_type.startswith("text/")
    ]
    incomplete = INCOMPLETE if reply.get("incompleteSearch") else ""
    return Page(reply.get("nextPageToken"), bodies=bodies, partial=incomplete)


async def _read(api: Api, file: _File) -> Batch:
    path, kind = f"{FILES}/{segment(file.id)}", file.mime_type
    if kind in EXPORTS:
        found = await api.download(f"{path}/export", params={"mimeType": EXPORTS[kind]})
    else:
        params = {"alt": "media", "supportsAllDrives": True}
        found = await api.download(path, file.size, kind=kind, params=params)
    text = found.text.partition("\n[image1]: <data:")[0]  # A Doc ends with its images, inlined.
    link = file.web_view_link or f"https://drive.google.com/open?id={segment(file.id)}"
    document = Document(file.id, file.name, text, link, seconds(file.modified_time))
    return Batch(documents=[document], problems=found.problems(file.name))


pull = paged(page)

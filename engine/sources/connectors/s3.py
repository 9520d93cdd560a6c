"""Amazon S3, or any store that speaks its API: the text of documents, and other files' names."""

import asyncio
import re
from collections.abc import AsyncGenerator
from functools import partial
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote_plus, urlencode
from xml.etree import ElementTree

import httpx
import regex
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials, ReadOnlyCredentials
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError
from pydantic import Field, field_validator

from engine.domain.knowledge import Document
from engine.errors import Unavailable
from engine.extraction import MEDIA_TYPES
from engine.extraction.blocks import Extracted
from engine.sources.connector import Batch
from engine.sources.credentials import Credential, Service
from engine.sources.http import Refused, given
from engine.sources.paging import Body, Page, ServiceSettings, Visit, paged
from engine.sources.texts import lines, paragraphs, seconds
from engine.text import one_line

TEXT = [".md", ".markdown", ".txt", ".rst", ".csv", ".json", *MEDIA_TYPES]


class _Signature(httpx.Auth):
    """Signature version 4, for the source's region, else the one in the host's name."""

    def __init__(self, credential: Credential) -> None:
        self._credential = credential
        self._source: Credentials | None = None

    def _keys(self) -> ReadOnlyCredentials:
        """It may run a program or ask AWS, and does so again when temporary keys expire."""
        try:
            self._source = self._source or _source(self._credential)
            return self._source.get_frozen_credentials()
        except (BotoCoreError, ClientError) as error:
            why = one_line(str(error)).rstrip(".")
            raise Unavailable(f"AWS gave no key: {why}. Sign in with the `aws` command.") from error

    async def async_auth_flow(
        self, request: httpx.Request
    ) -> AsyncGenerator[httpx.Request, httpx.Response]:
        named = re.match(r"s3\.([a-z]+-[a-z0-9-]+)\.", request.url.host)
        region = request.extensions.get("region") or (named[1] if named else "us-east-1")
        signed = AWSRequest(request.method, str(request.url))
        S3SigV4Auth(await asyncio.to_thread(self._keys), "s3", region).add_auth(signed)
        request.headers.update(dict(signed.headers))
        yield request


def _source(credential: Credential) -> Credentials:
    """The machine's own AWS credentials are read only after `vocion connect s3 --profile`."""
    if not (profile := credential.get("profile")):
        keys = credential["accessKeyId"], credential["secretAccessKey"]
        return Credentials(*keys, credential.get("sessionToken"))
    from botocore.session import Session

    # Naming any profile, `default` too, would take the AWS_* variables out of the chain.
    if found := Session(profile=None if profile == "default" else profile).get_credentials():
        return found
    raise NoCredentialsError


SERVICE = Service(
    "S3",
    "",
    "Use an access key that may list the bucket and get its objects, or --profile. The address is"
    " the region's, such as https://s3.eu-west-1.amazonaws.com.",
    lambda api: api.probe("/", "<Code>AccessDenied<"),
    {
        "accessKeyId": "Access key id",
        "secretAccessKey": "Secret key",
        "sessionToken": "Session token",
    },
    optional=("sessionToken",),
    auth=_Signature,
)


class Settings(ServiceSettings):
    bucket: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]+$")
    prefix: str = ""
    region: str = Field("", pattern=r"^[a-z0-9-]*$")
    extensions: list[str] = TEXT
    path_fields: dict[str, int] = {}
    filename_pattern: str = ""
    max_objects: int = Field(5000, ge=1)

    @field_validator("filename_pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            return regex.compile(pattern).pattern
        except regex.error as error:
            raise ValueError(f"not a regular expression: {error}") from None


async def page(visit: Visit[Settings], at: list[Any] | None) -> Page:
    settings, (token, count) = visit.settings, at or (None, 0)
    query = {"list-type": 2, "encoding-type": "url", "prefix": settings.prefix or None}
    query["continuation-token"] = token
    url = f"/{settings.bucket}?{urlencode(given(query), quote_via=quote)}"  # As it is signed.
    reply = await visit.api.fetch("GET", url, extensions={"region": settings.region})
    listing = ElementTree.fromstring(reply.content)
    about, files = _fields(listing), [_fields(each) for each in listing.iterfind("{*}Contents")]
    if about.get("EncodingType") == "url":
        files = [file | {"Key": unquote_plus(file["Key"])} for file in files]
    endings = tuple(f".{ending.lower().lstrip('.')}" for ending in settings.extensions)
    bodies = [
        Body(f["Key"], f["Key"], f"{f['ETag']} {f['Size']}", partial(_read, visit, f))
        for f in files
        if f["Key"].lower().endswith(endings)
    ]
    if len(bodies) > (room := settings.max_objects - count):
        more = f"The bucket has over {settings.max_objects:,} such files. Raise `maxObjects`."
        return Page(bodies=bodies[:room], partial=more)
    following = about["NextContinuationToken"] if about["IsTruncated"] == "true" else None
    return Page(following and [following, count + len(bodies)], bodies=bodies)


def _fields(element: ElementTree.Element) -> dict[str, str]:
    return {child.tag.rpartition("}")[2]: child.text or "" for child in element}


async def _read(visit: Visit[Settings], file: dict[str, str]) -> Batch:
    settings, key = visit.settings, file["Key"]
    content = Extracted("", "")
    parts, name = key.split("/"), PurePosixPath(key)
    if {".", ".."} & set(parts):
        raise Refused("A key with a `.` or `..` part has no URL. Rename it.")
    path, ending = f"/{settings.bucket}/{quote(key)}", name.suffix.lower()
    if ending in TEXT:
        size, kind = int(file["Size"]), MEDIA_TYPES.get(ending, "")
        region = {"region": settings.region}
        content = await visit.api.download(path, size, kind=kind, extensions=region)
    places = settings.path_fields.items()
    facts = {field: parts[at] for field, at in places if -len(parts) <= at < len(parts)}
    if found := regex.search(settings.filename_pattern, name.name, timeout=1):
        facts |= found.groupdict()
    text, changed = paragraphs(lines(facts), content.text), seconds(file["LastModified"])
    document = Document(key, key, text, visit.api.url + path, changed, facts)
    return Batch(documents=[document], problems=content.problems(key))


pull = paged(page)

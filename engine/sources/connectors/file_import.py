"""One export file: its rows are documents or, with `inbox`, tickets."""

from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import Field

from engine.errors import BadInput
from engine.sources.connector import Batch, SyncJob
from engine.sources.files import syncing
from engine.sources.files.reader import Layout, read_documents
from engine.workspace.models import Model


class CsvOptions(Model):
    delimiter: str | None = Field(None, pattern=r'^[^"\r\n ]$')
    header: bool = True


class Settings(syncing.ExportSettings):
    path: str
    format: Literal["auto", "jsonl", "json", "csv", "xlsx", "eml", "mbox"] = "auto"
    csv_options: CsvOptions = CsvOptions()

    def layout(self) -> Layout:
        format, csv = None if self.format == "auto" else self.format, self.csv_options
        return replace(super().layout(), format=format, separator=csv.delimiter, header=csv.header)


def fingerprint(job: SyncJob[Settings]) -> str:
    return syncing.fingerprint(_scan(job))


def pull(job: SyncJob[Settings]) -> AsyncIterator[Batch]:
    layout = job.settings.layout()
    return syncing.pull(job, partial(_scan, job), lambda _, path: read_documents(path, layout))


def _scan(job: SyncJob[Settings]) -> syncing.Files:
    shown, path = syncing.locate(job, job.settings.path)
    if not path.is_file():
        raise BadInput(f"{shown} is not a file. Correct `path` in {job.source.file}.")
    return {shown: syncing.File.of(str(path), path.stat())}

import codecs

import pytest

from engine.authoring.open_file import OpenFile
from engine.errors import BadInput
from engine.views import versions

FILE = "agents/support/system-prompt.md"


async def test_typing_outlives_a_crash_until_it_is_saved_or_discarded(engine):
    on_disk = (engine.root / FILE).read_text("utf-8")
    first = await OpenFile.open(engine, FILE)
    first.text += "Be kind."
    await first.keep()
    assert (engine.root / FILE).read_text("utf-8") == on_disk

    second = await OpenFile.open(engine, FILE)
    assert second.is_unsaved and second.text == f"{on_disk}Be kind."
    assert second.save() is None
    await second.keep()
    assert await versions.unsaved_files(engine.reader) == []

    second.text = "Never mind."
    await second.keep()
    await second.discard()
    await second.keep()
    assert (await OpenFile.open(engine, FILE)).text == f"{on_disk}Be kind."


async def test_another_programs_save_is_followed_but_never_overwritten_unseen(engine):
    path = engine.root / FILE
    path.write_bytes(codecs.BOM_UTF8 + b"First.")
    file = await OpenFile.open(engine, FILE)
    path.write_bytes(b"Second.")
    assert file.follow_disk() and file.text == "Second."

    file.text = "Mine."
    path.write_bytes(b"Third.")
    assert not file.follow_disk()
    theirs = file.save()
    assert theirs == (b"Second.", b"Third.") and path.read_bytes() == b"Third."
    file.overwrite(theirs)
    assert file.save() is None and path.read_bytes() == codecs.BOM_UTF8 + b"Mine."


async def test_a_file_that_is_not_plain_text_is_refused(engine):
    (engine.root / FILE).write_bytes(b"An escape: \x1b")
    with pytest.raises(BadInput, match="EDITOR"):
        await OpenFile.open(engine, FILE)

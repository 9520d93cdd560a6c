import json
import os
import shutil

import pytest

from tests.conftest import Cli
from tests.servers.emulate import HOME
from tests.servers.process import free_port, serving
from tests.sources.vendor import Vendor, add_source, check_connector, connect, find, sync

KEYS = ["key-id", "secret-key"]


def s3(vendor, request):
    assert "Credential=key-id/" in request.headers["Authorization"]
    if request.path.startswith("/docs/"):
        return vendor.records[request.path[-4]].text
    records, token = vendor.page(request.args.get("continuation-token"))
    files = "".join(
        f"<Contents><Key>zoo/a+{r.id}.md</Key><ETag>{r.at}</ETag><Size>9</Size>"
        f"<LastModified>{r.time}</LastModified></Contents>"
        for r in records
    )
    return (
        '<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">'
        f"<EncodingType>url</EncodingType><IsTruncated>{json.dumps(bool(token))}</IsTruncated>"
        f"<NextContinuationToken>{token}</NextContinuationToken>{files}</ListBucketResult>"
    )


def test_s3(vocion):
    config = {
        "bucket": "docs",
        "region": "eu-west-1",
        "pathFields": {"place": 0},
        "filenamePattern": r"(?<number>\d+)",
    }
    with Vendor(s3, None) as vendor:
        hit = check_connector(
            vocion, vendor, "s3", config, secrets=KEYS, is_body=lambda r: r.path != "/docs"
        )
        assert "/eu-west-1/s3/" in vendor.requests[-1].headers["Authorization"]
        assert (hit["title"], hit["link"]) == ("zoo/a 3.md", f"{vendor.url}/docs/zoo/a%203.md")
        assert hit["text"].startswith("place: zoo\nnumber: 3")
        add_source(vocion, "s3", config | {"maxObjects": 1})
        report = sync(vocion, code=1)
    assert report["deleted"] == 0 and "maxObjects" in report["problems"][0]


@pytest.fixture
def aws(tmp_path, monkeypatch):
    """This machine's AWS credentials: one file, and no instance or container role to ask."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / name))
    return tmp_path / "AWS_SHARED_CREDENTIALS_FILE"


def test_the_machines_credentials_are_used_only_after_connect(vocion, aws, monkeypatch, tmp_path):
    add_source(vocion, "s3", {"bucket": "docs"})
    with Vendor(s3, None) as vendor:
        chain = ("connect", "s3", "--url", vendor.url, "--profile", "default")
        assert "Unable to locate credentials" in vocion(*chain, code=1).stderr
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEYS[0])
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", KEYS[1])
        assert "vocion connect s3" in sync(vocion, code=1)["error"] and not vendor.requests
        vocion(*chain)
        assert sync(vocion)["changed"] == 3
        copy = Cli(shutil.copytree(vocion.root, tmp_path / "copy"))
        assert "vocion connect moved" in sync(copy, code=1)["error"]


def test_a_named_profile(vocion, aws):
    aws.write_text(f"[desk]\naws_access_key_id={KEYS[0]}\naws_secret_access_key={KEYS[1]}\n")
    add_source(vocion, "s3", {"bucket": "docs"})
    with Vendor(s3, None) as vendor:
        command = ("connect", "s3", "--url", vendor.url, "--profile")
        assert "(other) could not be found" in vocion(*command, "other", code=1).stderr
        vocion(*command, "desk")
        assert sync(vocion)["changed"] == 3


@pytest.fixture
def seaweedfs(tmp_path):
    weed = HOME.with_name("seaweedfs") / "bin/weed"
    assert weed.exists(), "Run .ci/servers/seaweedfs.sh"
    keys = [{"accessKey": KEYS[0], "secretKey": KEYS[1]}]
    identity = {"name": "test", "credentials": keys, "actions": ["Admin", "Read", "List", "Write"]}
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
    command = [weed, "server", "-s3", "-s3.config=s3.json", "-dir=.", "-s3.port.iceberg=0"]
    command += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
    command += ["-master.volumeSizeLimitMB=16", "-volume.max=20", "-volume.preStopSeconds=0"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    command[:0] = ["timeout", "--kill-after=1", "600"]  # Left alone, it takes 30 s to stop.
    with (
        (tmp_path / "weed.log").open("w") as log,
        serving(command, ports["s3.port"], cwd=tmp_path, stderr=log),
    ):
        yield f"http://127.0.0.1:{ports['s3.port']}"


@pytest.mark.servers
def test_on_seaweedfs(vocion, seaweedfs):
    from botocore.session import Session

    keys = {"aws_access_key_id": KEYS[0], "aws_secret_access_key": KEYS[1]}
    store = Session().create_client("s3", "us-east-1", endpoint_url=seaweedfs, **keys)
    store.create_bucket(Bucket="docs")
    odd = "help desk/z é+%&?#~(1).md"
    for key in (*(f"help desk/{n}.bin" for n in range(1000)), "help desk/0.txt", odd, "other.md"):
        store.put_object(Bucket="docs", Key=key, Body=b"" if "bin" in key else b"An aardvark.")

    assert "403" in connect(vocion, "s3", seaweedfs, KEYS[0], "wrong", code=1).stderr
    connect(vocion, "s3", seaweedfs, *KEYS)
    add_source(vocion, "s3", {"bucket": "docs", "prefix": "help desk/"})
    assert [sync(vocion)["changed"] for _ in range(2)] == [2, 0]
    store.put_object(Bucket="docs", Key=odd, Body=b"A dugong.")
    store.delete_object(Bucket="docs", Key="help desk/0.txt")
    report = sync(vocion)
    assert (report["changed"], report["deleted"]) == (1, 1)
    add_source(vocion, "s3", {"bucket": "missing"})
    assert "404" in sync(vocion, code=1)["error"]
    assert [hit["document"] for hit in find(vocion, "dugong aardvark")] == [odd]

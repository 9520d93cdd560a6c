"""The sources screen."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def site():
    """Three pages. The last does not answer until it is let go."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/last":
                server.go.wait(60)
            if self.path == "/second":
                threading.Event().wait(0.3)  # So that what came before is stored.
            link = "/second" if self.path == "/" else "/last"
            self.send_response(404 if self.path.endswith((".txt", ".xml")) else 200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f"<p>Page {self.path}</p><a href='{link}'>on</a>".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.go, server.handle_error = threading.Event(), lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.go.set()
        server.shutdown()


async def test_one_failing_source_shows_its_cure_and_stops_no_other(office):
    office.write("sources/jira.yaml", "slug: jira\nname: '[/b] Jira'\nkind: jira\n")
    office.write("sources/old.yaml", "slug: old\nname: Old\nkind: slack\nenabled: false\n")
    async with office.open(size=(80, 24)) as ui:
        await ui.press("S", "S")
        assert not ui.app.screen.background_work("sync")
        assert "Failed" not in ui.text
        await ui.press("A")
        await ui.see("Failed: jira.", "1 failing", "✓ knowledge", "1 document", "disabled")
        await ui.press("j")
        await ui.see("[/b] Jira", "sources/jira.yaml: config", "s tries again")
        await ui.press("G")
        await ui.see("enabled: true")
        await ui.until(lambda: "s sync" not in ui.text)


async def test_a_sync_waits_for_access_shows_progress_and_can_be_stopped(office, site):
    config = f"{{crawl: {{startUrl: 'http://127.0.0.1:{site.server_port}/', maxDepth: 3}}}}"
    office.write("sources/site.yaml", f"slug: site\nname: Site\nkind: web\nconfig: {config}\n")
    office.replace("policy.yaml", "7d", "5m")
    async with office.open() as ui:
        await ui.press("S", "G", "s")
        await ui.see("P shows what it asks for")
        await ui.press("P", "y")
        await ui.see("syncing, 2 read")
        await ui.press("x")
        await ui.see("Stopped.", "2 documents")
        site.go.set()
        await ui.press("s")
        await ui.see("✓ site", "3 documents")
        assert [change.title for change in ui.main.state.changes] == ["policy.yaml"]


async def test_with_no_sources_it_says_how_to_add_one(office):
    shutil.rmtree(office.root / "sources")
    office.replace("agents/support/agent.yaml", "[knowledge]", "[]")
    async with office.open() as ui:
        await ui.press("S", "s", "A", "j")
        await ui.see("no sources", "vocion connect")


async def test_one_key_adds_a_folder(office, tmp_path):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers/hire.html").write_text("<p>Tandems are hired by the day.</p>")
    async with office.open() as ui:
        for place, said in (("missing", "There is no folder"), ("papers", "holds 1 document")):
            await ui.press(*["S"] * (place == "missing"), "a")
            await ui.see("Add documents")
            ui.app.screen.query_one("Input").value = str(tmp_path / place)
            await ui.press("enter")
            await ui.see(said)
        await ui.see("✓ papers", "Read by", "support")
        assert not ui.main.state.changes

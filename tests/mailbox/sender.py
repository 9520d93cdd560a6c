"""A connected mailbox that a workflow lets a reviewer send from, and what has left it."""

from tests.servers.boxes import HOUR, parsed

WORKFLOW = "workflows/support-reply/workflow.yaml"


def allow_sending(vocion):
    text = (vocion.root / WORKFLOW).read_text()
    vocion.write(WORKFLOW, text.replace("allowSend: false", "allowSend: true"))


class Sender:
    def __init__(self, vocion, box, smtp):
        self.vocion, self.box, self.postbox, self._flags = vocion, box, None, []
        if box.kind == "imap":
            self.postbox, server = smtp("none")
            self._flags = ["--smtp-host", f"127.0.0.1:{server['port']}", "--smtp-security", "none"]
        allow_sending(vocion)

    def connect(self, source="--all"):
        self.box.connect(self.vocion, source, *self._flags)

    def take(self, name="a", **headers):
        """One customer's mail becomes review 1."""
        self.box.put(name, age=HOUR, **headers)
        self.connect()
        self.vocion("work", "--once")

    @property
    def left(self):
        """What the customers got. Gmail's Sent is the only record of that."""
        if self.postbox:
            return [parsed(envelope.content) for envelope in self.postbox.taken]
        return self.box.read("SENT")

    def counts(self):
        """How many mails have left, are in Sent, and are in Drafts."""
        return len(self.left), len(self.box.read("SENT")), len(self.box.read("DRAFT"))

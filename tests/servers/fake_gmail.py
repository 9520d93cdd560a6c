"""A small Gmail with the habits that `emulate` lacks.

It replaces Message-ID, pages by `page`, forgets history, lets search trail, checks thread ids and
tokens, and leaves empty lists out of its answers.

It also enforces the quota of units a minute, by the wall clock, which a test can move. Only
requests that came through the fault proxy count, so a test fills and reads the mailbox for free.
"""

import email
import hashlib
import itertools
import json
import re
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from urllib.parse import parse_qs, parse_qsl, urlsplit

from tests.servers.emulate import ADDRESS, TOKEN

JSON = {"Content-Type": "application/json"}
QUOTA = 6000
MAX_JSON = 5 * 2**20  # A larger mail must be uploaded.
UNITS = {
    "POST (messages|drafts)/send": 100,
    "POST drafts": 10,
    "GET threads/.+": 40,
    "GET (messages|drafts)/.+": 20,
    "GET (messages|drafts)": 5,
    "GET history": 2,
    ".+": 1,
}
OVER_QUOTA = {
    "message": "Quota exceeded for the limit 'Units per minute per user'.",
    "errors": [{"domain": "usageLimits", "reason": "rateLimitExceeded"}],
}


class FakeGmail:
    def __init__(self):
        self.messages, self.history, self.numbers = {}, [], itertools.count(10)
        self.page, self.oldest_history, self.unsearchable = 500, 0, set()
        self.labels, self.aliases = [], []
        self.tokens, self.refresh_tokens, self.consent = {TOKEN}, set(), {}
        self.spent, self.over_quota, self._meter = [], 0, threading.Lock()

    def __call__(self, method, target, headers, body):
        url = urlsplit(target)
        status, answer = 401, {"error": {"message": "Invalid Credentials"}}
        if url.path == "/oauth2/token":
            status, answer = self._token(dict(parse_qsl(body.decode())))
        elif "Via" in headers and not self._charge(method, url.path):
            status, answer = 403, {"error": OVER_QUOTA}
        elif headers.get("Authorization", "").removeprefix("Bearer ") in self.tokens:
            path = url.path.partition("/gmail/v1/users/me/")[2].split("/")
            query = {key: values[0] for key, values in parse_qs(url.query).items()}
            if url.path.startswith("/upload/"):
                body = _uploaded(path, query["uploadType"], headers["Content-Type"], body)
            elif len(body or b"") > MAX_JSON:
                return 413, JSON, b"{}"
            try:
                route = {"GET": self._get, "POST": self._post, "DELETE": self._delete}[method]
                status, answer = 200, route(path, json.loads(body) if body else query)
            except KeyError:
                status, answer = 404, {"error": {"message": "Requested entity was not found."}}
        return status, JSON, json.dumps({k: v for k, v in answer.items() if v != []}).encode()

    def _charge(self, method, path):
        request = f"{method} {path.removeprefix('/gmail/v1/users/me/')}"
        units = next(units for kind, units in UNITS.items() if re.fullmatch(kind, request))
        with self._meter:
            now = time.time()
            if units + sum(each for at, each in self.spent if 0 <= now - at < 60) > QUOTA:
                self.over_quota += 1
                return False
            self.spent.append((now, units))
            return True

    def _token(self, form):
        digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
        answer = {"access_token": f"access-{next(self.numbers)}", "expires_in": 3599}
        if urlsafe_b64encode(digest).decode().rstrip("=") == self.consent.get("code_challenge"):
            answer |= {"refresh_token": f"refresh-{next(self.numbers)}"}
            answer |= {"scope": self.consent["scope"]}
            self.refresh_tokens.add(answer["refresh_token"])
        elif form.get("refresh_token") not in self.refresh_tokens:
            return 400, {"error": "invalid_grant"}
        self.tokens.add(answer["access_token"])
        return 200, answer

    def _delete(self, path, _):
        del self.messages[path[1].removeprefix("r")]
        return {}

    def _post(self, path, body):
        match path:
            case ["drafts"]:
                message = self._write(body["message"], "DRAFT")
                return {"id": f"r{message['id']}", "message": message}
            case ["drafts", "send"]:
                draft = self.messages[body["id"].removeprefix("r")]
                sent = self._write(body["message"], "SENT")
                del self.messages[draft["id"]]
                return sent
            case ["messages", "send"]:
                return self._write(body, "SENT")
            case ["labels"]:
                self.labels.append({"id": f"Label_{body['name']}", "type": "user"} | body)
                return self.labels[-1]
            case ["messages", id, "modify"]:
                message, removed = self.messages[id], body.get("removeLabelIds", [])
                if removed := [label for label in message["labelIds"] if label in removed]:
                    message["labelIds"] = [e for e in message["labelIds"] if e not in removed]
                    self._note("labelsRemoved", message, labelIds=removed)
                if added := body.get("addLabelIds"):
                    message["labelIds"] = message["labelIds"] + added
                    self._note("labelsAdded", message, labelIds=added)
                return message
        return self._add(body)

    def _write(self, body, label):
        if "threadId" in body:
            self._thread(body["threadId"])
        real = b"Message-ID: <%d@mail.gmail.com>" % next(self.numbers)
        raw = re.sub(rb"(?m)^Message-ID: \S+", real, urlsafe_b64decode(body["raw"]))
        return self._add(body | {"raw": urlsafe_b64encode(raw).decode(), "labelIds": [label]})

    def _add(self, body):
        id, now = f"m{next(self.numbers)}", int(time.time() * 1000)
        self.messages[id] = {"id": id, "threadId": f"t{id}", "internalDate": str(now)} | body
        return self._note("messagesAdded", self.messages[id])

    def _note(self, kind, message, **more):
        brief = {key: message[key] for key in ("id", "threadId", "labelIds")}
        self.history.append({"id": next(self.numbers), kind: [{"message": brief, **more}]})
        return brief

    def _get(self, path, query):
        newest = sorted(self.messages.values(), key=lambda m: int(m["internalDate"]))[::-1]
        now = {"historyId": str(self.history[-1]["id"] if self.history else 1)}
        match path:
            case ["profile"]:
                return now | {"emailAddress": ADDRESS}
            case ["labels"]:
                return {"labels": self.labels}
            case ["settings", "sendAs"]:
                own = {"sendAsEmail": ADDRESS, "isPrimary": True, "isDefault": True}
                return {"sendAs": [*({"sendAsEmail": each} for each in self.aliases), own]}
            case ["history"] if (start := int(query["startHistoryId"])) >= self.oldest_history:
                later = [record for record in self.history if record["id"] > start]
                return self._page("history", later, query) | now
            case ["drafts"]:
                found = [m for m in newest if "DRAFT" in m["labelIds"]]
                drafts = [{"id": f"r{m['id']}", "message": _ids(m)} for m in found]
                return self._page("drafts", drafts, query)
            case ["messages"]:
                found = [_ids(m) for m in newest if self._matches(m, query)]
                return self._page("messages", found, query)
            case ["messages", id]:
                return self.messages[id] | {"raw": self.messages[id]["raw"].rstrip("=")}
            case ["threads", id]:
                return {"messages": self._thread(id)}
        raise KeyError(path)

    def _thread(self, id):
        if found := [m for m in self.messages.values() if m["threadId"] == id]:
            return found
        raise KeyError(id)

    def _matches(self, message, query):
        labels = {label.lower().removeprefix("label_") for label in message["labelIds"]}
        tests = {
            "in": lambda name: name.lower() in labels,
            "label": lambda name: name.lower() in labels,
            "to": lambda address: address in _to(message),
            "before": lambda seconds: int(message["internalDate"]) < int(seconds) * 1000,
            "after": lambda seconds: int(message["internalDate"]) > int(seconds) * 1000,
        }
        if "q" not in query:
            return "labelIds" not in query or query["labelIds"] in message["labelIds"]
        terms = (term.split(":") for term in query["q"].split())
        return message["id"] not in self.unsearchable and all(tests[k](v) for k, v in terms)

    def _page(self, key, items, query):
        start = int(query.get("pageToken", 0))
        end = start + min(self.page, int(query.get("maxResults", 100)))
        return {key: items[start:end]} | ({"nextPageToken": str(end)} if end < len(items) else {})


def _uploaded(path, form, kind, body):
    """The JSON request that an upload stands for."""
    fields = {}
    if form == "multipart":
        boundary = re.fullmatch(r"multipart/related; boundary=(\w+)", kind)[1]
        _, first, second, end = (b"\r\n" + body).split(f"\r\n--{boundary}".encode())
        fields = json.loads(first.removeprefix(b"\r\nContent-Type: application/json\r\n\r\n"))
        head, _, body = second.partition(b"\r\n\r\n")
        kind = head.decode().removeprefix("\r\nContent-Type: ")
        assert end == b"--"
    assert kind == "message/rfc822"
    message = fields.setdefault("message", {}) if path[0] == "drafts" else fields
    message["raw"] = urlsafe_b64encode(body).decode()
    return json.dumps(fields)


def _to(message):
    return email.message_from_bytes(urlsafe_b64decode(message["raw"]))["To"]


def _ids(message):
    return {"id": message["id"], "threadId": message["threadId"]}

"""The audit log."""

from engine.store import audit_reading
from engine.views.reader import view

page = view(audit_reading.page)
verify = view(audit_reading.verify)

"""Switching a reply between everyone on the customer's mail and its sender, by an edit of Cc."""

from engine.domain.mail import Mail
from engine.domain.review import Edit, Revision
from engine.domain.run import Run
from engine.errors import Conflict
from engine.mail.addresses import comparable
from engine.runs import rendering
from engine.runs.gate import Gate


def edit_for(gate: Gate, run: Run, shown: Revision, *, everyone: bool) -> Edit:
    """The review's whole edit. Whoever the workflow or the reviewer has copied stays."""
    others, mail = run.plan.addressing.others, shown.mail
    if not (others and mail):
        raise Conflict("Nobody else was on the customer's mail, so the reply goes to its sender.")

    def own_cc(mail: Mail) -> list[str]:
        theirs = comparable(others)
        return [each for each in mail.cc.split(", ") if each and each.lower() not in theirs]

    unchosen = shown.edit.without("cc")
    usual = [call.mail for call in rendering.propose(gate, run, unchosen).calls if call.mail]
    copies_all = any(map(run.plan.addressing.is_to_all, usual))
    if copies_all == everyone and own_cc(usual[0]) == own_cc(mail):
        return unchosen
    to = comparable(mail.to.split(", "))
    added = [each for each in others if everyone and each.lower() not in to]
    return unchosen | Edit({"cc": ", ".join([*own_cc(mail), *added])})

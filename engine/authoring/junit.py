"""Eval results as JUnit XML, which CI systems read."""

import re
from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from engine.authoring.evals import FAILED, NOT_JUDGED, PASSED, Trial
from engine.text import visible


def report(trials: Sequence[Trial]) -> bytes:
    """A case that was not judged is `skipped`."""

    def safe(text: str) -> str:
        return re.sub("[\ufffe\uffff]", "\ufffd", visible(text))

    def counts(own: Sequence[Trial]) -> dict[str, str]:
        states = Counter(trial.state for trial in own)
        found = {"tests": len(own), "failures": states[FAILED], "skipped": states[NOT_JUDGED]}
        return {name: str(count) for name, count in found.items()}

    root, by_suite = ElementTree.Element("testsuites", counts(trials)), dict[str, list[Trial]]()
    for trial in trials:
        by_suite.setdefault(trial.suite.slug, []).append(trial)
    for slug, own in by_suite.items():
        suite = ElementTree.SubElement(root, "testsuite", counts(own), name=slug)
        for trial in own:
            about = {"classname": slug, "name": safe(trial.name), "file": safe(trial.suite.file)}
            case = ElementTree.SubElement(suite, "testcase", about, time=f"{trial.seconds:.3f}")
            if trial.state != PASSED:
                tag = "failure" if trial.state == FAILED else "skipped"
                said = ElementTree.SubElement(case, tag, message=safe(trial.remarks[0]))
                said.text = safe("\n".join(trial.remarks))
            ElementTree.SubElement(case, "system-out").text = safe(trial.output or trial.no_reply)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))

"""Trust rules that can release nothing. They fail safely, so each is only a warning."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from engine.authoring.checks.subject import Subject
from engine.domain.file_names import POLICY_FILES, TRUST
from engine.domain.problem import Problem
from engine.policy.verdicts import judge
from engine.workspace import policy
from engine.workspace.checks import ACTIONS
from engine.workspace.documents import ParsedFile, quote, suggest
from engine.workspace.models import Agent
from engine.workspace.policy import PolicyFile, TrustFile, TrustRule, names
from engine.workspace.templates import references

ONLY_API = "this rule can apply only to a call that is proposed through the API"


def check(subject: Subject) -> Iterator[Problem]:
    data = subject.workspace.files.get(TRUST, b"")
    for at, rule in enumerate(policy.load(TrustFile, TRUST, data).rules.rules):
        if "*" not in rule.action and (why := _fault(subject, rule)):
            yield ParsedFile(TRUST, data).warning(("rules", at, "action"), why)


def _fault(subject: Subject, rule: TrustRule) -> str:
    workspace, action = subject.workspace, rule.action
    server, _, tool = action.partition(".")
    if action not in ACTIONS and not (tool and server in workspace.tools):
        cure = suggest(action, ACTIONS, "Others come from tools/.")
        return f"this rule can never apply, as there is no action {quote(action)}. {cure}"
    if not rule.enabled:  # It still gathers scores for `vocion stats`.
        return ""
    if reason := _decided_by_policy(subject, action):
        cure = "Trust releases only what `risk` mode holds. Change the policy, or remove the rule."
        return f"this rule can never apply ({reason}). {cure}"
    agents = [each for each in workspace.agents.values() if each.active]
    callers = [each for each in agents if _calls_unreviewed(subject, each, action)]
    if not callers:
        why = (
            f"no agent has `{action}` as a tool, or in a workflow with no `approve` step before it"
        )
        return f"{ONLY_API}: {why}. Trust never skips that step. Remove the step, or the rule."
    if all(map(subject.is_builtin, callers)):
        return f"{ONLY_API}, as `builtin` gives no confidence. Run `vocion connect model`."
    return ""


def _decided_by_policy(subject: Subject, action: str) -> str:
    """Why the policy settles every call of an action by itself, or nothing."""
    files = subject.workspace.files
    name = next((each for each in POLICY_FILES if files.get(each)), POLICY_FILES[0])
    file = policy.load(PolicyFile, name, files.get(name, b"")).rules

    def unconditional(rules: list[policy.PolicyRule]) -> dict[str, object]:
        return {"policies": [each for each in rules if not each.conditions]}

    connectors = [each.model_copy(update=unconditional(each.policies)) for each in file.connectors]
    bare = file.model_copy(update=unconditional(file.policies) | {"connectors": connectors})
    if judge(bare, action, {}, "write").by_risk:
        return ""
    return judge(file, action, {}, "write").reason


def _calls_unreviewed(subject: Subject, agent: Agent, action: str) -> bool:
    if any(fnmatchcase(name, tool.lower()) for tool in agent.tools for name in names(action)):
        return True
    for workflow in subject.workflows_of(agent):
        is_shown = False  # An approval covers the calls after it, up to one that needs a result.
        results: set[str] = set()
        for step in workflow.steps:
            if step.type in ("approve", "ask"):
                is_shown, results = step.type == "approve", set()
                continue
            if step.type == "action":
                needs = {path[1] for path in references(step.input) if path[1:]}
                is_shown = is_shown and not needs & results
                if not is_shown and names(step.action) == names(action):
                    return True
            results.add(step.name)
    return False

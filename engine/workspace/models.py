"""The shapes of workspace files. Keys are camelCase on disk.

A `SkipJsonSchema` field is set by the loader, and no file can set it.
"""

from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool
from pydantic.alias_generators import to_camel
from pydantic.json_schema import SkipJsonSchema, WithJsonSchema

from engine.domain.message import Priority
from engine.text import Json

SLUG = r"^[a-z][a-z0-9_-]*$"
MAX_REPEATS = 50  # Of one eval case.
Slug = Annotated[str, Field(pattern=SLUG)]
# The Vocion format writes it as text.
Temperature = Annotated[float, Field(ge=0, le=2), WithJsonSchema({"type": ["number", "string"]})]
Gives = Literal["summary", "reply", "revision", "labels", "notes"]
# YAML reads a bare true or false as no text.
Word = Annotated[str, BeforeValidator(lambda v: str(v).lower() if isinstance(v, bool) else v)]
OneOrMore = BeforeValidator(
    lambda value: [] if value is None else value if isinstance(value, list) else [value],
    json_schema_input_type=list[str] | str,
)
Words = Annotated[list[Word], OneOrMore]
# In these, `one, two` is a list that lacks its brackets.
Names = Annotated[
    Words,
    BeforeValidator(
        lambda v: [w.strip() for w in v.split(",") if w.strip()] if isinstance(v, str) else v
    ),
]


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        frozen=True,
        defer_build=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
    )

    exact: ClassVar[bool] = False  # Whether an unknown key is an error.
    ignored: ClassVar[set[str]] = set()  # Keys of the Vocion format that mean nothing here.
    notes: ClassVar[dict[str, tuple[str, str]]] = {}  # Key → the severity and message it gets.


class Entity(Model):
    slug: Slug
    name: str
    description: str = ""
    file: SkipJsonSchema[str] = ""  # The path within the workspace.


class Defaults(Model):
    model: str = "builtin"
    temperature: Temperature | None = None
    daily_budget: float = Field(5, ge=0)  # US dollars a day on paid models.


class MailSettings(Model):
    address: str = ""  # The From of local drafts. A connected mailbox uses its own.
    aliases: list[str] = []  # Our other addresses. A reply is from the one that was written to.
    signature: str = ""
    quote: bool = False  # Whether a reply quotes the customer's message below it.


class Selection(Model):
    """Parts of the base pack."""

    agents: list[str] = []
    skills: list[str] = []
    playbooks: list[str] = []
    workflows: list[str] = []
    object_types: list[str] = []


class Manifest(Model):
    ignored = {"accountableUser", "surfaces", "goal", "mailbox", "plugins"}

    version: Literal[1, 2]
    org_id: str
    name: str
    description: str = ""
    lead: str | None = None
    defaults: Defaults = Field(default_factory=Defaults)
    mail: MailSettings = Field(default_factory=MailSettings)
    extends: str | None = None
    use: Literal["all"] | Selection | None = None
    disable: Literal["all"] | Selection | None = None


class RoutingRule(Model):
    """Where an agent's ticket goes, if all of `when` holds."""

    exact = True

    name: str = ""
    when: dict[str, Words]  # `sender`, `address` or a label's name → any of these.
    agent: str | None = None
    workflow: str | None = None
    priority: Priority | None = None


class Agent(Entity):
    ignored = {
        *("icon", "accent", "eyebrow", "suggestions", "harness", "subagents", "approvalPolicy"),
        *("learningSteps", "documentSetIds", "fewShotExamples", "searchConfig"),
    }
    notes = {
        f"{noun}Slugs": ("error", f"`{noun}Slugs` is not a key. Rename it to `{noun}s`.")
        for noun in ("skill", "objectType", "workflow")
    }

    extends: Literal["core"] | None = None
    system_prompt: str = ""  # The loader reads `systemPromptFile` or system-prompt.md into it.
    system_prompt_file: str | None = None
    active: bool = True
    parent: str | None = None
    team: str | None = None
    role: Literal["lead", "specialist"] | None = None
    agent_type: Literal["mission", "workflow", "operational"] | None = None
    model: str | None = None
    temperature: Temperature | None = None
    skills: list[str] = []
    playbooks: list[str] = []
    workflows: list[str] = []
    tools: list[str] = []  # Action ids; `billing.*` takes all of one tool server's.
    connector_sources: list[str] | None = None  # None is every document source.
    object_types: list[str] = []
    routes: list[RoutingRule] = []


class Skill(Entity):
    """A SKILL.md, under skills/ or playbooks/."""

    ignored = {"version", "license", "tags", "metadata", "compatibility", "allowed-tools"}
    notes = {
        "requiresApproval": (
            "warning",
            "`requiresApproval` does nothing. Remove it: a workflow's `approve` step and"
            " policy.yaml decide what waits for a person.",
        )
    }

    body: SkipJsonSchema[str] = ""  # The text below the frontmatter.
    resources: list[str] | None = None  # None is every text file in its folder.
    resource_texts: SkipJsonSchema[dict[str, str]] = {}  # Path from its folder → text.
    model: str | None = None
    playbooks: list[str] = []
    tools: list[str] | None = None  # Narrows the agent's.
    reads: Names | None = None  # pipeline.py says what these two mean, and what their absence does.
    gives: Gives | None = None
    # A label's name → its values, alone or each with the words by which `builtin` knows it.
    labels: dict[str, list[Word] | dict[Word, Names]] = {}


class _Step(Model):
    exact = True
    ignored = {"label"}

    name: Slug


class ApproveStep(_Step):
    type: Literal["approve"]
    prompt: str
    reviews: str | None = None


class AskStep(_Step):
    type: Literal["ask"]
    prompt: str
    default: str = ""
    output_as: str | None = None


class ActionStep(_Step):
    type: Literal["action"]
    action: str
    input: Json = {}


class SyncStep(_Step):
    type: Literal["sync"]
    sources: list[str] = Field(min_length=1)


Step = Annotated[ApproveStep | AskStep | ActionStep | SyncStep, Field(discriminator="type")]


class Trigger(Model):
    type: Literal["manual", "event", "schedule"]
    event: str | None = None
    filter: Json = {}
    cron: str | None = None
    timezone: str = "UTC"
    input: Json = {}


class Workflow(Entity):
    ignored = {"version"}

    extends: Literal["core"] | None = None
    status: Literal["active", "disabled", "draft"] = "active"
    agent: str | None = None
    trigger: Trigger
    steps: list[Step] = Field(min_length=1)
    input_schema: Json | None = None
    allow_send: StrictBool = False  # Whether a reviewer may send its mail, and not only draft it.


SourceKind = Literal[
    "local-files", "file-import", "gmail", "imap", "drive", "ga4", "google-ads", "google-calendar",
    "granola", "hubspot", "jira", "s3", "slack", "strapi", "web", "zoom",
]  # fmt: skip
MAILBOX_KINDS = ("gmail", "imap")  # The sources that read the connected mailbox.


class Source(Entity):
    ignored = {"access"}

    kind: SourceKind
    config: Json = {}
    inbox: str | None = None  # The agent that gets its tickets. Without one it yields documents.
    schedule: str | None = None
    reconcile_schedule: str | Literal[False] | None = None
    enabled: bool = True

    @property
    def is_mail_inbox(self) -> bool:
        """Whether its tickets come from the connected mailbox."""
        return bool(self.inbox) and self.kind in MAILBOX_KINDS


class ToolServer(Entity):
    """An MCP server, in tools/*.yaml. Its tools are the actions `<slug>.<tool>`."""

    command: list[str] = Field(min_length=1)
    env: list[str] = []  # Names of the environment variables that it may see.


class Team(Entity):
    """Its file's name is its slug."""

    ignored = {"accountableUser"}

    lead: str | None = None


class LearningRule(Model):
    id: str
    text: str
    topic: str = ""  # What the tickets that it is for are about. With none it is for all.


class Learning(Model):
    name: Slug
    title: str
    description: str
    preamble: str = ""
    agents: list[str] = []
    rules: list[LearningRule] = []
    file: SkipJsonSchema[str] = ""


class ObjectType(Model):
    ignored = {
        *("icon", "sourceRelevance", "fewShotExamples"),
        *("classificationPrompt", "classificationPromptFile"),
    }

    extends: Literal["core"] | None = None
    slug: Slug
    label: str
    description: str = ""
    json_schema: Json = Field({}, alias="schema")
    records: SkipJsonSchema[list[Json]] = []  # From records/, each with an `id`.
    file: SkipJsonSchema[str] = ""


class Mission(Entity):
    ignored = {"version", "autonomyPolicy"}

    goal: str
    agent: str
    status: str = "active"
    success_criteria: list[str] = []
    desired_artifacts: list[str] = []
    schedule: str | None = None
    timezone: str = "UTC"
    max_steps: int = Field(12, ge=1, le=100)


class AutomationTrigger(Model):
    schedule: str | None = None
    timezone: str = "UTC"
    event: str | None = None
    filter: Json = {}


class AutomationTask(Model):
    notes = {"job": ("error", "there are no jobs here. Use `workflow` or `checkMission`.")}

    workflow: str | None = None
    check_mission: str | None = None
    input: Json = {}
    prompt: str = ""


class Automation(Entity):
    name: str = ""
    status: Literal["active", "disabled"] = "active"
    agent: str | None = None
    when: AutomationTrigger
    do: AutomationTask


class ExpectedCall(Model):
    skill: str
    args: Json = {}


class EvalCase(Model):
    input: str
    name: str = ""
    calls: list[ExpectedCall] = []
    mentions: list[str] = []
    does_not_mention: list[str] = []
    facts: list[str] = []
    means: list[str] = []
    does_not_mean: list[str] = []
    matches: list[str] = []
    does_not_match: list[str] = []
    min_words: int | None = Field(None, ge=0)
    max_words: int | None = Field(None, ge=0)
    max_characters: int | None = Field(None, ge=0)
    flags: list[str] = []
    no_flags: bool | list[str] = False
    repeat: int = Field(1, ge=1, le=MAX_REPEATS)
    no_reply: bool | None = None
    expected_output: str = ""
    rubric: str = ""
    tags: list[str] = []


class EvalSuite(Entity):
    """In evals/, or beside an agent or a skill, where the loader fills in what it tests."""

    ignored = {"version"}

    agent_slug: str | None = None
    skill_slug: str | None = None
    items: list[EvalCase] = Field(min_length=1)

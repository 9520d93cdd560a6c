"""The names of the files that stand at the top of a workspace."""

MANIFESTS = ("workspace.yaml", "workspace.yml")  # A workspace has one of the two.
POLICY, KORTIX, TRUST = "policy.yaml", "kortix.yaml", "trust.yaml"
POLICY_FILES = (POLICY, KORTIX)  # A workspace may have either.

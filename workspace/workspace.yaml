version: 1
orgId: support
name: "Acme Support"
lead: support # The agent that gets imported tickets.

defaults:
  # `builtin` is rule-based and needs no key. For a language model, run `vocion connect model`.
  model: builtin
  dailyBudget: 5 # US dollars a day on paid models. Past it, tickets wait.

mail:
  signature: "Acme Support" # Added below every draft.
  quote: true # The customer's message is quoted below the reply.

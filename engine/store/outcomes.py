"""A review's outcome as SQL, for the queries that count or choose by it."""

# Its values are those of `domain.outcome.Outcome`.
OUTCOME = (
    "CASE WHEN reviews.state = 'rejected' THEN 'rejected'"
    " WHEN reviews.state != 'approved' THEN 'undecided'"
    " WHEN edited THEN 'edited' ELSE 'unedited' END"
)
# An answered `ask` step and a person's own mail judge no draft, so they are left out.
IS_DECIDED = (
    "reviews.state IN ('approved', 'rejected') AND step_type != 'ask' AND reviews.run_id NOT IN"
    " (SELECT id FROM runs WHERE kind IN ('mail', 'forward', 'nudge'))"
)

"""A review's outcome as SQL, for the queries that count or choose by it."""

# Its values are those of `domain.outcome.Outcome`.
OUTCOME = (
    "CASE WHEN reviews.state = 'rejected' THEN 'rejected'"
    " WHEN reviews.state != 'approved' THEN 'undecided'"
    " WHEN edited THEN 'edited' ELSE 'unedited' END"
)
# An answered `ask` step judges no draft, so it is left out.
IS_DECIDED = "reviews.state IN ('approved', 'rejected') AND step_type != 'ask'"

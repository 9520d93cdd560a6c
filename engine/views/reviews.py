"""Reviews and runs. One review in full is `Reviews.item`, because its calls are judged anew."""

from engine.store import pages, reviews, runs
from engine.views.reader import view

get = view(reviews.get)
waiting_page = view(pages.waiting_page)
trusted_page = view(pages.trusted_page)
run = view(runs.get)
stuck_runs = view(runs.stuck)

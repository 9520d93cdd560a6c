"""How much a message reports trouble, as opposed to asking about something.

"My gift card is refused" and "Do you sell gift cards?" share a topic, and so are close in meaning.
They differ in the same direction as these sentences, which have no topic.
"""

import numpy as np

from engine.models.search.encoders import Encoder, Vectors, unit

REPORTS = (
    "It isn't working.",
    "Something went wrong, and I got an error.",
    "I did that, but it failed.",
    "This is not what I asked for.",
    "It still hasn't happened.",
    "You made a mistake.",
    "It was refused, and I don't know why.",
    "That should not have happened.",
    "I have a problem with it.",
    "Why did this happen to me?",
)
ENQUIRIES = (
    "How does it work?",
    "Is it possible to do that?",
    "Do you offer it?",
    "What are the options?",
    "I would like to do that.",
    "Can I get one?",
    "Where do I find it?",
    "How much is it, and how long does it take?",
    "I am interested in this.",
    "Please tell me about it.",
)


def direction(encoder: Encoder) -> Vectors:
    """A message's vector times this is higher the more it reports trouble."""
    reports, enquiries = (encoder.encode(each).mean(axis=0) for each in (REPORTS, ENQUIRIES))
    return np.asarray(unit((reports - enquiries)[None])[0])

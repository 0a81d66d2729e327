"""What a step chooses from. There is little, so that repeats, look-alikes and pruning happen often."""

from hypothesis import strategies as st

from memory.common.vocabulary import Importance

# A conflict, a duplicate, and a fact that resembles none. No text is part of another.
CONTENTS = [
    "Login is at /login",
    "Login is at /signin",
    "Deploys go out from the main branch every weekday morning.",
    "Deploys go out from the main branch on every weekday morning!",
    "The cache is Redis",
]
# Two of these fit among a project's notes, and a third trims one.
LONG_CONTENTS = [f"Diagram {letter} {'─' * 3_900}" for letter in "ABC"]
EVERY_WORD = " ".join(CONTENTS) + " handbook diagram"
FLAG_REASON = "It failed for me."

contents = st.sampled_from(CONTENTS)
note_contents = st.sampled_from(CONTENTS + LONG_CONTENTS)
# None stands for a title that no other step uses, by which a text can be traced.
titles = st.sampled_from(["Handbook", None])
# Mostly none, or few texts would meet. Two of the others are the same in another order.
PATHS = [[], ["web/", "*.vue"], ["*.vue", "web/"], ["api/"]]
paths = st.sampled_from([[]] * 4 + PATHS)
importances = st.sampled_from([Importance.MEDIUM, Importance.LOW, Importance.HIGH])
# Hours until it expires. Time passes two hours at a step, or for longer than the trash and a review last.
lifetimes = st.sampled_from([None, None, None, 1, 3])
waits = st.sampled_from([2, 2, 2, 100 * 24])
AGENTS_FILE = "notes/scratch.md"
file_paths = st.sampled_from(["rules.md", AGENTS_FILE, "imported/guide.md"])
# Mostly the admin, or most steps would be refused.
people = st.sampled_from(["admin"] * 5 + ["reviewer", "reviewer", "member"])
writers = st.sampled_from(["admin"] * 8 + ["reviewer", "member", "organization key", "project key"])
reporters = st.sampled_from(["agent", "member's agent", "agent", "organization key", "admin", "member"])
# A position in a list that only the step knows, such as the active memories. The front is likelier.
picks = st.sampled_from([0, 1, 2, 0, 1, 2, 0, 3, 4, 5, 6, 7])
selections = st.lists(picks, min_size=1, max_size=3)


def pick(options, position):
    return options[position % len(options)]

"""Tells from its wording whether a prompt corrects the agent or states a lasting preference.

A single word is not enough, since bug reports also say "never" and "wrong". So the patterns look for
an order to the agent ("never push"), or for a statement about the team ("we never push").
"""

import re

from memory.common.inputs import both_ends
from memory.common.limits import QUERY_CHARS

# Code, quotations and pasted blocks are not the person's own words.
_QUOTED = re.compile(r'```.*?(```|\Z)|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|^>[^\n]*', re.DOTALL | re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
# A question, or an order that holds only for the moment.
_NOT_LASTING = re.compile(r"\?$|\b(yet|for now|right now|this time|this once|today)\b")
# Where an order can begin.
_START = r"(^|[,:;] |\b(please|but|so) )"
# After "never" or "we always", these words describe a symptom.
_NO_SYMPTOM = (
    r"(?!(get|got|see|saw|seen|receive|hit|had|mind|know|understand|worry|think|\w+ing|\w+[^e]ed)\b)"
)
_SIGNS = (
    # Orders.
    rf"{_START}(always|never|avoid|don'?t|do not) {_NO_SYMPTOM}",
    rf"{_START}(stop \w+ing|(remember|keep in mind)( that| to|(?=[,:]))|next time|prefer)\b",
    r"\b(from now on|going forward|for future reference|in (the )?future,|as a (general )?rule)",
    r"\buse \S+,? (instead of|rather than|not) |^(it's|it is) \S+, not ",
    # The team's habits and the person's wishes.
    rf"{_START}we (always|never|only|(don'?t|do not|no longer) (use|do|allow)) {_NO_SYMPTOM}",
    r"\bwe use (?!th|it\b)|\b(our|team|house) (convention|policy|rule|style)\b",
    r"\bthe (rule|convention) (here )?is",
    r"^in this (repo|repository|project|codebase|team)\b|\bi( prefer|'d rather| would rather| don'?t want)\b",
    # Corrections.
    r"\b(i (already )?told you|as i said|not how we|you keep \w+ing|you('re| are) not supposed)\b",
    r"\b(you (should|must)( not|n'?t| never| always)|(make sure|be sure) (you|to) (always|never))\b",
    r"^(\w+, )?(no|nope|wrong \w+)[,.!] .*\b(use|go(es)? in|belongs?|lives? in|instead|should)\b",
    # German, Spanish, Portuguese, French, Russian, Chinese and Japanese.
    r"^(nein|no|não|non|нет), .*\b(immer|nie|niemals|siempre|sempre|nunca|toujours|jamais|всегда|никогда)\b",
    r"\b(ab (jetzt|sofort)|in zukunft|a partir de a[hg]ora|de ahora en adelante)\b",
    r"\b(désormais|dorénavant|впредь)\b",
    r"记住|以后(都|请|所有|不要)|从现在开始|一律|今後は|これからは",
)


def teaches(prompt: str) -> bool:
    text = _QUOTED.sub("…", both_ends(prompt, QUERY_CHARS)).lower().replace("’", "'")
    sentences = [" ".join(sentence.split()) for sentence in _SENTENCE_END.split(text)]
    lasting = [sentence for sentence in sentences if not _NOT_LASTING.search(sentence)]
    # A correction may span sentences, as in "No. Handlers go in api/".
    return any(re.search(sign, words) for sign in _SIGNS for words in (*lasting, " ".join(lasting)))

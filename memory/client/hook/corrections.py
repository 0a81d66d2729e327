"""Tells from its wording whether a prompt corrects the agent or states a lasting preference.

Bug reports also say "never" and "wrong", but about one thing: "the spinner never stops". A standing rule is
about the agent ("never push"), the team ("we squash commits") or a kind of thing ("tests must be fast").
"""

import re

from memory.common.inputs import both_ends
from memory.common.limits import QUERY_CHARS

# Code, quotations and pasted blocks are not the person's own words.
_QUOTED = re.compile(r'```.*?(```|\Z)|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|^>[^\n]*', re.DOTALL | re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
# A question, or an order that holds only for the moment.
_NOT_LASTING = re.compile(r"\?$|\b(yet|for now|right now|today|this (time|once)|for this \w+)\b")
# Where a clause can begin.
_START = r"(^|[,:;.!-] |\b(please|but|so|btw|nah|no) )"
# After "never" or "we", these words describe a symptom, a task or the past, and not a habit.
_HABIT = (
    r"(?!(always |never |only |just |still |do not |don'?t )?(get|got|see|saw|seen|receive|hit|ha(d|ve)|mind"
    r"|know|understand|worry|bother|forget|think|need|want|are|were|can|\w+ould|will|did|lost|found|seem"
    r"|\w+ing|\w+[^e]ed|\w+ (this|it))\b)\w"
)
# A kind of thing: "every endpoint", "new code", or a plural with no article.
_KIND = r"((all|every|each|any|new)\w* ([\w-]+ ){0,3}|(?!(the|this|these|it|that|my)\b)([\w-]+ ){0,2}\w+s )"
_SIGNS = (
    # Orders with no time limit.
    rf"{_START}(always|never|avoid|don'?t|do not) {_HABIT}",
    rf"{_START}(stop \w+ing|(remember|keep in mind)( that| to|(?=[,:]))|next time|prefer)\b",
    r"\b(from (now|here) on|going forward|for future reference|in (the )?future,|as a (general )?rule)",
    rf"{_START}(whenever|every time|each time|when) you (?!click|open|press|are)\w[^,.]*, ",
    r"\b(make sure|be sure) (you|to) (always|never)\b",
    r"\b(rule of thumb|keep (it|that|this) in mind|everywhere else|no exceptions)\b",
    rf"{_START}(avoid …|only (use|run)|keep (your|\w+s)|(fyi|heads up|note that),? (we|our|all))(?!\w)",
    r"\byou (have|need) to (go through|use|[^.]*\b(any|every|each|always))\b",
    # The team's habits and the person's wishes.
    rf"{_START}(we|our team|this (repo|project|codebase)(?= (uses|is on))) (?!page){_HABIT}",
    r"\b(our|team|house|the) (convention|policy|rule|style)( here| is|[,.:]|$)|^in this (repo|project|code)",
    r"\bi( prefer|'d rather| would rather| like(?! th| it)| don'?t (want|like)(?! to))\b",
    r"\b(team|we) (agreed|decided|moved to|switched to)\b|\bwe('re| are) (on \w+ [\w.]+,? so|\w+ only)\b",
    rf"{_START}our \w+ (uses?|follows?) |\w (here|in this (repo|project|codebase))(, so\b|, not\b)",
    # Rules about a kind of thing.
    rf"{_START}{_KIND}(must|should|ha(s|ve) to|needs? (an?|one|to)|belongs?|(go|goes|lives?) (in|through))\b",
    r"\b(is|are) (always \w+[.,]|deprecated|not allowed)|\b(belongs?|goes|lives?) in\b|\bthat's the old\b",
    # One choice over another.
    r"\buse (\S+ ){1,2}(instead of|rather than|not) |\b(it's|is|are) (\S+ ){0,2}\S+, not \S+([.,]|$)",
    r"^(\w+, )?(no|nope|wrong \w+)[,.!] .*\b(use|go in|instead)\b|\b(only|\w+s|text), please\b|\bonly please",
    r"^(\w+, )?(no|nope|not \w+|wrong \w+)[,.!] .*\b(here|we \w+)\b|^no [\w -]+[.,;] use\b",
    rf"{_START}{_KIND}((comes? from|are) [^,.]+, not|(can'?t|cannot) \w+ without)\b",
    # Complaints about the agent.
    r"\b(i (already )?told you|as i said|not how we|you (forgot|keep \w+ing|\w+ed [^.]{0,60}again))\b",
    r"\byou(('re| are) not supposed| (should|must)( not|n'?t| never| always))\b",
    # German, Spanish, Portuguese, French, Russian, Chinese and Japanese.
    r"^(bitte|(nein|no|não|non|нет),) .*"
    r"\b(immer|nie(mals)?|si?empre|nunca|toujours|jamais|всегда|никогда)\b",
    r"\b(ab (jetzt|sofort)|in zukunft|a partir de a[hg]ora|de ahora en adelante)\b",
    r"\b(désormais|dorénavant|впредь)\b",
    r"记住|以后(都|请|所有|不要)|从现在开始|一律|今後は|これからは",
)


def teaches(prompt: str) -> bool:
    """Whether the prompt seems to hold a lesson for later work."""
    text = _QUOTED.sub("…", both_ends(prompt, QUERY_CHARS)).lower().replace("’", "'")
    sentences = [" ".join(sentence.split()) for sentence in _SENTENCE_END.split(text)]
    # Questions are left out below, but these two object to what the agent did.
    if re.search(r"\b(why did you [^?]+\? \w|(can|could) you (please )?(not|stop \w+ing)\b)", text):
        return True
    lasting = [sentence for sentence in sentences if not _NOT_LASTING.search(sentence)]
    # A correction may span sentences, as in "No. Handlers go in api/".
    return any(re.search(sign, words) for sign in _SIGNS for words in (*lasting, " ".join(lasting)))

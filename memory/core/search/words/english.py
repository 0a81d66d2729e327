"""English word lists that complement the stemmer."""

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being between both but by
    can could d did do does doing don during each for from had has have having he her here hers herself him
    himself his how i if in into is it its itself just ll m me might more most my myself of on or other our
    ours re s she should so some such t than that the their theirs them themselves then there these they this
    those to too us ve very was we were what when where which while who whom whose why will with would you
    your yours""".split()  # noqa: SIM905
)

# A query also tries these joined to the word before, so that "log in" finds "login".
PARTICLES = frozenset({"back", "down", "in", "off", "on", "out", "over", "up"})

# Irregular forms, which the stemmer misses. They let "what did we build?" find "we built".
_IRREGULAR = """
    become became, begin began begun, bind bound, break broke broken, bring brought, build built,
    buy bought, catch caught, child children, choose chose chosen, come came, deal dealt, draw drew drawn,
    drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
    fight fought, find found, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
    freeze froze frozen, get got gotten, give gave given, go goes went gone, grow grew grown, hang hung,
    hear heard, hide hid hidden, hold held, index indices, keep kept, know knew known, lead led,
    learn learnt, lose lost, make made, man men, mean meant, meet met, mouse mice,
    override overrode overridden, overwrite overwrote overwritten, pay paid, person people,
    rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden, run ran, say said, see saw seen,
    seek sought, sell sold, send sent, show shown, sing sang sung, sit sat, sleep slept,
    speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, swim swam,
    take took taken, teach taught, tell told, think thought, throw threw thrown, understand understood,
    wake woke woken, wear wore worn, win won, woman women, write wrote written
"""

BASE_FORMS = {form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms[1:]}

"""Word lists for comparing statements: mostly English, with negations and fillers in other languages."""

from memory.core.search.words.terms import searchable, stem

NOT = "not"


def _listed(words: str) -> frozenset[str]:
    return frozenset(searchable(words).split())


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, _listed(words)))


def _synonyms(groups: str) -> dict[str, str]:
    """Map the stem of each word to the stem of the first word in its comma-separated group."""
    return {word: stem(group.split()[0]) for group in groups.split(",") for word in _stems(group)}


NEGATIONS = _listed(
    """not no never none nothing nobody neither nor cannot without avoid dont doesnt isnt cant non nicht kein
    keine keinen nie niemals ohne pas jamais sans nunca não sem sin niet geen inte не нет никогда нельзя без
    不 没 未 无 勿 禁 非 别 않 안 못 없"""
)

AUXILIARIES = _listed(
    """is are was were be been has have had do does did must should can will shall may ist sind wird werden
    est sont es son está se é são 是 为 は が 은 는"""
)

# Verbs that say little: "lives in", "is stored in" and "is in" are one statement.
_LIGHT_VERBS = _stems(
    """use run ran live store keep kept retain go goes went get got need require locate found happen occur
    take last sit reside stay write written built made set send sent prefer like"""
)

FILLERS = (
    _LIGHT_VERBS
    | AUXILIARIES
    | _stems(
        """a an the this that these those it its we our us you your they their them i my there here of in on
        at to for from by with as into onto via through over and or but so because if when while which who
        then also too just please note remember sure always all any every each being currently now still
        longer out up per about der die das den dem ein eine und im le la les un une des du de ne el los las
        o os 的 了 在 都 会 要 を に"""
    )
    | _listed("has does")
)

# The subject of a statement ends at its verb.
VERBS = _LIGHT_VERBS | _stems(
    """own listen expire return allow support include contain read load talk call start end hold serve point
    depend belong handle accept expect open close cost default lead maintain manage rotate reset"""
)

# Only one subject can do these verbs to a thing, so a second subject contradicts the first.
SOLE_ROLES = _stems("own lead maintain manage approve")

# If a text opens with one of these words, its subject is taken from its title.
SUBJECTLESS = _listed(
    "it its is has applies runs uses listens lives needs requires expires returns owned hosted"
)

# A text that opens with one of these is an instruction, which has no subject.
COMMANDS = NEGATIONS | _listed("always do use run prefer keep set please we")

# The same setting may have another value in each of these.
ENVIRONMENTS = _stems("staging production development test local sandbox ci ios android linux macos windows")

# Opposites that the comparison of terms would miss, because one or both words are fillers.
_CONTRASTS = """to from, and or, in out, up down, over under, must may, must can, first last, get set,
    read write, all some, always sometimes, us eu, live test, keep delete, send receive"""
CONTRASTS = [(stem(one), stem(other)) for one, other in map(str.split, _CONTRASTS.split(","))]

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SYNONYMS = """repository repo, configuration config, directory folder dir, database db, application app,
    environment env, production prod, development dev, documentation docs, postgres postgresql,
    kubernetes k8s, second sec, minute min, hour hr, night nightly, day daily, week weekly, month monthly,
    delete remove purge erase, limit cap maximum max, start begin, url address, before prior, 2 twice,
    allow permit, create generate, check verify, fail failure, error exception, large big, fast quick,
    change edit modify"""
_OPPOSITES = {
    "enable": "disabled off",
    "allow": "forbidden prohibited disallowed banned",
    "require": "optional",
}

# Maps a stem to its canonical terms, so that synonyms compare equal and "disabled" equals "not enabled".
MEANINGS: dict[str, tuple[str, ...]] = {
    **{stem(word): (str(number),) for number, word in enumerate(_NUMBERS.split())},
    **{word: (first,) for word, first in _synonyms(_SYNONYMS).items()},
    **{word: (NOT, stem(sense)) for sense, words in _OPPOSITES.items() for word in _stems(words)},
}

CALENDAR = _stems(
    """monday tuesday wednesday thursday friday saturday sunday weekday weekend january february march april
    june july august september october november december second minute hour day night week month year"""
)

# The lists below are used only to group notes that teach the same lesson.

# Words that one wording of a lesson can have and another can lack, without changing what it teaches.
VAGUE = FILLERS | _stems(
    """not instead rather than only new code codebase project team user before after make put add directly
    whenever anything everything belong include unless once want such other what how where own could would
    come give follow more some already ensure work inside under repository call"""
)

# Words that occur in notes on any subject, so that sharing one says little.
COMMON = _stems(
    """file function class module component test change create check type name value data string line list
    field return error fail start first end open read load save pass build install import handle
    request response api service server client application script command default existing explicit
    local main branch commit message table database query model object package python javascript
    typescript java css ci git source output input task version format style public large raw fix
    delete enable directory configuration environment key time"""
)

# Words that are close enough to link two notes, but too loose to call two memories duplicates.
LOOSE_SYNONYMS = _synonyms(
    """package dependency library, parameter argument param arg, secret credential, mock fake stub, email
    mail, expire expiry expiration ttl, job task, function method, show display, change update, money
    monetary price, color colour, license licence, timestamp datetime, check validate, short brief
    concise, answer reply, hand manual, bump increment, generate regenerate, delete strip clear,
    annotate hint, id identifier, ticket issue, start launch, auth authentication, javascript js,
    typescript ts, python py, loop iterate"""
)

# Two notes that name different members of one of these sets are not the same lesson.
_ALTERNATIVES = """before after, npm pnpm yarn bun, pip uv poetry conda, tabs spaces, single double,
    upper lower uppercase lowercase, absolute relative, snake camel kebab pascal, jest vitest mocha"""
ALTERNATIVES = [ENVIRONMENTS, *map(_stems, _ALTERNATIVES.split(","))]

"""Values that stand where a credential would, and are not one. The patterns are compiled on use."""

import re

_MASK = r"x{8}|X{8}|[_-](?:your|YOUR)[_-]"

_TEMPLATE = (
    r"^(?:[<{\[(]|\$[{(]|\$(?:env:)?(?:[A-Z_][A-Z0-9_]*+|[a-z_]++|[a-z]++[A-Z][A-Za-z]++)(?:$|[\s/:)\\])"
    r"|%[\w(]++[%)]|%s$|#\{)|\$\{|\{\{|<[A-Za-z_ -]++[>.]|\.\.\.|…|\*\*\*|•••|(?i:xxxx|^xxx|\[redacted)"
)
_TELLING_WORDS = (
    r"(?i)(?<![a-z])(?:your|example|placeholder|change[_ -]?(?:me|this|in)|replace|redacted|dummy|fake|here)"
    r"(?:api|secret|access)?(?:key|token|password|secret)?(?![a-z])"
)
# Words for a credential, for how one is kept, and the defaults of local services.
_PLAIN_WORDS = (
    r"(?i)(?:(?:pass(?:word|wd)?|pwd?|secret|token|key|api|access|auth|user(?:name)?|my|the|some|db|test|dev|local"
    r"|string|value|required|optional|none|null|true|false|undefined|disabled|postgres|mysql|redis|guest|root"
    r"|admin|argon2(?:id)?|pbkdf2|sha-?\d{1,3}|base64|aes-?\d{3}|hashed|encoded|encrypted)[_ -]?){1,4}"
)
_CODE = r"""
      [A-Za-z_]{2,}+(?:\d{1,3}+[A-Za-z_]*+)?(?:(?:\.|::|->|\?\.)[A-Za-z_]\w{0,40}+){0,9}[(\[<].*  # a call
    | [A-Za-z_]++(?:\??\.[A-Za-z_]++\d{0,3}+[A-Za-z_]*+\d{0,3}+){1,9}!?  # an attribute
    | [A-Z]++\d{0,2}+(?:_[A-Z]++\d{0,2}+){1,9}  # an environment variable's name
    | [A-Za-z_]{1,20}+\d{1,3}+[A-Za-z_-]{0,20}(?i:token|key|secret|password|string|array|hash)  # a variable
    | (?:~|\.{1,2}|/[a-z]++|[A-Z]:)[/\\].* | [\w./-]+\.(?:json|pem|key|txt|ya?ml|env)  # a file
    | [a-z]++(?:/[a-z_-]++\d{0,2}+){2,9} | [a-z]++://.* | arn:.*  # a place in a secret store
    | \d{1,4}+(?:-\d{1,4}+)?[+-]?[a-z]++(?:-[a-z]++){0,3}  # a measure, such as 15-minute
    """


def is_masked(token: str) -> bool:
    """A provider's prefix with filler after it."""
    return bool(re.search(_MASK, token))


def is_placeholder(value: str) -> bool:
    return bool(
        re.search(_TEMPLATE, value) or re.search(_TELLING_WORDS, value) or re.fullmatch(_PLAIN_WORDS, value)
    )


def is_code(value: str) -> bool:
    """Says where the credential comes from or what it is like."""
    return bool(re.fullmatch(_CODE, value, re.VERBOSE | re.ASCII))

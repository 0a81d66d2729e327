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
# Words for a credential, for how and where one is kept, and the defaults of local services.
_PLAIN_WORDS = (
    r"(?i)(?:(?:pass(?:word|wd)?|pwd?|secret|token|key|api|access|auth|user(?:name)?|my|the|some|db|test|dev|local"
    r"|string|value|required|optional|none|null|true|false|undefined|disabled|postgres|mysql|redis|guest|root"
    r"|admin|argon2(?:id)?|pbkdf2|sha-?\d{1,3}|base64|aes-?\d{3}|hashed|encoded|encrypted|utf-?8"
    r"|1password|bitwarden|vaultwarden|lastpass|keepass(?:xc)?|keychain|vault)[_ -]?){1,4}"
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
_KEY_FILE = (
    r"(?:[a-z]{1,12}+[_-]){1,3}(?:rsa|dsa|ecdsa|ed25519)(?:[_.-][a-z]{1,12}+){0,3}"
    r"|[\w./-]+\.(?:p8|p12|pfx|jks|crt|pub|gpg|asc|ppk)"
    r"|alias(?:/[a-z][a-z_-]*+\d{0,2}+){1,4}"  # in AWS KMS
)
_ALGORITHM = (
    r"(?i)(?:(?:aes|rsa|ecdsa|ecdh|eddsa|hmac|hkdf|sha3?|[ehpr]s|a|p|ed|x|curve|secp|x?chacha|poly|pkcs|gcm|cbc|ctr"
    r"|xts|siv|oaep|pss|kw|bits?|signed|encrypted|based)?"
    r"(?:(?:128|192|224|256|384|448|512|521)(?:[kr]1|gcm|cbc|kw)?|1024|1305|2048|3072|4096|25519|20)?(?:[_/+-]|$)){1,6}"
)
# Short words and small numbers with something between them, which chance does not make.
_WORD = r"[A-Za-z][a-z]{0,14}+(?:[A-Z][a-z]{2,14}+)?\d{0,2}+"
_WORDS = rf"-{{0,2}}{_WORD}(?:[_./-](?:{_WORD}|\d{{1,4}}+[a-z]{{0,3}}+)){{1,7}}"
_CAMEL_WORDS = r"[a-z]{3,14}+(?:[A-Z][a-z]{2,14}+|\d{1,3}+){1,4}"
# Ahead of "secret" or "token", these say that the value is what it is called.
_NAMED_SECRET = r"(?i:existing|pull)[_ -]?$|(?:[Ee]xternal|[Ss]ealed|tls|TLS(?!_)|[Kk]8s|[Kk]ubernetes) ?$"
_NAMED_TOKEN = r"(?i)(?<![a-z])(?:design|colou?r|theme|css|style|spacing)[_ -]?$"
_DESIGN_TOKEN = r"-{0,2}(?:colou?r|bg|text|font|space|spacing|size|radius|shadow|border|surface)[_./-].*"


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


def is_algorithm(value: str) -> bool:
    return len(value) <= 40 and value[0].isalpha() and bool(re.fullmatch(_ALGORITHM, value))


def is_a_name(before: str, setting: str, value: str) -> bool:
    """People make passwords of words too, so the setting, or the text `before` it, has to say so."""
    kind = setting.lower()
    is_words = re.fullmatch(_WORDS, value)
    if kind.endswith(("key", "credential", "credentials")):
        # Nobody makes up a private key.
        return bool(re.fullmatch(_KEY_FILE, value, re.ASCII) or (kind == "private key" and is_words))
    if not (is_words or re.fullmatch(_CAMEL_WORDS, value)):
        return False
    if kind == "token":
        return bool(re.search(_NAMED_TOKEN, before) or re.fullmatch(_DESIGN_TOKEN, value))
    return kind == "secret" and bool(re.search(_NAMED_SECRET, before))

"""Finding credentials in text.

Every pattern reads a stretch of text a fixed number of times, so that time is linear whatever the input.
Each is compiled only when a text has one of its clues, since the hook cannot wait for them all.
"""

import hashlib
import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from memory.common.command_passwords import PASSWORD_OPTIONS, PasswordOption
from memory.common.placeholders import is_a_name, is_algorithm, is_code, is_masked, is_placeholder

REDACTED = "[redacted]"
_FIRST_CJK_CHARACTER = "\u3000"
# People do use this word as a password, so it is no placeholder where a password stands.
_WORD_SECRET = "SECRET"


class Secret(NamedTuple):
    """Where a secret stands. It never holds the value, so it is safe to show and to log."""

    kind: str
    line: int
    start: int
    end: int
    fingerprint: str


class _Rule(NamedTuple):
    """The secret is the last group that matched, or the whole match where there is none."""

    kind: str
    # In lower case. No match is without one of them.
    clues: tuple[str, ...]
    pattern: str
    confirms: Callable[[re.Match[str]], object]


def _rule(kind: str, clues: str, pattern: str, confirms: Callable[[re.Match[str]], object]) -> _Rule:
    return _Rule(kind, tuple(clues.lower().split()), pattern, confirms)


def _token(kind: str, prefix: str, rest: str) -> _Rule:
    # The word boundary is checked after the prefix, since `re` skips fast only to a leading literal.
    start = re.escape(prefix)
    return _rule(kind, prefix, f"{start}(?<![A-Za-z0-9]{start}){rest}", lambda found: not is_masked(found[0]))


def _is_mixed(value: str) -> bool:
    return bool(re.search("[A-Za-z]", value) and re.search("[0-9]", value))


def _is_random(value: str) -> bool:
    """Long, and with digits or with as many capitals as chance gives."""
    if len(value) < 16:
        return False
    return _is_mixed(value) or 16 <= sum(map(str.isupper, value[:24])) * 2 <= 32


def _value(found: re.Match[str]) -> str:
    return found[found.lastindex or 0]


def _looks_like_a_password(value: str) -> bool:
    """Unlike a word of a sentence, it has digits or symbols in it, or is random."""
    if " " in value:
        return False
    has_symbol = re.search("[A-Za-z][!#$%@^]+[A-Za-z]", value)
    return bool(has_symbol) or value.isdigit() or _is_mixed(value) or _is_random(value)


def _is_given_password(found: re.Match[str]) -> bool:
    """For a place where only a password can stand, so that plain words count too."""
    value = _value(found)
    is_ports = re.fullmatch(r"(?:[\d.]{1,15}:){1,2}\d{1,5}(?:/tcp|/udp)?|3306|27017", value)
    return value.upper() == _WORD_SECRET or not (is_ports or is_placeholder(value) or is_code(value))


def _is_stated_password(found: re.Match[str]) -> bool:
    value = _value(found)
    return _looks_like_a_password(value) and _is_given_password(found) and not is_algorithm(value)


def _option(option: PasswordOption) -> _Rule:
    return _rule(
        "password in a command",
        option.programs,
        rf"\s{option.lead}{_ARGUMENT}",
        lambda found: option.belongs_to_program(found) and _is_given_password(found),
    )


def _is_credential(found: re.Match[str]) -> bool:
    name, value = found["name"], _value(found)
    if found["password"] and value == _WORD_SECRET:
        return True
    # An environment variable or a command's option is no sentence, so a plain word after it counts too.
    if (name.isupper() or found[0].startswith("--")) and found["sign"] == "=":
        plausible = _is_mixed(value) or (len(value) >= 8 and (bool(found["password"]) or not value.isdigit()))
    elif found["password"]:
        # In Chinese, Japanese or Korean, a long word in Latin letters stands out, unless it is a name.
        stands_out = (
            name >= _FIRST_CJK_CHARACTER and len(value) >= 8 and value.isascii() and not value.istitle()
        )
        plausible = stands_out or _looks_like_a_password(value)
    else:
        plausible = " " not in value and len(value) >= 10 and (_is_mixed(value) or _is_random(value))
    if not plausible or is_placeholder(value) or is_code(value):
        return False
    before = found.string[max(0, found.start() - 12) : found.start()]
    return bool(found["password"]) or not (is_algorithm(value) or is_a_name(before, name, value))


def _is_random_value(found: re.Match[str]) -> bool:
    return _is_random(found[1]) and not is_placeholder(found[1]) and not is_code(found[1])


def _is_random_key(found: re.Match[str]) -> bool:
    """Any name may end in `_KEY`, so a hash or an id, which has one letter case, is let through."""
    return not found[1].islower() and not found[1].isupper() and _is_random_value(found)


_PRIVATE_KEY = (
    r"-----BEGIN[ A-Z0-9]{0,20} PRIVATE KEY(?: BLOCK)?-----(?:"
    r"[^-]*+(?:-(?!----)[^-]*+){0,20}-----END[ A-Z0-9]{0,20} PRIVATE KEY(?: BLOCK)?-----"
    # A key pasted without its last line.
    r"|(?:\s++[\w-]++: \S++){0,3}(?:(?:[\s>]|\\[rn]){0,40}[A-Za-z0-9+/=]{16,}+){1,999})"
)
_SETTING_VALUE = (
    r"""(?:"(?P<double>[^"\n]{6,999}+)"|'(?P<single>[^'\n]{6,999}+)'"""
    # A bare value ends before the next setting or query parameter, and leaves out a sentence's punctuation.
    r"""|["'`“「]?(?P<bare>(?:(?!(?i:password|secret|token|key) ?[=:]|&\w{1,30}=)"""
    r"""[!#-&(-+\--:<-_a-~]){6,999}(?<=[\w!#$%+/=?@^~(\[-])))"""
)
_SIGN = r"""["'`*]{0,2}(?P<sign>[ \t]{0,20}(?::=|=>|[=＝]|[:：]\*{0,2})[ \t\u3000]{0,20})"""
_ASSIGNMENT = (
    r"(?=[ACELMPSTacelmpst])(?P<name>(?i:(?P<password>pass(?:word|wd|phrase)|(?<=_)(?:pass|pwd))|secret|token"
    r"|credentials?|secret_key_base"
    r"|(?:api|access|account|app|auth|encryption|license|master|private|secret|signing)[_ -]?key))"
    rf"{_SIGN}{_SETTING_VALUE}"
)
# Words for a password, and for a key or token, in other languages.
_PASSWORD_WORDS = (
    "密码|密碼|口令|パスワード|비밀번호|암호|пароль|passwort|kennwort|contraseña|senha|passe|wachtwoord|hasło"
)
_KEY_WORDS = "密钥|秘钥|密鑰|金鑰|令牌|トークン|シークレット|apiキー|토큰|токен"
_TRANSLATED_ASSIGNMENT = (
    rf"(?P<name>(?iu:(?P<password>{_PASSWORD_WORDS})|{_KEY_WORDS}))"
    rf"(?:{_SIGN}| ?(?:[是为為は는]|ist |es |est |é )[:：]? ?){_SETTING_VALUE}"
)
# As in "the password for staging is …", and in a .netrc file.
_STATED_PASSWORD = (
    r"(?:[Pp]ass(?:word|phrase)(?: (?:for|of|on|to)(?: [\w.@-]{1,40}+){1,3}?)? is:?"
    rf"|login \S{{1,100}}+\s{{1,20}}+password) {_SETTING_VALUE}"
)
_LONG_OPTION = (
    r"--(?:[a-z]{1,20}+-){0,3}(?P<name>(?P<password>pass(?:word|wd|phrase)?|requirepass)|token|client-secret"
    rf"|(?:api|access|secret)-?key)(?P<sign>[ =])(?!-){_SETTING_VALUE}"
)
# One word of a shell command, without its quotes or the punctuation of a sentence around it.
_ARGUMENT = (
    r"""(?:"([^"\n]{4,200}+)"|'([^'\n]{4,200}+)'"""
    r"|((?:(?![\"'`;|,])[!-~]){4,200}(?<![.:)\\])))"
)
_SQL_PASSWORD = (
    r"(?:(?i:identified(?: with \w{1,40}+)? by|(?:with|encrypted|login) password)|PASSWORD)"
    r" '([^'\n]{4,200}+)'"
)

# Where two rules find the same value, the earlier one names it.
_RULES = (
    _rule("private key", "-----BEGIN", _PRIVATE_KEY, lambda found: re.search("[A-Za-z0-9+/]{16}", found[0])),
    _token("Carryover key", "cok_", "[A-Za-z0-9]{43,}+"),
    _token("AWS access key", "AKIA", "[A-Z0-9]{16}(?![A-Za-z0-9])"),
    _token("AWS access key", "ASIA", "[A-Z0-9]{16}(?![A-Za-z0-9])"),
    _token("GitHub token", "gh", "[opsur]_[A-Za-z0-9]{30,}+"),
    _token("GitHub token", "github_pat_", r"\w{40,}+"),
    _token("GitLab token", "gl", r"(?:pat|dt|rt|ptt|cbt|oas|soat)-[\w-]{20,}+(?:\.\w\w\.\w{9,}+)?"),
    _token("Anthropic key", "sk-ant-", r"[\w-]{24,}+"),
    _token("OpenRouter key", "sk-or-v1-", "[A-Za-z0-9]{32,}+"),
    _token("OpenAI key", "sk-", r"(?:(?:proj|svcacct|admin)-[\w-]{20,}+|[A-Za-z0-9]{32,}+)"),
    _token("Google API key", "AIza", r"[\w-]{35,}+"),
    _token("Google OAuth secret", "GOCSPX-", r"[\w-]{24,}+"),
    _token("Google access token", "ya29.", r"[\w.-]{30,}[\w-]"),
    _token("Slack token", "xox", r"[abeprs]-\d[A-Za-z0-9-]{16,}+"),
    _token("Slack token", "xapp-", r"\d-[A-Za-z0-9-]{20,}+"),
    _token("Slack webhook", "https://hooks.slack.com/", r"(?:services|workflows|triggers)/[\w/]{30,}+"),
    _token("Discord webhook", "https://discord.com/api/webhooks/", r"\d++/[\w-]{40,}+"),
    _token("Stripe key", "sk_", "(?:live|test)_[A-Za-z0-9]{20,}+"),
    _token("Stripe key", "rk_", "(?:live|test)_[A-Za-z0-9]{20,}+"),
    _token("Stripe webhook secret", "whsec_", "[A-Za-z0-9+/=]{24,}+"),
    _token("SendGrid key", "SG.", r"[\w-]{16,40}+\.[\w-]{30,}+"),
    _token("npm token", "npm_", "[A-Za-z0-9]{36,}+"),
    _token("PyPI token", "pypi-AgE", r"[\w-]{40,}+"),
    _token("Hugging Face token", "hf_", "[A-Za-z0-9]{30,}+"),
    _token("Groq key", "gsk_", "[A-Za-z0-9]{40,}+"),
    _token("xAI key", "xai-", "[A-Za-z0-9]{60,}+"),
    _token("Docker token", "dckr_", r"[po]at_[\w-]{24,}+"),
    _token("DigitalOcean token", "do", "[opr]_v1_[A-Za-z0-9]{64,}+"),
    _token("Shopify token", "shp", "(?:at|ca|pa|ss)_[A-Za-z0-9]{32,}+"),
    _token("Linear key", "lin_api_", "[A-Za-z0-9]{40,}+"),
    _token("Notion token", "ntn_", "[A-Za-z0-9]{40,}+"),
    _token("Supabase key", "sb", r"(?:p_[A-Za-z0-9]{40,}+|_secret_[\w-]{24,}+)"),
    _token("Sentry token", "sntry", "[su]_[A-Za-z0-9+/=_]{40,}+"),
    _token("Atlassian token", "ATATT3", r"[\w=-]{40,}+"),
    _token("Vault token", "hvs.", r"[\w-]{24,}+"),
    # The tail is optional so that a near miss is consumed, not read again from each `eyJ` inside it.
    _rule(
        "JSON Web Token",
        "eyJ",
        r"eyJ(?<![A-Za-z0-9]eyJ)[\w-]{8,}+(?:\.[\w-]{3,}+\.[\w-]{8,}+)?",
        lambda found: "." in found[0],
    ),
    _rule(
        "password in a URL",
        "://",
        r"""://[^\s:/"'<>\[]{0,200}+:([^\s/"`]{1,300})@(?=[\w\[${<])""",
        lambda found: found[1] == _WORD_SECRET or not is_placeholder(found[1]),
    ),
    _rule(
        "bearer token", "bearer", r"[Bb](?i:earer)[ \t]{1,20}+([\w.~+/-]{15,}[\w+/=-]=?)", _is_random_value
    ),
    _rule(
        "password in an Authorization header",
        "uthorization",
        r"""uthorization["']?: ?["']?Basic ([A-Za-z0-9+/]{12,}+={0,2})""",
        lambda found: not is_placeholder(found[1]) and not found[1].islower(),
    ),
    _rule(
        "password or key in a setting", "pass pwd secret token credential key", _ASSIGNMENT, _is_credential
    ),
    _rule(
        "password or key in a setting",
        "_KEY",
        r"""_KEY(?<!PUBLIC_KEY)(?<!PUBLISHABLE_KEY)(?<!SITE_KEY) ?[=:] ?["']?([\w+/-]{20,}+={0,2})""",
        _is_random_key,
    ),
    _rule(
        "password or key in a setting",
        f"{_PASSWORD_WORDS}|{_KEY_WORDS}".replace("|", " "),
        _TRANSLATED_ASSIGNMENT,
        _is_credential,
    ),
    _rule("password", "password passphrase", _STATED_PASSWORD, _is_stated_password),
    _rule("password in SQL", "identified password", _SQL_PASSWORD, _is_given_password),
    _rule("password or key in a command", "--", _LONG_OPTION, _is_credential),
    *map(_option, PASSWORD_OPTIONS),
)


def _spans(text: str) -> Iterator[tuple[int, int, str]]:
    lowered = text.lower()
    for kind, clues, pattern, confirms in _RULES:
        if not any(map(lowered.__contains__, clues)):
            continue
        for found in re.finditer(pattern, text, re.ASCII):
            if confirms(found):
                yield *found.span(found.lastindex or 0), kind


def _merged_spans(text: str) -> list[tuple[int, int, str]]:
    merged: list[tuple[int, int, str]] = []
    for start, end, kind in sorted(_spans(text), key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            first_start, first_end, first_kind = merged[-1]
            merged[-1] = first_start, max(first_end, end), first_kind
        else:
            merged.append((start, end, kind))
    return merged


def find_secrets(text: str) -> list[Secret]:
    """Every secret, in order. Values that overlap count as one."""
    secrets = []
    line, counted = 1, 0
    for start, end, kind in _merged_spans(text):
        line += text.count("\n", counted, start)
        counted = start
        fingerprint = hashlib.sha256(text[start:end].encode(errors="surrogatepass")).hexdigest()
        secrets.append(Secret(kind, line, start, end, fingerprint))
    return secrets


def redact(text: str, allowed: Container[str] = ()) -> tuple[str, list[Secret]]:
    """Replace each value whose fingerprint is not allowed. Returns those, placed as in the given text."""
    secrets = [secret for secret in find_secrets(text) if secret.fingerprint not in allowed]
    kept = []
    position = 0
    for secret in secrets:
        kept.append(text[position : secret.start])
        position = secret.end
    return REDACTED.join([*kept, text[position:]]), secrets

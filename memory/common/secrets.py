"""Finds and redacts credentials in text.

Every pattern takes linear time, whatever the input. Patterns are compiled only when needed, because compiling
them all would slow down the hook's start.
"""

import hashlib
import re
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

# The patterns from here to `_is_a_name` match values that look like credentials but are not.
_MASK = r"x{8}|X{8}|[_-](?:your|YOUR)[_-]"
_TEMPLATE = (
    r"^(?:[<{\[(]|\$[{(]|\$(?:env:)?(?:[A-Z_][A-Z0-9_]*+|[a-z_]++|[a-z]++[A-Z][A-Za-z]++)(?:$|[\s/:)\\])"
    r"|%[\w(]++[%)]|%s$|#\{)|\$\{|\{\{|<[A-Za-z_ -]++[>.]|\.\.\.|…|\*\*\*|•••|(?i:xxxx|^xxx|\[redacted)"
)
_EXAMPLE_WORDS = (
    r"(?i)(?<![a-z])(?:your|example|placeholder|change[_ -]?(?:me|this|in)|replace|redacted|dummy|fake|here)"
    r"(?:api|secret|access)?(?:key|token|password|secret)?(?![a-z])"
)
# Ordinary words: names for a credential or its storage, and the default passwords of local services.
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
# A name such as `db-creds-2`. A randomly generated secret does not look like this.
_WORD = r"[A-Za-z][a-z]{0,14}+(?:[A-Z][a-z]{2,14}+)?\d{0,2}+"
_WORDS = rf"-{{0,2}}{_WORD}(?:[_./-](?:{_WORD}|\d{{1,4}}+[a-z]{{0,3}}+)){{1,7}}"
_CAMEL_WORDS = r"[a-z]{3,14}+(?:[A-Z][a-z]{2,14}+|\d{1,3}+){1,4}"
# Before "secret" or "token", these show that the value is only a name, as in `existingSecret: db-creds`.
_NAMED_SECRET = r"(?i:existing|pull)[_ -]?$|(?:[Ee]xternal|[Ss]ealed|tls|TLS(?!_)|[Kk]8s|[Kk]ubernetes) ?$"
_NAMED_TOKEN = r"(?i)(?<![a-z])(?:design|colou?r|theme|css|style|spacing)[_ -]?$"
_DESIGN_TOKEN = r"-{0,2}(?:colou?r|bg|text|font|space|spacing|size|radius|shadow|border|surface)[_./-].*"


def _is_placeholder(value: str) -> bool:
    return bool(
        re.search(_TEMPLATE, value) or re.search(_EXAMPLE_WORDS, value) or re.fullmatch(_PLAIN_WORDS, value)
    )


def _is_code(value: str) -> bool:
    """Whether the value refers to a credential, as a variable, call or file does, instead of being one."""
    return bool(re.fullmatch(_CODE, value, re.VERBOSE | re.ASCII))


def _is_algorithm(value: str) -> bool:
    return len(value) <= 40 and value[0].isalpha() and bool(re.fullmatch(_ALGORITHM, value))


def _is_a_name(before: str, setting: str, value: str) -> bool:
    """Whether the value only names something. Passwords can be words too, so the context must show it."""
    kind = setting.lower()
    is_words = re.fullmatch(_WORDS, value)
    if kind.endswith(("key", "credential", "credentials")):
        # Private keys are generated, so one that is made of words must be a name.
        return bool(re.fullmatch(_KEY_FILE, value, re.ASCII) or (kind == "private key" and is_words))
    if not (is_words or re.fullmatch(_CAMEL_WORDS, value)):
        return False
    if kind == "token":
        return bool(re.search(_NAMED_TOKEN, before) or re.fullmatch(_DESIGN_TOKEN, value))
    return kind == "secret" and bool(re.search(_NAMED_SECRET, before))


# How many characters before an option to search for its program. The limit keeps the time linear.
_COMMAND_CHARS = 400
_QUOTED_OR_CONTINUED = r""""[^"]*+"|'[^']*+'|\\\r?\n"""
# Matches where a command ends, or four plain words in a row, which suggest a sentence.
_COMMAND_ENDS = r"[\n`|;]|&&|(?: [A-Za-z]++[,.]?){4} "
# A user's name, after the quote that may enclose it together with the password.
_USER = r"""["']?[^\s:%"']{0,100}+"""


REDACTED = "[redacted]"
_FIRST_CJK_CHARACTER = "\u3000"
# People really use this word as a password, so it does not count as a placeholder for one.
_WORD_SECRET = "SECRET"


class Secret(NamedTuple):
    """The position of a secret in a text. It never holds the value, so it is safe to show and to log."""

    kind: str
    line: int
    start: int
    end: int
    fingerprint: str


class _Rule(NamedTuple):
    """One kind of secret. Its value is the pattern's last matched group, or else the whole match."""

    kind: str
    # The pattern runs only on a text that contains one of these lower-case words.
    keywords: tuple[str, ...]
    pattern: str
    # This checks each match, to rule out placeholders, code and ordinary words.
    is_secret: Callable[[re.Match[str]], object]
    # If true, the pattern runs only on the lines that have a keyword. That helps a pattern that is slow.
    by_line: bool = False


def _rule(kind: str, keywords: str, pattern: str, is_secret: Callable[[re.Match[str]], object]) -> _Rule:
    return _Rule(kind, tuple(keywords.lower().split()), pattern, is_secret)


def _setting(keywords: str, pattern: str) -> _Rule:
    """A rule for `name = value` on one line, where the name contains one of the keywords."""
    return _rule("password or key in a setting", keywords, pattern, _is_credential)._replace(by_line=True)


def _token(kind: str, prefix: str, rest: str) -> _Rule:
    """A rule for a provider's token, which has a fixed prefix followed by the pattern `rest`."""
    # The word boundary is checked after the prefix, since `re` skips fast only to a leading literal.
    start = re.escape(prefix)
    return _rule(
        kind, prefix, f"{start}(?<![A-Za-z0-9]{start}){rest}", lambda found: not re.search(_MASK, found[0])
    )


def _has_letters_and_digits(value: str) -> bool:
    return bool(re.search("[A-Za-z]", value) and re.search("[0-9]", value))


def _is_random(value: str) -> bool:
    """Whether the value is long, and mixes letters with digits or has about half its letters in capitals."""
    if len(value) < 16:
        return False
    return _has_letters_and_digits(value) or 16 <= sum(map(str.isupper, value[:24])) * 2 <= 32


def _looks_like_a_password(value: str) -> bool:
    """Whether the value has digits or symbols in it, or is random, unlike a word of a sentence."""
    if " " in value:
        return False
    has_symbol = re.search("[A-Za-z][!#$%@^]+[A-Za-z]", value)
    return bool(has_symbol) or value.isdigit() or _has_letters_and_digits(value) or _is_random(value)


def _is_given_password(found: re.Match[str]) -> bool:
    """Confirms a match in a position that can only hold a password, where even a plain word counts."""
    value = found[found.lastindex or 0]
    is_ports = re.fullmatch(r"(?:[\d.]{1,15}:){1,2}\d{1,5}(?:/tcp|/udp)?|3306|27017", value)
    return value.upper() == _WORD_SECRET or not (is_ports or _is_placeholder(value) or _is_code(value))


def _is_stated_password(found: re.Match[str]) -> bool:
    value = found[found.lastindex or 0]
    return _looks_like_a_password(value) and _is_given_password(found) and not _is_algorithm(value)


def _option(programs: str, option: str, after: str = "") -> _Rule:
    """A rule for a password that follows the pattern `option` in a command that runs one of `programs`.

    The program matters: `-p` is a password to `mysql` and a port to `docker run`. Each name also matches
    longer ones, such as `mysqldump`. For a subcommand, `after` matches the program that comes before it.
    """
    runs_program = rf"(?s).*(?<![\w.=@:-]){after}(?:{programs.replace(' ', '|')})[\w.-]{{0,20}}+(\s.*)"

    def is_secret(found: re.Match[str]) -> bool:
        before = found.string[max(0, found.start() - _COMMAND_CHARS) : found.start() + 1]
        command = re.match(runs_program, before, re.ASCII)
        if not command or re.search(_COMMAND_ENDS, re.sub(_QUOTED_OR_CONTINUED, "_", command[1])):
            return False
        return _is_given_password(found)

    return _rule("password in a command", programs, rf"\s{option}{_ARGUMENT}", is_secret)


def _is_credential(found: re.Match[str]) -> bool:
    """Checks the value of a setting or option whose name suggests a secret, such as `api_key: value`."""
    name, value = found["name"], found[found.lastindex or 0]
    if found["password"] and value == _WORD_SECRET:
        return True
    # In `NAME=value` and `--name=value` the value cannot be prose, so a plain word counts too.
    if (name.isupper() or found[0].startswith("--")) and found["sign"] == "=":
        plausible = _has_letters_and_digits(value) or (
            len(value) >= 8 and (bool(found["password"]) or not value.isdigit())
        )
    elif found["password"]:
        # In Chinese, Japanese or Korean text, a long Latin word is probably the password, unless capitalized.
        stands_out = (
            name >= _FIRST_CJK_CHARACTER and len(value) >= 8 and value.isascii() and not value.istitle()
        )
        plausible = stands_out or _looks_like_a_password(value)
    else:
        plausible = (
            " " not in value and len(value) >= 10 and (_has_letters_and_digits(value) or _is_random(value))
        )
    if not plausible or _is_placeholder(value) or _is_code(value):
        return False
    before = found.string[max(0, found.start() - 12) : found.start()]
    return bool(found["password"]) or not (_is_algorithm(value) or _is_a_name(before, name, value))


def _is_random_value(found: re.Match[str]) -> bool:
    return _is_random(found[1]) and not _is_placeholder(found[1]) and not _is_code(found[1])


def _is_random_key(found: re.Match[str]) -> bool:
    """Many harmless settings end in `_KEY`, so values in a single letter case (hashes, ids) are ignored."""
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
# The `=` or `:` between a setting's name and its value, with any quotes or bold marks around the name.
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
    # The last two parts are optional so that a near miss is skipped whole, which keeps the time linear.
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
        lambda found: found[1] == _WORD_SECRET or not _is_placeholder(found[1]),
    ),
    _rule(
        "bearer token", "bearer", r"[Bb](?i:earer)[ \t]{1,20}+([\w.~+/-]{15,}[\w+/=-]=?)", _is_random_value
    ),
    _rule(
        "password in an Authorization header",
        "uthorization",
        r"""uthorization["']?: ?["']?Basic ([A-Za-z0-9+/]{12,}+={0,2})""",
        lambda found: not _is_placeholder(found[1]) and not found[1].islower(),
    ),
    _setting("pass pwd secret token credential key", _ASSIGNMENT),
    _rule(
        "password or key in a setting",
        "_KEY",
        r"""_KEY(?<!PUBLIC_KEY)(?<!PUBLISHABLE_KEY)(?<!SITE_KEY) ?[=:] ?["']?([\w+/-]{20,}+={0,2})""",
        _is_random_key,
    ),
    _setting(f"{_PASSWORD_WORDS}|{_KEY_WORDS}".replace("|", " "), _TRANSLATED_ASSIGNMENT),
    _rule("password", "password passphrase", _STATED_PASSWORD, _is_stated_password),
    _rule("password in SQL", "identified password", _SQL_PASSWORD, _is_given_password),
    _rule("password or key in a command", "--", _LONG_OPTION, _is_credential),
    # MySQL takes no space before the password: in `mysql -p shop`, shop is the database.
    _option("mysql mariadb 7z unrar", r"-p(?!(?:rint0?|rintf|rune|ath|erm)\b)"),
    _option("mongo cqlsh cypher-shell", "-p (?!-)"),
    _option("login", "-p (?!-)", after="(?:docker|podman|skopeo|registry|oras|az|oc|cf) "),
    _option("sshpass", r"(?<=sshpass )-p ?"),
    _option("redis-cli valkey-cli", "(?:-a|--pass) (?!-)"),
    _option("sqlcmd bcp zip unzip mosquitto_", "-P ?(?!-)"),
    _option("ldap", "-w (?!-)"),
    _option("keytool jarsigner", "-(?:src|dest)?(?:store|key)pass (?!-)"),
    _option("openssl", r"""-pass(?:in|out|word)? ["']?pass:"""),
    _option("curl", rf"(?:-[A-Za-z]{{0,5}}[uU] ?|--(?:proxy-)?user[ =]){_USER}:"),
    _option("http xh", rf"(?:-a |--auth[ =]){_USER}:"),
    _option("smbclient rpcclient", rf"(?:-U ?|--user[ =]){_USER}%"),
    _option("htpasswd", r"-(?=[A-Za-z]{0,5}b)(?:(?=[A-Za-z]{0,5}n)\w{1,6}+|\w{1,6}+ \S{1,200}+) \S{1,100}+ "),
)
_KEYWORDS = {keyword for rule in _RULES for keyword in rule.keywords}


def _spans(text: str) -> Iterator[tuple[int, int, str]]:
    # Replace "İ" first: its lower case has two characters, which would shift the positions after it.
    lowered = text.replace("İ", "I").lower()
    # Looking for one character is far quicker, and rules out keywords in other alphabets, such as Cyrillic.
    present = {keyword for keyword in _KEYWORDS if keyword[0] in lowered and keyword in lowered}
    for rule in _RULES if present else ():
        if not (keywords := present.intersection(rule.keywords)):
            continue
        pattern = re.compile(rule.pattern, re.ASCII)
        for start, end in _lines_with(keywords, lowered) if rule.by_line else [(0, len(text))]:
            for found in pattern.finditer(text, start, end):
                if rule.is_secret(found):
                    yield *found.span(found.lastindex or 0), rule.kind


def _lines_with(keywords: Iterable[str], text: str) -> set[tuple[int, int]]:
    """Returns the start and the end of each line that contains one of the keywords."""
    lines = set()
    for keyword in keywords:
        for rest_of_line in re.finditer(f"{re.escape(keyword)}.*", text):
            lines.add((text.rfind("\n", 0, rest_of_line.start()) + 1, rest_of_line.end()))
    return lines


def find_secrets(text: str) -> list[Secret]:
    """Returns every secret in the text, in order. Values that overlap count as one."""
    secrets: list[Secret] = []
    merged: list[tuple[int, int, str]] = []
    for start, end, kind in sorted(_spans(text), key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            start, earlier_end, kind = merged.pop()
            end = max(earlier_end, end)
        merged.append((start, end, kind))
    line, counted = 1, 0
    for start, end, kind in merged:
        line += text.count("\n", counted, start)
        counted = start
        fingerprint = hashlib.sha256(text[start:end].encode(errors="surrogatepass")).hexdigest()
        secrets.append(Secret(kind, line, start, end, fingerprint))
    return secrets


def redact(text: str, allowed: Container[str] = ()) -> tuple[str, list[Secret]]:
    """Returns the text with its secrets replaced, and those secrets. Fingerprints in `allowed` are kept."""
    secrets = [secret for secret in find_secrets(text) if secret.fingerprint not in allowed]
    kept = []
    position = 0
    for secret in secrets:
        kept.append(text[position : secret.start])
        position = secret.end
    return REDACTED.join([*kept, text[position:]]), secrets

"""Random damage to an input, by bytes and by tokens."""

import re

MOST_BYTES = 200_000

_TOKEN = re.compile(rb'"[^"\n]{0,80}"|\w+|\s+|.', re.S)
_MARKS = [bytes([byte]) for byte in b"\0\t\n\r \x1b\xff!\"#$%&'()*+,-./0:;<=>?@A[\\]^_`a{|}~"]
_LETTERS = [letter.encode() for letter in "\ufeff\u2028\u202e\u0301\x85\xa0İßﬃ²٣語😀\ufdfa"]
_VALUES = b"""null true [] {} [[]] [null] {"a":{}} "" () -1 0 1e999 NaN 2147483648 99999999999999999999
    "\\u0000" "\\ud800" "0001-01-01T00:00:00+23:59" "9999-12-31T23:59:59-23:59" "2025-03-01T10:00:00"
    "../x" ``` --- <!-- --> ... ** ${ => \\x \\N{ \\u{110000}""".split()
_AWKWARD = _MARKS + _LETTERS + _VALUES


def mutate(random, data, others):
    for _ in range(random.choice([1, 1, 1, 2, 2, 4, 8])):
        data = _change(random, data, random.choice(others))[:MOST_BYTES]
    return data


def _change(random, data, other):
    pieces = _TOKEN.findall(data) if random.random() < 0.8 else re.findall(rb"(?s).", data)
    if random.random() < 0.15:
        pieces = data.splitlines(keepends=True)
    start = random.randint(0, len(pieces))
    end = start + random.choice([0, 1, 1, 1, 1, 2, 3, 8])
    chosen = b"".join(pieces[start:end])
    if random.random() < 0.03:
        return b"".join(pieces[:start])
    if random.random() < 0.04:
        # Long runs are what makes a pattern backtrack or a parser recurse.
        run = chosen or random.choice(_AWKWARD)
        new = run * min(random.choice([30, 1000, 50_000]), MOST_BYTES // 2 // len(run))
    else:
        place = random.randint(0, len(other))
        new = random.choice(
            [
                b"",
                chosen * 2,
                chosen.swapcase(),
                random.randbytes(1),
                random.choice(_AWKWARD),
                random.choice(_VALUES),
                random.choice(pieces or [b""]),
                random.choice(pieces or [b""]),
                other[place : place + random.randint(1, 80)],
            ]
        )
    return b"".join([*pieces[:start], new, *pieces[end:]])

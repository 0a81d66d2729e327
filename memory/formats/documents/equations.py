"""Converts an equation from Word's markup or from MathML to one line of text, such as x=(a+b)/2."""

import re
from typing import Any

from bs4 import Tag

_ONE_TERM = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|.|\([^()]*\)|")
# MathML's invisible operators: function application, times, separator and plus.
_INVISIBLE = {0x2061: " ", 0x2062: None, 0x2063: ",", 0x2064: "+"}


def term(text: str) -> str:
    """Puts an expression in parentheses, unless it is a single number, word, symbol or group."""
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _scripts(base: str, below: str = "", above: str = "") -> str:
    marks = "".join(mark + term(text) for mark, text in (("_", below), ("^", above)) if text.strip())
    return f"{base.rstrip()}{marks} "


def _root(base: str, degree: str = "") -> str:
    return f"{term(base)}^(1/{term(degree)}) " if degree else f"√{term(base)} "


def _fraction(above: str, below: str, has_bar: bool) -> str:
    return f" {term(above)}{'/' if has_bar else '¦'}{term(below)} "


def one_line(text: str) -> str:
    """Tidies an equation's spaces. It keeps the one in "x^2 y", and drops those around operators."""
    return re.sub(r" (?=[-+−=)\],;])|(?<=[-+−=(\[]) ", "", " ".join(text.translate(_INVISIBLE).split()))


def from_word(node: Any) -> str:
    kind = node.tag.rpartition("}")[2]
    if kind == "t":
        return str(node.text or "")
    if kind.endswith("Pr") or kind in ("del", "moveFrom"):
        return ""
    parts = [(child.tag.rpartition("}")[2], from_word(child)) for child in node]
    texts = [text for name, text in parts if not name.endswith("Pr")]
    named = dict(parts)
    base, below, above = (named.get(name, "") for name in ("e", "sub", "sup"))

    def setting(name: str, default: str) -> str:
        found = node.find(f"{{*}}{kind}Pr/{{*}}{name}")
        return default if found is None else "".join(found.values())

    match kind:
        case "f":
            return _fraction(named.get("num", ""), named.get("den", ""), setting("type", "") != "noBar")
        case "sSub" | "sSup" | "sSubSup":
            return _scripts(term(base), below, above)
        case "sPre":
            return _scripts("", below, above) + base
        case "limLow":
            return _scripts(base, below=named.get("lim", ""))
        case "limUpp":
            return _scripts(base, above=named.get("lim", ""))
        case "nary":
            return f"{_scripts(setting('chr', '∫'), below, above)}{base} "
        case "rad":
            return _root(base, named.get("deg", ""))
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(texts) + setting("endChr", ")")
        case "func":
            return f" {named.get('fName', '')} {term(base)} "
        case "acc":
            return term(base) + setting("chr", "\u0302")
        case "bar":
            return term(base) + ("\u0305" if setting("pos", "") == "top" else "\u0332")
        case "m":
            return f"[{'; '.join(texts)}]"
        case "mr":
            return ", ".join(texts)
        case "eqArr" | "oMathPara":
            return "; ".join(texts)
    return "".join(texts)


def from_mathml(node: Tag) -> str:
    if node.name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = [from_mathml(child) for child in node.children if isinstance(child, Tag)]
    match node.name, parts:
        case "mtext" | "mspace", _:
            return f" {node.get_text()} "
        case _, []:
            return node.get_text().strip()
        case "mfrac", [above, below]:
            return _fraction(above, below, node.get("linethickness") not in ("0", "0px", "0pt", "0em"))
        case "msup" | "mover", [base, above]:
            return _scripts(term(base), above=above)
        case "msub" | "munder" | "msubsup" | "munderover" | "mmultiscripts", [base, _, *_] if len(parts) < 4:
            return _scripts(term(base), *parts[1:])
        case "msqrt", _:
            return _root("".join(parts))
        case "mroot", [base, degree]:
            return _root(base, degree)
        case "mfenced", _:
            return f"{node.get('open', '(')}{','.join(parts)}{node.get('close', ')')}"
        case "mtable", _:
            return f"[{'; '.join(parts)}]"
        case "mtr", _:
            return ", ".join(parts)
    return "".join(parts)

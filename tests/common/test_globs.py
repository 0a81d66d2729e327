import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from memory.common.globs import clean_patterns, covering, literal
from memory.common.refusals import Invalid


@pytest.mark.parametrize(
    ("patterns", "inside", "outside"),
    [
        (["*.vue"], "a/b/App.vue", "a/vue"),
        (["src/**/*.{ts,t{sx,pl}}"], "src/a.tpl", "lib/src/a.ts"),
        (["app/[locale]/**"], "app/[locale]/page.tsx", "app/l/page.tsx"),
        (["app/[[...slug]]/[id].*"], "app/[[...slug]]/[id].tsx", "app/[slug]/[id].tsx"),
        (["web/**, lib/{a,{b,{c,d}}}/**"], "lib/d/a.ts", "lib/e/a.ts"),
        (["[Mm]ake.[ch]"], "make.h", "make.o"),
        (["Docs/*.MD"], "dOCS/a.md", "docs/a.txt"),
        (["docs/"], "a/docs/b.md", "a/docs"),
        (["/Makefile"], "Makefile", "a/Makefile"),
        (["src/**", "!*_test.go"], "src/a.go", "src/a_test.go"),
        ([literal("app/[id]/{a,b}") + "/**"], "app/[id]/{a,b}/page.tsx", "app/i/a/page.tsx"),
    ],
)
def test_patterns_cover_what_they_would_in_gitignore(patterns, inside, outside):
    assert covering(clean_patterns(patterns), inside)
    assert not covering(patterns, outside)


@given(
    st.lists(st.sampled_from(["a", "b", "*", "**", "a*", "?", "*.c", "[a-b]"]), min_size=1, max_size=4),
    st.sampled_from(["", "/"]),
    st.lists(st.sampled_from(["a", "b", "ab", "x.c"]), min_size=1, max_size=4),
)
def test_a_pattern_agrees_with_pathspec(steps, start, names):
    pattern, path = start + "/".join(steps), "/".join(names)
    above = ["/".join(names[:end]) for end in range(1, len(names) + 1)]
    assert bool(covering([pattern], path)) == any(map(GitIgnoreSpec.from_lines([pattern]).match_file, above))


def test_patterns_are_tidied():
    assert clean_patterns([" ./src/** ", "", "*.py", "*.py"]) == ["/src/**", "*.py"]
    assert clean_patterns(["web/**, *.{a,b},"]) == ["web/**", "*.{a,b}"]


@pytest.mark.parametrize(
    "patterns",
    [
        ["{a,b}" * 40],
        ["a" * 201],
        ["a\nb"],
        ["../a"],
        ["src\\lib"],
        ["C:/src"],
        ["!a"],
        ["/"],
        list("abcdefghijklmnopqrstu"),
    ],
)
def test_hostile_and_mistaken_patterns_are_refused(patterns):
    with pytest.raises(Invalid) as refused:
        clean_patterns(patterns)
    assert refused.value.field == "paths"


def test_many_wildcards_do_not_backtrack():
    assert not covering(["*a" * 90 + "b", "**/a/" * 38 + "b"], "/".join(["a" * 200] + ["a"] * 300))

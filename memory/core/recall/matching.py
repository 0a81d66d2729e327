"""Scores how well each piece matches a prompt and the paths of the opened files.

The weights were chosen on the delivery benchmark, starting from a logistic regression.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.core.recall.query import RecallQuery
from memory.core.search.words.ranking import Corpus, Hits, Numbers, Scores, joined

# The weights of how well the piece itself matches, and of how well its whole memory or file does.
PROMPT = (3.2, 1.5)
PATH = (2.0, 0.4)
# With no prompt to go by, the words of the paths count this many times as much.
PATH_ALONE = 1.5
# The embedding model scores whole memories, not pieces, so it weighs little unless no word matches.
MEANING = 0.7
# At this similarity, a memory is on the prompt's subject even if they share no word.
CLOSE = 0.5
# A piece is a match if it scores at least this share of the best one, for the prompt or for the paths.
LEAST_MATCH = 0.15
# A prompt names a piece's subject if the piece has this share of its keywords, weighted by their rarity.
SUBJECT_SHARE = 0.6
# BM25's k1 and b.
SATURATION, LENGTH_WEIGHT = 1.0, 0.6
# Of a longer prompt, only this many terms are looked up, the rarest first.
MOST_TERMS = 60


class Matches(NamedTuple):
    """How the pieces match a query. Each array has an item for every piece, by its number in the corpus."""

    scores: Scores
    is_match: NDArray[np.bool]
    # Whether the piece has most of the prompt's keywords, or is close to the prompt in meaning.
    is_on_subject: NDArray[np.bool]
    # Whether it has enough of the keywords that the prompt may be naming its memory's title.
    has_keywords: NDArray[np.bool]
    # False if the prompt was ignored, because it is not about the project or no piece has its words.
    by_prompt: bool

    def between(self, start: int, end: int) -> "Matches":
        """The matches of only the pieces with these numbers, which are those of one index."""
        part = slice(start, end)
        return Matches(
            self.scores[part],
            self.is_match[part],
            self.is_on_subject[part],
            self.has_keywords[part],
            self.by_prompt,
        )


def match_pieces(query: RecallQuery, corpus: Corpus, meanings: Mapping[str, float]) -> Matches:
    """`meanings` has the similarity of some memories to the prompt, from 0 to 1, by their ids."""
    closeness, first_parts = np.zeros(corpus.size), []
    for index, start in zip(corpus.indexes, corpus.starts, strict=True):
        first_parts.append(joined([index.first_parts]) + start)
        for memory_id in index.parts.keys() & meanings.keys():
            closeness[[start + number for number in index.parts[memory_id]]] = meanings[memory_id]
    sources = np.concatenate(first_parts)
    is_close = closeness >= CLOSE

    hits, is_keyword = _hits(query.prompt_terms, query, corpus)
    keyword_counts = corpus.totals(hits.texts, is_keyword[hits.terms])
    if not (_is_about_the_project(query, corpus, keyword_counts) or is_close.any()):
        hits, is_keyword = _hits({}, query, corpus)
        closeness[:] = keyword_counts[:] = 0
    by_prompt = bool(len(hits.texts))
    rarities = is_keyword * hits.rarities
    has_most = corpus.totals(hits.texts, rarities[hits.terms]) >= SUBJECT_SHARE * rarities.sum()
    has_keywords = keyword_counts >= query.least_keywords
    is_on_subject = is_close | (has_keywords & has_most & (2 * keyword_counts >= len(query.keywords)))

    scores, is_match = (MEANING if by_prompt else PROMPT[0]) * closeness, closeness >= LEAST_MATCH
    for found, (for_piece, for_source), boost in (
        (hits, PROMPT, 1),
        (_hits(query.path_terms, query, corpus)[0], PATH, 1 if by_prompt else PATH_ALONE),
    ):
        if len(found.texts):
            of_piece = corpus.totals(found.texts, found.scores)
            of_piece /= of_piece.max()
            of_source = _source_totals(found, corpus, sources)
            scores += boost * for_piece * of_piece + boost * for_source / of_source.max() * of_source[sources]
            is_match |= of_piece >= LEAST_MATCH
    return Matches(scores, is_match, is_on_subject, has_keywords, by_prompt)


def _hits(weights: Mapping[str, float], query: RecallQuery, corpus: Corpus) -> tuple[Hits, Scores]:
    """Where the terms occur, and for each term a 1 if it is one of the prompt's keywords."""
    if len(weights) > MOST_TERMS:
        holders = {term: corpus.holder_count(term, query.forms) for term in weights}
        rarest = sorted(filter(holders.get, weights), key=holders.__getitem__)[:MOST_TERMS]
        weights = {term: weights[term] for term in rarest}
    is_keyword = np.array([term in query.keywords for term in weights], float)
    return corpus.hits(weights, query.forms, SATURATION, LENGTH_WEIGHT), is_keyword


def _source_totals(hits: Hits, corpus: Corpus, sources: Numbers) -> Scores:
    """Scores each memory or file, under its first piece's number. Each term counts where it scores best."""
    # One number stands for each pair of a term and a source. Sorting puts the hits of a pair side by side.
    pairs = hits.terms * corpus.size + sources[hits.texts]
    # The numbers are nearly in order already, and NumPy's stable sort is the quickest for such input.
    order = pairs.argsort(kind="stable")
    pairs = pairs[order]
    starts = np.flatnonzero(np.append(True, pairs[1:] != pairs[:-1]))
    return corpus.totals(pairs[starts] % corpus.size, np.maximum.reduceat(hits.scores[order], starts))


def _is_about_the_project(query: RecallQuery, corpus: Corpus, keyword_counts: Scores) -> bool:
    """Whether the prompt is about this project. A larger vocabulary shares more words by chance."""
    known = sum(bool(corpus.holder_count(term, query.forms)) for term in query.keywords)
    if not known:
        return False
    chance = min(0.75, max(index.term_count for index in corpus.indexes) / 1_300)
    # If the agent opens files, assume that it is working on the project.
    return (
        bool(query.opened)
        or query.names_code
        or keyword_counts.max() > 1
        or known / len(query.keywords) >= chance
    )

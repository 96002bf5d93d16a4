"""What compression may do to a tree: which branches may go, and which clauses may stand alone.

A branch may go only if the rest is grammatical and still follows from the sentence.
When in doubt a branch stays, because a long sentence costs less than a false one.
"""

from summarizer_core.text import lexicon
from summarizer_core.text.lexicon import word_set
from summarizer_core.text.tree import Node

SIMUL_DEL = word_set(
    "nsubj nsubjpass csubj csubjpass expl dobj pobj pcomp attr acomp oprd xcomp ccomp aux auxpass neg det "
    "poss case prt nummod quantmod mark cc dative agent predet preconj compound nmod dep meta"
)
"""Relations whose word goes only together with its head."""

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_COMPLEMENTS = ("dobj", "attr", "acomp", "oprd", "xcomp", "ccomp")
_FINITE = word_set("VBD VBP VBZ MD")
_STOPS = ("", ",", ".", "!")
_BRACKETS = {"(": ")", "[": "]", "“": "”"}


def may_delete(branch: Node, sentence: list[Node]) -> bool:
    """Whether the branch may go while its head stays."""
    head = branch.head
    if head is None or branch.label in SIMUL_DEL or not _is_separable(branch, sentence):
        return False
    if _has(branch.subtree(), lexicon.NEGATIONS | lexicon.CONDITIONS) or _is_part_of_a_number(branch):
        return False
    if _is_aside(branch, sentence) or _is_connective(branch, sentence):
        return True
    if _narrows_a_claim(head, sentence):
        return False
    if branch.label == "advmod":
        # In "good, even very good", the adverb is all that is said the second time.
        return _is_idle_adverb(branch, head) and sum(node.word == head.word for node in sentence) == 1
    # The parser often misjudges where a phrase ends, unless punctuation ends it.
    before, after = _neighbours(branch, sentence)
    if after not in (*_STOPS, ";", "and", "but") or (branch.index < head.index and before):
        return False
    if before in ("both", "either"):
        return False
    if branch.label == "prep":
        return _is_loose_phrase(branch, head)
    if branch.label == "conj":
        # In "A, B and C", the "and" also joins A to B.
        is_listed = _has(sentence[: branch.subtree()[0].index - 2], word_set(",")) and is_clause(branch)
        return not is_listed and _is_spare_conjunct(branch, head)
    return branch.label == "advcl" and _is_spare_clause(branch, before, sentence)


def may_stand_alone(verb: Node, sentence: list[Node]) -> bool:
    """Whether the clause of an indicator verb may replace the sentence: its label is not in KEEP_HEAD.

    The sentence must also assert the clause, as "said" does and "denied", "if" and "or" do not.
    """
    head = verb.head
    if head is None:
        return True
    if not is_clause(verb) or not _is_contiguous(verb) or _is_inside_brackets(verb.subtree()[0], sentence):
        return False
    context = [node for node in head.subtree() if verb not in node.lineage()]
    if _has(context, lexicon.NEGATIONS | lexicon.CONDITIONS | {"or", "?"}) or _has(
        verb.having("mark"), lexicon.CONDITIONS
    ):
        return False
    if verb.label == "ccomp":
        is_asserted = head.word in lexicon.REPORTING_VERBS and not head.having("aux", "advmod")
        is_asserted = is_asserted and not any(node.tag.startswith("W") for node in verb.subtree()[:2])
    else:
        # "It" and "they" would lose what they refer to, and an opening phrase may cover both clauses.
        refers_back = _has(
            verb.subtree(), word_set("it its they their them he his him she her this these those")
        )
        opening = [node for node in head.having("prep", "advcl", "npadvmod") if node.index < head.index]
        edges = (
            verb.subtree()[0],
            *[n for n in context if n.index < verb.index and n.tag not in ("CC", ",")][-1:],
        )
        may_be_a_list = all(node.tag.startswith("NNP") for node in edges)
        is_joined = verb.label in ("conj", "parataxis") and is_clause(head)
        is_asserted = is_joined and not (refers_back or opening or may_be_a_list)
    return is_asserted and may_stand_alone(head, sentence)


def is_clause(verb: Node) -> bool:
    """Whether the verb has its own subject, and is finite or has a finite auxiliary."""
    is_finite = any(node.tag in _FINITE for node in [verb, *verb.having("aux", "auxpass")])
    return is_finite and bool(verb.having(*_SUBJECTS))


def _has(nodes: list[Node], words: frozenset[str]) -> bool:
    return any(node.word in words for node in nodes)


def _is_contiguous(branch: Node) -> bool:
    nodes = branch.subtree()
    return nodes[-1].index - nodes[0].index == len(nodes) - 1


def _is_inside_brackets(node: Node, sentence: list[Node]) -> bool:
    before = "".join(earlier.text for earlier in sentence[: node.index])
    return before.count('"') % 2 == 1 or any(before.count(a) != before.count(b) for a, b in _BRACKETS.items())


def _neighbours(branch: Node, sentence: list[Node]) -> tuple[str, str]:
    """The tokens on either side of the branch's words; empty at the ends of the sentence."""
    words = [node for node in branch.subtree() if not node.is_punctuation]
    first, last = words[0].index, words[-1].index
    before = sentence[first - 1].word if first else ""
    return before, sentence[last + 1].word if last + 1 < len(sentence) else ""


def _is_separable(branch: Node, sentence: list[Node]) -> bool:
    """Whether cutting the branch splits no written word and edits no quotation."""
    words = [node for node in branch.subtree() if not node.is_punctuation]
    if not words or not _is_contiguous(branch):
        return False
    if words[-1] is sentence[-1] and words[-1].text.endswith("."):
        return False  # an abbreviation holds the full stop
    before, after = _neighbours(branch, sentence)
    if before == "(" and after == ")":
        return not _is_inside_brackets(sentence[words[0].index - 1], sentence)
    is_glued = (before and not sentence[words[0].index - 1].space) or (
        not words[-1].space and after not in ("", ",", ".", ";", ":", "!")
    )
    breaks_article = before in ("a", "an") and (before == "an") != (after[:1] in "aeiou")
    return not (
        is_glued or breaks_article or any(_is_inside_brackets(w, sentence) for w in (words[0], words[-1]))
    )


def _is_part_of_a_number(branch: Node) -> bool:
    """Whether the branch is part of a quantity, as in "3 out of 5", "about 40" or "5 years old"."""
    assert branch.head is not None
    has_number = any(node.tag == "CD" for node in branch.subtree())
    is_circumstance = branch.word in ("in", "on", "since", "during") and branch.head.tag.startswith("V")
    is_measure = has_number and not is_circumstance and not is_clause(branch)
    return is_measure or any(node.tag == "CD" for node in branch.head.lineage())


def _is_aside(branch: Node, sentence: list[Node]) -> bool:
    """Whether the branch is in brackets, or is a remark on a noun that commas set off."""
    before, after = _neighbours(branch, sentence)
    if before == "(" and after == ")":
        return True
    if before != "," or after not in _STOPS:
        return False
    if branch.label == "relcl":
        return _has(branch.subtree()[:2], word_set("which who whose whom where"))
    # The parser takes many a list for an apposition. A true one names its noun, or describes a name.
    assert branch.head is not None
    is_description = branch.head.tag.startswith("NNP") and bool(branch.having("det", "poss"))
    return branch.label == "appos" and is_description and not branch.having("conj", "appos")


def _narrows_a_claim(head: Node, sentence: list[Node]) -> bool:
    """Whether dropping a word here would widen the claim: under "not", "if" or "every", or in a subject."""
    for node in head.lineage():
        near = [node, *node.children]
        for part in node.having(*_SUBJECTS, "dobj", "attr", "acomp"):
            near += part.subtree() if part.label in _SUBJECTS else part.children
        is_superlative = any(word.tag in ("JJS", "RBS") for word in near)
        is_condition = _has([node, *node.having("mark", "advmod")], lexicon.CONDITIONS)
        if (
            node.label in _SUBJECTS
            or is_superlative
            or is_condition
            or _has(near, lexicon.NEGATIONS | lexicon.LIMITS)
        ):
            return True
    return _has(sentence, word_set("? only"))


def _is_connective(branch: Node, sentence: list[Node]) -> bool:
    """Whether the branch is a "However," or such, which refers to a sentence that may not be picked."""
    words = [node.word for node in branch.subtree() if not node.is_punctuation]
    is_link = " ".join(words) in lexicon.CONNECTIVES or all(word in lexicon.IDLE_ADVERBS for word in words)
    return is_link and _neighbours(branch, sentence) in (("", ","), (",", ","))


def _is_idle_adverb(branch: Node, head: Node) -> bool:
    if branch.word == "as":
        return any(_is_as_possible(phrase) for phrase in head.having("prep"))
    is_idle = all(node.word in lexicon.IDLE_ADVERBS for node in branch.subtree() if not node.is_punctuation)
    is_complement = branch.index > head.index and not head.having(*_COMPLEMENTS)
    return is_idle and not is_complement and head.word not in ("much", "many")


def _is_as_possible(phrase: Node) -> bool:
    """Whether this is the "as possible" of "as small as possible". "As a stamp" could not be dropped."""
    return phrase.word == "as" and _has(phrase.children, word_set("possible"))


def _is_loose_phrase(branch: Node, head: Node) -> bool:
    """Whether the branch is a phrase of time or place that its head does not need."""
    if _is_as_possible(branch):
        return True
    if (
        branch.word not in lexicon.LOOSE_PREPOSITIONS
        or not branch.having("pobj")
        or _has(branch.children, lexicon.HEDGES)
    ):
        return False
    if any(node.word in lexicon.PLACING_VERBS or node.having("expl") for node in head.lineage()):
        return False
    if head.tag.startswith("NN"):
        # "A rise in prices" needs its phrase, and "a hotel near the station" does not.
        return branch.word not in ("in", "on") or any(node.tag == "NNP" for node in branch.having("pobj"))
    is_complete = head.having("dobj", "attr", "acomp") or any(
        p.index < branch.index for p in head.having("prep")
    )
    return head.tag.startswith("V") and bool(is_complete)


def _is_spare_conjunct(branch: Node, head: Node) -> bool:
    """Whether the branch is the rest of an "and" list whose first member is complete without it."""
    joiners = [*head.having("cc"), *(node for node in branch.subtree() if node.label == "cc")]
    if not joiners or any(node.word not in ("and", "&") for node in joiners) or len(head.having("conj")) > 1:
        return False
    if head.label in ("conj", "compound", "nmod", "amod") or head.having("preconj"):
        return False
    if any(node.having("nummod") for node in head.lineage()):
        return False  # the number may count the whole list
    if any(node.index > branch.index and not node.is_punctuation for node in head.children):
        return False  # what follows belongs to both
    if head.tag.startswith("V") and head.tag != "VBG":
        return (is_clause(head) and is_clause(branch)) or bool(head.having(*_COMPLEMENTS))
    if head.tag.startswith("NN"):
        is_object = head.label == "dobj" or (
            head.head is not None and head.head.word in ("including", "like")
        )
        is_object = is_object and not any(node.label == "prep" for node in branch.subtree())
        return (
            is_object
            and branch.tag.startswith("NN")
            and bool(branch.having("det", "amod", "compound", "conj"))
        )
    return head.label == "acomp" and branch.tag.startswith("JJ")


def _is_spare_clause(branch: Node, before: str, sentence: list[Node]) -> bool:
    """Whether the branch is a reason, a concession or a participle's remark, set off by commas."""
    # After another participle, one is more likely the next in a list.
    participles = [node for node in sentence[: branch.index + 1] if node.tag == "VBG"]
    is_remark = participles == [branch] and before == ","
    return before in ("", ",") and (
        is_remark or _has(branch.having("mark"), word_set("because since although though so"))
    )

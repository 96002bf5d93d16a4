"""What compression may do to a tree: which branches may go, and which clauses may stand alone.

A branch may go only if the rest is grammatical and still follows from the sentence.
When in doubt a branch stays, because a long sentence costs less than a false one.
"""

from summarizer_core.text.tree import Node


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SIMUL_DEL = _set(
    "nsubj nsubjpass csubj csubjpass expl dobj pobj pcomp attr acomp oprd xcomp ccomp aux auxpass neg det "
    "poss case prt nummod quantmod mark cc dative agent predet preconj compound nmod dep meta"
)
"""Relations whose word goes only together with its head."""

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_COMPLEMENTS = ("dobj", "attr", "acomp", "oprd", "xcomp", "ccomp")
_FINITE = _set("VBD VBP VBZ MD")
_NEGATIONS = _set(
    "no not n't nt never neither nor none nobody nothing nowhere without hardly barely scarcely rarely "
    "seldom few little cannot cant dont doesnt didnt wont isnt wasnt unable impossible unlikely lack lacks "
    "lacked fail fails failed refuse refuses refused deny denies denied doubt doubts doubted avoid avoids "
    "avoided prevent prevents prevented stop stops stopped ban bans banned forbid forbids forbidden "
    "prohibited"
)
_CONDITIONS = _set(
    "if unless whether until till except excluding provided providing assuming depending suppose whenever "
    "when once while before after only instead rather than versus vs unlike compared according but per "
    "against"
)
_LIMITS = _set(
    "all every each any anyone anything everyone everything always first last same only must shall should "
    "too enough than less"
)
_CONNECTIVE_PHRASES = ("in addition", "in fact", "of course", "in short", "on the other hand")
# Adverbs are too many and too often hedges ("almost", "allegedly") to list those that matter.
_IDLE_ADVERBS = _set(
    "very really extremely truly absolutely definitely certainly actually also indeed totally incredibly "
    "highly however moreover furthermore meanwhile anyway overall basically honestly frankly personally "
    "unfortunately fortunately luckily thankfully obviously clearly additionally finally therefore thus "
    "hence nevertheless nonetheless besides plus already simply super exceptionally amazingly surprisingly "
    "wonderfully perfectly conveniently quickly slowly carefully immediately recently significantly"
)
_LOOSE_PREPOSITIONS = _set("in on at during since throughout across near despite via within inside around as")
_PLACING_VERBS = _set(
    "put puts putting place places placed set sets keep keeps kept leave leaves left spend spent"
)
_REPORTING_VERBS = _set(
    "say says said add adds added note notes noted state states stated report reports reported explain "
    "explains explained announce announces announced confirm confirms confirmed"
)
_BRACKETS = {"(": ")", "[": "]", "“": "”"}


def may_delete(branch: Node, sentence: list[Node]) -> bool:
    """Whether the branch may go while its head stays."""
    head = branch.head
    if head is None or branch.label in SIMUL_DEL or not _is_separable(branch, sentence):
        return False
    if _has(branch.subtree(), _NEGATIONS | _CONDITIONS) or _is_part_of_a_number(branch):
        return False
    if _is_aside(branch, sentence) or _is_connective(branch, sentence):
        return True
    if _narrows_a_claim(head, sentence):
        return False
    if branch.label == "advmod":
        # In "good, even very good", the adverb is all that is said the second time.
        return _is_idle_adverb(branch, head) and sum(node.word == head.word for node in sentence) == 1
    if branch.label == "prep":
        is_in_place = branch.index > head.index or _neighbours(branch, sentence)[0] == ""
        return is_in_place and _is_loose_phrase(branch, head)
    if branch.label == "conj":
        return _is_spare_conjunct(branch, head) and _neighbours(branch, sentence)[1] not in ("as", "too")
    if branch.label == "advcl":
        return _is_spare_clause(branch, sentence)
    return branch.label == "intj"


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
    if _has(context, _NEGATIONS | _CONDITIONS | {"or", "?"}) or _has(verb.having("mark"), _CONDITIONS):
        return False
    if verb.label == "ccomp":
        is_asserted = head.word in _REPORTING_VERBS and not head.having("aux")
        is_asserted = is_asserted and not any(node.tag.startswith("W") for node in verb.subtree()[:2])
    else:
        # "It" and "they" would lose what they refer to, and an opening phrase may cover both clauses.
        refers_back = _has(verb.subtree(), _set("it its they their them he his him she her this these those"))
        opening = [node for node in head.having("prep", "advcl", "npadvmod") if node.index < head.index]
        is_asserted = verb.label in ("conj", "parataxis") and is_clause(head) and not (refers_back or opening)
    return is_asserted and may_stand_alone(head, sentence)


def is_clause(verb: Node) -> bool:
    """A finite verb, or a verb with a finite auxiliary, that has a subject of its own."""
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
    return sentence[first - 1].word if first else "", sentence[last + 1].word if last + 1 < len(
        sentence
    ) else ""


def _is_separable(branch: Node, sentence: list[Node]) -> bool:
    """Cutting it splits no written word and edits no quotation."""
    words = [node for node in branch.subtree() if not node.is_punctuation]
    if not words or not _is_contiguous(branch):
        return False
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
    """As in "3 out of 5", "about 40" and "5 years old", or a number that measures its head."""
    assert branch.head is not None
    has_number = any(node.tag == "CD" for node in branch.subtree())
    is_circumstance = branch.label == "prep" and branch.head.tag.startswith("V")
    is_measure = has_number and not is_circumstance and not is_clause(branch)
    return is_measure or any(node.tag == "CD" for node in branch.head.lineage())


def _is_aside(branch: Node, sentence: list[Node]) -> bool:
    """In brackets, or a remark on a noun that commas set off."""
    before, after = _neighbours(branch, sentence)
    if before == "(" and after == ")":
        return True
    if before != "," or after not in (",", ".", "!", ""):
        return False
    if branch.label == "relcl":
        return _has(branch.subtree()[:2], _set("which who whose whom where"))
    # The parser takes many a list for an apposition. A true one names its noun, or describes a name.
    assert branch.head is not None
    is_description = branch.head.tag.startswith("NNP") and bool(branch.having("det", "poss"))
    return branch.label == "appos" and is_description and not branch.having("conj", "appos")


def _narrows_a_claim(head: Node, sentence: list[Node]) -> bool:
    """Under "not", "if" or "every", and in a subject, a dropped word makes the sentence claim more."""
    for node in head.lineage():
        near = [node, *node.children]
        for part in node.having(*_SUBJECTS, "dobj", "attr", "acomp"):
            near += part.children
        is_superlative = any(word.tag in ("JJS", "RBS") for word in near)
        is_condition = _has([node, *node.having("mark", "advmod")], _CONDITIONS)
        if node.label in _SUBJECTS or is_superlative or is_condition or _has(near, _NEGATIONS | _LIMITS):
            return True
    return _has(sentence, _set("?"))


def _is_connective(branch: Node, sentence: list[Node]) -> bool:
    """An opening "However," or "In addition,", which points to a sentence that the summary may lack."""
    words = [node.word for node in branch.subtree() if not node.is_punctuation]
    is_link = " ".join(words) in _CONNECTIVE_PHRASES or all(word in _IDLE_ADVERBS for word in words)
    return is_link and _neighbours(branch, sentence) in (("", ","), (",", ","))


def _is_idle_adverb(branch: Node, head: Node) -> bool:
    if branch.word == "as":
        return any(phrase.word == "as" for phrase in head.having("prep"))
    is_idle = all(node.word in _IDLE_ADVERBS for node in branch.subtree() if not node.is_punctuation)
    is_complement = branch.index > head.index and not head.having(*_COMPLEMENTS)
    return is_idle and not is_complement and head.word not in ("much", "many")


def _is_loose_phrase(branch: Node, head: Node) -> bool:
    """A phrase of time or place that its head does not need."""
    if branch.word == "as":
        return _has(branch.children, _set("possible"))
    if branch.word not in _LOOSE_PREPOSITIONS or not branch.having("pobj"):
        return False
    if any(node.word in _PLACING_VERBS or node.having("expl") for node in head.lineage()):
        return False
    if head.tag.startswith("NN"):
        # "A rise in prices" needs its phrase, and "a hotel near the station" does not.
        return branch.word not in ("in", "on") or any(node.tag == "NNP" for node in branch.having("pobj"))
    is_complete = head.having("dobj", "attr", "acomp") or any(
        p.index < branch.index for p in head.having("prep")
    )
    return head.tag.startswith("V") and bool(is_complete)


def _is_spare_conjunct(branch: Node, head: Node) -> bool:
    """The rest of a list joined by "and", where the first member is complete without it."""
    joiners = [*head.having("cc"), *(node for node in branch.subtree() if node.label == "cc")]
    if not joiners or any(node.word not in ("and", "&") for node in joiners) or len(head.having("conj")) > 1:
        return False
    if head.label in ("conj", "compound", "nmod", "amod") or head.having("preconj"):
        return False
    if any(node.index > branch.index and not node.is_punctuation for node in head.children):
        return False  # what follows belongs to both
    if head.tag.startswith("V"):
        return (is_clause(head) and is_clause(branch)) or bool(head.having(*_COMPLEMENTS))
    if head.tag.startswith("NN"):
        is_object = head.label == "dobj" or (
            head.head is not None and head.head.word in ("including", "like")
        )
        return (
            is_object
            and branch.tag.startswith("NN")
            and bool(branch.having("det", "amod", "compound", "conj"))
        )
    return head.tag.startswith("JJ") and branch.tag.startswith("JJ")


def _is_spare_clause(branch: Node, sentence: list[Node]) -> bool:
    """A reason, a concession or a participle's remark, set off by commas."""
    before, after = _neighbours(branch, sentence)
    is_set_off = before in ("", ",") and after in (",", ".", "!", "")
    is_remark = branch.tag == "VBG" and before == ","
    return is_set_off and (is_remark or _has(branch.having("mark"), _set("because since although though so")))

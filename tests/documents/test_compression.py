import pytest

from summarizer_core.text.compression import compress
from summarizer_core.text.tree import build_tree, parse

# The paper's figure is lost. This tree and these scores fit what its prose says of them.
EXAMPLE = [
    ("He", "PRP", "nsubj", 1, 0.0),
    ("said", "VBD", "ROOT", 1, 0.0),
    ("the", "DT", "det", 3, 0.0),
    ("Corps", "NNP", "nsubj", 5, 0.4),
    ("has", "VBZ", "aux", 5, 0.0),
    ("toughened", "VBN", "ccomp", 1, 0.3),
    ("regulations", "NNS", "dobj", 5, 0.5),
    ("since", "IN", "prep", 5, 0.0),
    ("1996", "CD", "pobj", 7, 0.02),
    (",", ",", "punct", 5, 0.0),
    ("requiring", "VBG", "advcl", 5, 0.2),
    ("the", "DT", "det", 12, 0.0),
    ("damage", "NN", "dobj", 10, 0.3),
    ("as", "RB", "advmod", 14, 0.0),
    ("small", "JJ", "oprd", 10, 0.1),
    ("as", "IN", "prep", 14, 0.0),
    ("possible", "JJ", "amod", 15, 0.01),
    (".", ".", "punct", 1, 0.0),
]


def compress_example(bigrams, **scores):
    spaces = ["" if index in (8, 16, 17) else " " for index in range(len(EXAMPLE))]
    tree = build_tree([(row[0], space, *row[1:4]) for row, space in zip(EXAMPLE, spaces, strict=True)])
    by_node = [scores.get(row[0], row[4]) for row in EXAMPLE]
    return compress(tree, by_node, 0.02, lambda *pair: bigrams.get(pair, 0))


def test_the_papers_worked_example():
    result = compress_example({("as", "possible"): 5, ("the", "damage"): 3})
    assert result.text == "The Corps has toughened regulations, requiring the damage small."
    dropped = [piece.text.strip() for piece in result.pieces if not piece.is_kept]
    assert dropped == ["He said", "since 1996", "as", "as possible"]


def test_a_branch_stays_for_its_score_or_for_smoothness():
    assert "since 1996" in compress_example({}, since=0.03).text
    assert "since 1996" in compress_example({("regulations", "since"): 2, ("1996", ""): 1}).text
    assert compress_example({}, said=0.1).text.startswith("He said the Corps")


def harshest(sentence, worth=""):
    """Compress with every word worthless but one."""
    tree = build_tree(*parse([sentence]))
    result = compress(tree, [float(node.text == worth) for node in tree], 0.01, lambda *pair: 0)
    assert "".join(piece.text for piece in result.pieces) == sentence
    return result.text


@pytest.mark.parametrize(
    ("sentence", "worth", "expected"),
    [
        ("However, the room was very small.", "", "The room was small."),
        ("The bridge, which opened in 1932, carries eight lanes.", "", "The bridge carries eight lanes."),
        ("The agency (a state body) hired 40 people in March.", "", "The agency hired 40 people."),
        ("Officials said that the river flooded the town.", "river", "The river flooded the town."),
        ("The room was clean, and the beds were soft.", "beds", "The beds were soft."),
        ("The room was clean, and the beds were soft.", "room", "The room was clean."),
        ("The team, however, won the cup.", "", "The team won the cup."),
    ],
)
def test_what_is_spare_goes_with_its_punctuation(sentence, worth, expected):
    assert harshest(sentence, worth) == expected


@pytest.mark.parametrize(
    ("sentence", "worth"),
    [
        ("The screen is not very bright.", "bright"),
        ("The drug didn't cure patients in the trial.", "drug"),
        ("The staff never cleaned the room during our stay.", "room"),
        ("The battery hardly lasts two hours.", "battery"),
        ("It is no longer available.", "available"),
        ("Sales rose by about 5 percent.", "Sales"),
        ("She gave it 3 out of 5 stars.", "stars"),
        ("Patients who smoke have a high risk.", "risk"),
        ("Prices in London doubled.", "Prices"),
        ("The alarm rings if the door is open.", "alarm"),
        ("He denied that the firm paid bribes.", "bribes"),
        ("Nobody said the plan works.", "plan"),
        ("Critics claim the vaccine causes harm.", "vaccine"),
        ("You pay the fine, or the court takes the car.", "court"),
        ("The room was cheap but filthy.", "cheap"),
        ("The former president almost lost the vote.", "vote"),
        ("It is an extremely good phone.", "phone"),
        ('She wrote "the room was very small" twice.', "wrote"),
        ("Parking is, in my view, dear.", "dear"),
        ("We liked the battery, however the charger broke.", "charger"),
        ("The button lets you select left and right.", "button"),
        ("They sold the shares at 5 dollars.", "shares"),
        ("He falsely said the firm paid bribes.", "bribes"),
        ("We get sparse vectors as columns in R.", "vectors"),
        ("The room was as big as a closet.", "room"),
        ("It recalculates a route quickly.", "route"),
        ("It ran for 6 hours of watching videos, checking email and writing.", "hours"),
        ("In these works, the best-performing systems require supervision.", "systems"),
        ("The screen is great to look at both during the day and at night.", "screen"),
        ("That is the road which you are on.", "road"),
    ],
)
def test_what_carries_the_meaning_stays(sentence, worth):
    assert harshest(sentence, worth) == sentence

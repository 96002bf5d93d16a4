"""What the kept folder holds, and what the parts do with it."""

SOLO_PROJECT, TEAM_PROJECT, SCORES = "large.pickset", "team.pickset", "scores.npy"
GOLD, TEXT, NEW_PHOTOS = "gold.jsonl", "text.txt", "new photos"
PHRASE = "a quiet evening by the water"
GUEST = "summarizer 1"
IMPORTED = ("votes", "coco", "open-images", "cvat", "dataset")
"""Each is kept under its format's name."""
FROM_OTHER_TOOLS = ("voc", "yolo", "labelme", "turk.csv", "turk.xlsx")
EXPORTED = ("labels", "votes", "gold", "coco", "open-images", "cvat", "xmp", "features", "report", "dataset")

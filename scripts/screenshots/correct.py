"""The pictures in the annotator's guide."""

from support.correcting import press_seeing, wait_for_page, wait_for_photo
from support.window import go_to


def capture(window, save):
    correct = go_to(window, "Correct")
    wait_for_photo(correct)
    press_seeing(correct, "Escape", *["Return"] * 6)
    save("correct")
    correct.go_to_subject("fish")
    wait_for_page(correct)
    save("correct-by-concept")

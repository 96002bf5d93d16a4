"""The pictures of the lead's guide."""

from support.window import go_to, press


def capture(window, save):
    go_to(window, "Overview")
    press("Escape")
    save("overview")
    go_to(window, "Consensus")
    save("disputes")
    press("G")
    save("agreement")

"""What the demo album's photos show, by their numbers. Model-labelled, from a contact sheet."""

FISH = {10, 12, 22, 27, 46, 48, 70, 83, 86, 87, 90, 93, 95, 96}
WINDMILLS = {2, 7, 11, 15, 17, 25, 29, 41, 54, 66, 69, 76, 88, 99}
ANIMALS = {
    *FISH,
    *(3, 4, 5, 6, 8, 9, 14, 19, 20, 30, 32, 35, 36, 38, 42, 50),
    *(55, 59, 60, 65, 67, 71, 72, 73, 74, 77, 78, 80, 81, 91, 94, 97),
}
FOUR_FISH, FOUR_WINDMILLS, FOUR_MONUMENTS = (10, 12, 22, 27), (2, 7, 11, 15), (1, 13, 16, 18)
SMALL_ALBUM = (*FOUR_FISH, *FOUR_WINDMILLS, *FOUR_MONUMENTS)


def photo_name(number):
    return f"photo_{number:03}.jpg"


def photo_number(photo):
    return int(photo.path[6:9])

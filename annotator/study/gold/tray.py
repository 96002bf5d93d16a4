"""One summarizer's answer to one task, as it takes shape."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from annotator.errors import UserError
from annotator.study.gold.tasks import BarReason, Task
from annotator.study.gold.verification import Picks, contested_picks, unusable_picks
from annotator.study.wording import counted


class BarredError(UserError):
    """A pick was stopped by a label that the summarizer may dispute."""

    def __init__(self, reason: str, image_id: int) -> None:
        super().__init__(reason)
        self.image_id = image_id


@dataclass
class Tray:
    task: Task
    usable: Container[int]
    picks: Picks = field(default_factory=Picks)
    submitted: Picks | None = None
    asked_again: bool = False
    """The lead wants another summary in place of the submitted one."""
    edited: Sequence[int] = ()
    """The submitted photos whose picture has changed since."""

    @property
    def is_done(self) -> bool:
        submitted = self.submitted
        return bool(
            submitted
            and not (
                self.asked_again or self.edited or unusable_picks(self.task, submitted.images, self.usable)
            )
        )

    @property
    def is_changed(self) -> bool:
        """Whether the tray differs from what was submitted."""
        return self.submitted is None or self.picks.images != self.submitted.images

    @property
    def state(self) -> str:
        if self.submitted is None:
            return "draft" if self.picks.images else "to do"
        if not self.is_done:
            return "pick again"
        if self.is_changed:
            return "changed, not submitted"
        return "waits for the lead" if contested_picks(self.task, self.submitted) else "submitted"

    @property
    def request(self) -> str:
        """The message that tells why a submitted task is open again, or ""."""
        if self.submitted is None or self.is_done:
            return ""
        if self.asked_again:
            return "Your summary did not pass, and the lead asks you to pick again."
        if any(image not in self.usable for image in self.submitted.images):
            return "A photo of your summary has left the collection. Pick another, and submit again."
        if self.edited:
            return "A photo of your summary has been edited or replaced. Look at it, and submit again."
        return "The lead has ruled that a photo of your summary is private. Replace it, and submit again."

    def carry_on_from(self, earlier: "Tray") -> None:
        """Take the state of the tray that this one replaces, whose last edits may not be stored yet."""
        if self.submitted and earlier.submitted and self.submitted.images != earlier.submitted.images:
            self.asked_again, self.edited = False, ()
        self.picks, self.submitted = earlier.picks, earlier.submitted or self.submitted
        self.without_lost_photos()

    def without_lost_photos(self) -> "Tray":
        self._arrange([image for image in self.picks.images if image in self.usable])
        return self

    def toggle(self, image_id: int) -> None:
        if image_id in self.picks.images:
            self._arrange([image for image in self.picks.images if image != image_id])
        else:
            self._check_room()
            self._check_photo(image_id)
            self._arrange([*self.picks.images, image_id])

    def dispute(self, image_id: int) -> None:
        """Pick a barred photo and dispute its label. The summary will wait for the lead."""
        if image_id not in self.picks.images:
            self._check_room()
            self._arrange([*self.picks.images, image_id])
        self.picks = self.picks._replace(disputed=self.picks.disputed | {image_id})

    def move(self, place: int, to: int) -> None:
        images = list(self.picks.images)
        if 0 <= place < len(images) and 0 <= to < len(images):
            images.insert(to, images.pop(place))
            self._arrange(images)

    def spend(self, seconds: float) -> None:
        self.picks = self.picks._replace(seconds=self.picks.seconds + seconds)

    def submit(self) -> None:
        if missing := self.task.size - len(self.picks.images):
            raise UserError(
                f"Pick {counted(missing, 'more photo')}: this summary needs exactly {self.task.size}."
            )
        if self.submitted and not self.is_changed and self.is_done:
            raise UserError("This summary is submitted already. Change it to submit again.")
        if self.submitted and self.asked_again and set(self.picks.images) == set(self.submitted.images):
            raise UserError("These photos did not pass. Change at least one.")
        # Labels may have changed since the photos were picked.
        for place, image_id in enumerate(self.picks.images):
            self._check_photo(image_id, f"Pick {place + 1}: ")
        self.submitted, self.asked_again, self.edited = self.picks, False, ()

    def _check_room(self) -> None:
        if len(self.picks.images) >= self.task.size:
            raise UserError("The tray is full. Remove a photo first, or submit.")

    def _check_photo(self, image_id: int, which: str = "") -> None:
        if image_id in self.task.seen:
            raise UserError(f"{which}This photo was seen already. Pick one that adds something new.")
        for bar in self.task.bars_on(image_id):
            if bar.reason is BarReason.RULED:
                raise UserError(f"{which}{bar.explanation} Pick another.")
            if image_id not in self.picks.disputed:
                raise BarredError(f"{which}{bar.explanation} This task keeps that private.", image_id)

    def _arrange(self, images: list[int]) -> None:
        self.picks = self.picks._replace(
            images=tuple(images), disputed=self.picks.disputed.intersection(images)
        )

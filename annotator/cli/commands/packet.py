"""pickset packet."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.arguments import ProjectArgument, opened
from annotator.console import notice, progress_bar, result, result_table
from annotator.study.wording import counted

commands = typer.Typer()
packet = typer.Typer(name="packet", help="Work as a team with no server.", rich_markup_mode=None)
commands.add_typer(packet)


@packet.command()
def make(
    project: ProjectArgument,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The person who gets the packet.")],
    out: Annotated[Path, typer.Argument(metavar="OUT.pickset", help="A new file, or their earlier packet.")],
) -> None:
    """Make one person's packet."""
    from annotator.workflows.project.people import find_person
    from annotator.workflows.team.packets.making import make_packet

    with opened(project) as current, progress_bar() as progress:
        made = make_packet(current, find_person(current, name), out, progress)
    result(str(made))


@packet.command("make-all")
def make_all(project: ProjectArgument, folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Make a packet for everyone who has work left."""
    from annotator.workflows.team.packets.making import make_packets

    with opened(project) as current, progress_bar() as progress:
        for made in make_packets(current, folder, progress):
            result(str(made))


@packet.command()
def merge(
    project: ProjectArgument,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PACKET...", help="Packets, work files, or folders or zips of them."),
    ],
) -> None:
    """Bring people's work into the project, or a later packet into your own."""
    from annotator.workflows.team.packets import merging

    with opened(project) as current, progress_bar() as progress:
        outcome = merging.merge(current, paths, progress)
    for report in outcome.merged:
        result(str(report))
    for reason in outcome.refused:
        notice(f"pickset: {reason}")
    if outcome.refused:
        raise typer.Exit(1)


@packet.command()
def send(
    own: Annotated[str, typer.Argument(metavar="PACKET")],
    out: Annotated[Path, typer.Argument(metavar="OUT.pickset-work", help="The file to send to the lead.")],
) -> None:
    """Write your answers, without the photos, to a small work file for the lead."""
    from annotator.workflows.team.packets.receiving import send_work

    with opened(own) as current:
        result(f"{out}: {counted(send_work(current, out), 'answer')}")


@packet.command("list")
def list_packets(project: ProjectArgument) -> None:
    """Show whose packets are still out."""
    from annotator.workflows.team.packets.making import packet_status, recipients

    with opened(project) as current:
        result_table(
            ["Name", "Packet"], [[person.name, packet_status(sent)] for person, sent in recipients(current)]
        )

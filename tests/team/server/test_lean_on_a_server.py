from annotator.store import assignments, consensus, people
from annotator.workflows.labels.consensus import settled_labels
from annotator.workflows.project.overview import study_overview
from annotator.workflows.project.people import set_reinstated
from annotator.workflows.project.projects import open_project
from annotator.workflows.refresh import refresh
from support.lean import CAREFUL, LAZY, LeanStudy
from support.postgres import Team


def test_members_answer_their_own_questions_and_see_no_settled_label(postgres, album):
    study = LeanStudy(album, [CAREFUL] * 4 + [LAZY])
    team = Team(postgres, album)
    members = {person: open_project(team.url_of(person.name)) for person in study.team}
    with team.project as lead:
        for person, project in members.items():
            study.correct(project, person)
        refresh(lead)
        assert settled_labels(lead)
        for person, project in members.items():
            assert {each.person_id for each in assignments.questions(project, 1)} <= {person.id}
            assert not consensus.stored_labels(project)
        while sum(study.answer(project, person) for person, project in members.items()):
            refresh(lead)
        before, after = study.mistakes(lead)
        assert after < before / 10
        assert study_overview(lead).accuracy
    for project in members.values():
        project.close()


def test_a_member_who_is_reinstated_gets_photos_again_and_is_not_told(postgres, album):
    study = LeanStudy(album, [LAZY] + [CAREFUL] * 4)
    lazy = study.team[0]
    refresh(album)
    for person in study.team:
        study.correct(album, person, most=25)
    team = Team(postgres, album)
    with team.project as lead, open_project(team.url_of(lazy.name)) as member:
        refresh(lead)
        assert not study.correct(member, lazy)
        set_reinstated(lead, lazy, reinstated=True)
        refresh(lead)
        assert study.correct(member, lazy)
        assert [each.outcome for each in study_overview(lead).careless] == ["reinstated"]
        assert not any(person.reinstated for person in people.everyone(member))

"""What would be lost if a project went back to how it was saved, in a user's words."""

from dataclasses import replace

from bigram_gui.core.errors import quoted
from bigram_gui.project.project import Project, ProjectList

_PARTS = {
    "sampler": "the sampler's settings",
    "sheets": "the stimulus sheets",
    "scoring": "the words to score and their settings",
    "study": "the study's words and settings",
    "matched": "your marks on the matched words",
    "pseudowords": "your marks on the pseudowords",
    "answers": "your answers in the lesson",
    "task": "the task",
    "written_answer": "your answer to the task",
    "network": "the network's settings",
    "draft": "your network's code",
    "experiment": "the experiment's settings",
    "chosen_id": "the choice of list",
}


def differences(saved: Project | None, now: Project) -> list[str]:
    """Name what differs between the saved project and this one. Empty only if they are equal."""
    if saved is None:
        return ["the recovered work"]
    found = []
    for each in now.lists:
        found += _in_list(saved.find(each.id), each)
    found += [f"the removal of {quoted(old.name)}" for old in saved.lists if not now.find(old.id)]
    if saved.names != now.names:
        found.append("the cast" if saved.shortlist != now.shortlist else "the names")
    sources = [*(each.id for each in now.lists), *(each.id for each in now.world.patterns)]
    if any(saved.naming_of(each) != now.naming_of(each) for each in sources):
        found.append("the settings for making names")
    if saved.world.patterns != now.world.patterns:
        found.append("the patterns")
    if saved.world.avoided != now.world.avoided:
        found.append("the names to avoid")
    found += [words for part, words in _PARTS.items() if getattr(saved, part) != getattr(now, part)]
    if not found and saved != now:
        return ["your changes"]
    return list(dict.fromkeys(found))


def _in_list(saved: ProjectList | None, now: ProjectList) -> list[str]:
    if saved is None:
        trained = [fitted.name for fitted in now.models if fitted.trained]
        return [
            f"the list {quoted(now.name)}",
            *trained,
            *["its experiments"] * bool(now.experiments),
        ]
    found = []
    if saved.name != now.name:
        found.append(f"the name {quoted(now.name)}")
    if saved.dataset.listed is not now.dataset.listed:
        found.append(f"the words of {quoted(now.name)}")
    elif saved.dataset.vocabulary.merges != now.dataset.vocabulary.merges:
        found.append("the merged pairs")
    elif not saved.dataset.is_split_like(now.dataset):
        found.append("the held-out words")
    for fitted in now.models:
        old = saved.model(fitted.id)
        if old and not fitted.trained:  # counting again follows from the changes above
            old = replace(fitted, recipe=old.recipe, custom_name=old.custom_name)
        if old != fitted:
            found.append(fitted.name)
    found += [f"the removal of {old.name}" for old in saved.models if not now.model(old.id)]
    if saved.experiments != now.experiments:
        found.append("the experiments")
    if saved.current_id != now.current_id and now.current.name not in found:
        found.append("the choice of model")
    return found

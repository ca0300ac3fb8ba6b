"""What would be lost if a project went back to how it was saved, in a user's words."""

from dataclasses import fields, replace

from bigram_gui.core.errors import quoted
from bigram_gui.project.project import Project, ProjectList

_PARTS = {
    "shortlist": "the shortlist",
    "sampler": "the sampler's settings",
    "naming": "the settings for making names",
    "sheets": "the stimulus sheets",
    "chosen_id": "the choice of list",
}


def differences(saved: Project | None, now: Project) -> list[str]:
    """Empty only where the two are equal."""
    if saved is None:
        return ["the recovered work"]
    found = []
    for each in now.lists:
        found += _in_list(saved.find(each.id), each)
    found += [f"the removal of {quoted(old.name)}" for old in saved.lists if not now.find(old.id)]
    for part in (each.name for each in fields(Project) if each.name in _PARTS):
        if getattr(saved, part) != getattr(now, part):
            found.append(_PARTS[part])
    if not found and saved != now:
        return ["your changes"]
    return list(dict.fromkeys(found))


def _in_list(saved: ProjectList | None, now: ProjectList) -> list[str]:
    if saved is None:
        return [f"the list {quoted(now.name)}", *(f.name for f in now.models if f.trained)]
    found = []
    if saved.name != now.name:
        found.append(f"the name {quoted(now.name)}")
    if saved.dataset.listed is not now.dataset.listed:
        found.append(f"the words of {quoted(now.name)}")
    elif not saved.dataset.is_split_like(now.dataset):
        found.append("the held-out words")
    for fitted in now.models:
        old = saved.model(fitted.id)
        if old and not fitted.trained:  # counting again follows from the changes above
            old = replace(fitted, recipe=old.recipe, custom_name=old.custom_name)
        if old != fitted:
            found.append(fitted.name)
    found += [f"the removal of {old.name}" for old in saved.models if not now.model(old.id)]
    if saved.current_id != now.current_id and now.current.name not in found:
        found.append("the choice of model")
    return found

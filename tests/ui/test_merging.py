from scripts.driving import settle
from tests.ui.user import answer, click, dialog_of, go_to, plain, shown


def test_the_commonest_pair_leads_to_its_cell_and_merges_in_one_undo(window):
    workspace, page = window.workspace, go_to(window, "Table").table
    before = workspace.own
    assert plain(page.commonest.first).startswith("n → . (6,791)")
    click(page.commonest.more)
    page.commonest.table.select(0)
    settle(window)
    assert (plain(page.inspector.title), page.inspector.merge.isEnabled()) == ("n → .", False)
    page.commonest.table.select(2)
    settle(window)
    click(page.inspector.merge)
    assert (plain(page.inspector.title), len(workspace.dataset.vocabulary)) == ("an → .", 28)
    assert workspace.unsaved() == ["the merged pairs"]
    page.merge.menu().actions()[1].trigger()
    dialog_of(window).setIntValue(3)
    answer(window, "OK")
    assert len(workspace.current.model.vocabulary) == 31
    per_letter = shown(go_to(window, "Compare").table, "Training NLL\nper letter")
    assert float(per_letter[0]) < before.chosen.current.train_nll < workspace.current.train_nll
    for _ in range(2):
        workspace.undo()
        settle(window)
    assert workspace.own == before


def test_training_after_a_merge_chooses_the_pairs_again_and_says_so(window):
    workspace = window.workspace
    workspace.merge(50)
    settle(window)
    on_every_word = workspace.dataset.vocabulary
    train = go_to(window, "Train")
    train.choose("mlp")
    settle(window)
    train.settings.steps.setValue(5)
    told = []
    workspace.told.connect(told.append)
    click(train.start)
    assert workspace.current.trained
    assert workspace.current.model.vocabulary == workspace.dataset.vocabulary != on_every_word
    assert "pairs were chosen again" in told[-1]
    workspace.undo()
    settle(window)
    assert workspace.dataset.vocabulary == on_every_word


def test_other_words_or_tokens_hide_the_test_loss_again(window):
    window.workspace.set_holdout(1)
    page = go_to(window, "Compare").models
    click(page.show_test)
    assert "Test NLL" in [column.title for column in page.table.columns]
    window.workspace.merge(1)
    settle(window)
    assert not [column for column in page.table.columns if "Test" in column.title]


def test_a_merge_selects_what_follows_it_most_and_a_new_seed_is_its_own_step(window):
    workspace, page = window.workspace, go_to(window, "Table").table
    ids = workspace.dataset.vocabulary.ids
    workspace.select_cell((ids["a"],), ids["r"])
    settle(window)
    click(page.inspector.merge)
    assert plain(page.inspector.title) == "ar → i"
    for seed in (1, 2):
        workspace.set_holdout(seed)
        settle(window)
    labels = [step.label for step in workspace.timeline.past[-2:]]
    assert labels == ["Hold out words", "Change the split's seed"]

from pathlib import Path


def test_a_networks_graph_is_written_for_graphviz_and_counts_have_none(bigram):
    Path("words.txt").write_text("\n".join(a + b for a in "abcde" for b in "fghij"))
    bigram("export --data words.txt --model transformer --steps 1 --format dot -o net.dot")
    text = Path("net.dot").read_text("utf-8")
    assert '"Embedding 2" [label="position\\nEmbedding\\n[T, 32]' in text
    assert '"Embedding 2" -> "add 1"' in text
    assert "has no network" in bigram("export --format dot -o counts.dot", fails=True)
    assert not Path("counts.dot").exists()

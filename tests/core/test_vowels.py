import re

import pytest

from bigram_gui import BigramError, Counts
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.shapes import like_template, with_syllables
from bigram_gui.core.sampling.vowels import find_vowels, vowel_text
from bigram_gui.core.text.vocabulary import Vocabulary
from tests.helpers import dataset_of, draw, fit

PHONEMES = {"tokens": "spaces", "keep_case": True}


def passes(automaton, dataset, word):
    state = 1
    for token in dataset.vocabulary.encode(word):
        state = automaton.table[state, token]
    return automaton.accepts[state]


@pytest.mark.parametrize(
    ("words", "spelling", "vowels"),
    [
        ("lynn,mary,owen", {}, "a e o y"),
        ("ayşe,kaya,ılgın,gül", {}, "a e ü ı"),
        ("cwm,bwlch,tŷ", {}, "w ŷ"),
        ("Émile,Søren,O'Neil", {"keep_case": True}, "O e i É ø"),
        ("андрей,юлия,пётр", {}, "а е и ю я ё"),
        ("νίκος,ελένη", {}, "έ ί ε η ο"),
        ("きょうこ,けん", {}, "う き け こ"),
        ("민준,서", {}, "민 서 준"),
        ("राम,वाक्", {}, "म रा वा"),
        ("K AE1 T,Y UW0,W ER D", PHONEMES, "AE1 ER UW0"),
        ("tʃ aɪ l d,ʃ iː p", PHONEMES, "aɪ iː"),
        ("p5,b§,@f@,d2,8it,l8i,mER", {"keep_case": True}, "2 5 @ E i §"),
        ("k { t,d Q g,k V p,b @U t,b 3: d", PHONEMES, "3: @U Q V {"),
        ("m a 1,m a n 3,l i 3,t a 3", PHONEMES, "a i"),
        ("Vlad,Anna", {"keep_case": True}, "A a"),
        ("r2d2,anna", {}, "a"),
        ("ᚱᚢᚾᚨ,ᛏᚨᚱᚨ,ᚾᚢᛏᚢ,ᛗᚨᚾᚢ,ᛚᚨᛗᚨ,ᛚᚢ", {}, "ᚢ ᚨ"),
    ],
)
def test_the_vowels_come_from_the_list(words, spelling, vowels):
    assert vowel_text(dataset_of(words.split(","), **spelling)) == vowels


def test_a_model_may_know_vowels_that_the_list_lacks():
    dataset = dataset_of(["anna"])
    wider = Vocabulary(("", *"anwyzé"), dataset.vocabulary.spelling)
    assert find_vowels(dataset, wider) == ("a", "y", "é")


def test_typed_vowels_replace_the_lists_and_cover_their_accents():
    dataset = dataset_of(["lynn", "rené", "ада", "йи"])
    assert find_vowels(dataset, typed="E, lи") == ("e", "l", "é", "и")
    assert find_vowels(dataset_of(["K AE1 T"], **PHONEMES), typed="ae") == ("AE1",)
    with pytest.raises(BigramError, match="None of the vowels “q”"):
        find_vowels(dataset, typed="q")


@pytest.mark.parametrize(
    ("word", "spelling", "count"),
    [
        ("aurelia", {}, 3),
        ("zoë", {}, 2),
        ("jo-ann", {}, 2),
        ("きょうこ", {}, 3),
        ("K EY AA S", PHONEMES, 2),
    ],
)
def test_syllables(word, spelling, count):
    dataset = dataset_of([word], **spelling)
    automata = [with_syllables(n, dataset.vocabulary, find_vowels(dataset)) for n in range(1, 5)]
    fits = [n for n, task in enumerate(automata, 1) if passes(finish(task), dataset, word)]
    assert fits == [count]


@pytest.mark.parametrize(
    ("template", "words", "spelling", "passing"),
    [
        ("CVCV", "rené,mara,anna,j-jo,maras", {}, "rené,mara"),
        ("cvcv", "mara,cvcv", {}, "mara"),
        ("MV*a", "mara,mia,ma,tara", {}, "mara,mia"),
        ("V?C", "a-b,abb,aba", {}, "a-b,abb"),
        (r"\CVC", "Cal,Hal", {"keep_case": True}, "Cal"),
        ("CV T", "K AE T,V AE T,K AE D", PHONEMES, "K AE T,V AE T"),
        (r"\V V C", "K AE T,V AE T", PHONEMES, "V AE T"),
    ],
)
def test_templates(template, words, spelling, passing):
    dataset = dataset_of(words.split(","), **spelling)
    automaton = finish(like_template(template, dataset.vocabulary, find_vowels(dataset)))
    assert ",".join(w for w in words.split(",") if passes(automaton, dataset, w)) == passing


def test_the_sampler_takes_a_template_syllables_and_vowels(few_names):
    fitted = fit(Counts(), few_names)
    words = draw(fitted, template="C*a", syllables=2, vowels="aeiou").words
    assert len(words) == 20
    assert all(re.fullmatch("[^aeiou]+[aeiou]+[^aeiou]+[aeiou]*a", word) for word in words)
    with pytest.raises(BigramError, match="the template: “é” is not among"):
        draw(fitted, template="Cé")

import pytest
from gpt2_strategies import (
    AWKWARD,
    END,
    LARGE_TOKENIZER,
    PROSE,
    cut_down,
    encodings,
    joined,
    unicode_texts,
)
from hypothesis import example, given, settings

ABC = {"a": 0, "b": 1, "c": 2}


@pytest.mark.points(4)
@settings(max_examples=25)
@given(encodings("abc"))
@example(("aaaa", {"a": 0, "aa": 1, "aaa": 2}, [("a", "a"), ("aa", "a")], []))
@example(("abc", ABC | {"bc": 3, "ab": 4}, [("b", "c"), ("a", "b")], []))
@example(("abc", ABC | {"ab": 3, "bc": 4, "abc": 5}, [("a", "b"), ("b", "c"), ("a", "bc")], []))
def test_merge_order(student, reference, case):
    """Merges apply in the order of the list, not by longest match or from the left."""
    assert list(student.encode(*case)) == reference.encode(*case)


@pytest.mark.points(1)
@settings(max_examples=10)
@given(encodings("ab", shuffled=True))
@example(("abc", ABC | {"bc": 50_000, "ab": 7}, [("b", "c"), ("a", "b")], []))
@example(("fizz", *LARGE_TOKENIZER, []))
def test_any_numbering(student, reference, case):
    """Ids come from the vocabulary, however large it is and however it is numbered."""
    assert list(student.encode(*case)) == reference.encode(*case)


@pytest.mark.points(2)
@settings(max_examples=15)
@given(encodings("aĠ."))
@example(("a.", {"a": 0, ".": 1, "a.": 2}, [("a", ".")], []))
@example(("  a", {"a": 0, "Ġ": 1, "ĠĠ": 2, "Ġa": 3}, [("Ġ", "Ġ"), ("Ġ", "a")], []))
def test_pieces(student, reference, case):
    """No merge reaches from one piece into the next."""
    assert list(student.encode(*case)) == reference.encode(*case)


@pytest.mark.points(2)
@settings(max_examples=12)
@given(joined(["<s>", "<é s>", "s", " ", "<", "<s"], 5))
@example("s  <s> s")
@example("<é s>")
def test_special_tokens(student, reference, text):
    """A special token is one id if it is listed as special, and ordinary text if it is not."""
    vocab = {token: i for i, token in enumerate(["<s>", "<é s>", *"<>sÃ©Ġ", "ĠĠ", "Ġs"])}
    for special_tokens in (["<s>", "<é s>"], []):
        case = (text, vocab, [("Ġ", "Ġ"), ("Ġ", "s")], special_tokens)
        assert list(student.encode(*case)) == reference.encode(*case)


@pytest.mark.points(1)
def test_calls_are_independent(student):
    """Each call returns a new list, and leaves the tokenizer as it was."""
    vocab = ABC | {"ab": 3, "bc": 4}
    first = student.encode.watch("abc", vocab, [("a", "b")], [])
    ids = first.value
    assert student.encode("abc", vocab, [("b", "c")], []) != ids, "other merges must give other ids"
    assert first.value == ids, "a later call changed the list that this call returned"
    case = ("abc", vocab, [("b", "c"), ("a", "b")], [])
    assert student.encode.arguments_after(*case) == case, "encode changed what it was given"


@pytest.mark.points(2)
@settings(max_examples=12)
@given(unicode_texts())
@example("")
@example(f"The ferry's late.{END}We'll wait.")
@example(AWKWARD)
def test_any_text(student, reference, text):
    """Any text gets the right ids, even one unlike the training text."""
    vocab, merges = reference.train([PROSE, "🙂🙂🙂 пять пять"], 280, [END])
    vocab = cut_down(vocab, reference.to_symbols(text.encode()), [END])
    merges = [pair for pair in merges if "".join(pair) in vocab]
    case = (text, vocab, merges, [END])
    assert list(student.encode(*case)) == reference.encode(*case)

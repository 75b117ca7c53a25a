from madeby.archive.near_copies import NearCopies, signature


def collected(texts):
    copies = NearCopies()
    for name, text in texts.items():
        copies.add(name, text)
    return copies


def test_lightly_edited_copies_are_grouped_and_nothing_else(prose):
    texts = {f"own{i}": prose(i) for i in range(200)}
    for i in range(0, 200, 10):
        words = prose(i).upper().split()
        words[::15] = ["zebra"] * 8
        texts[f"copy{i}"] = "\n".join(words)
    assert collected(texts).groups() == [[f"own{i}", f"copy{i}"] for i in range(0, 200, 10)]


def test_a_shared_prompt_or_a_short_answer_is_no_copy(prose):
    texts = {str(i): f"{prose(0, 50)} {prose(i)}" for i in range(1, 50)}
    assert collected(texts | {"a": "Yes, I agree.", "b": "Yes, I agree.", "c": ""}).notes() == []
    assert NearCopies().notes() == []


def test_signatures_made_elsewhere_give_the_same_notes(prose):
    copies = NearCopies()
    for name, text in ("a", prose(1)), ("b", "short"), ("c", prose(1)):
        copies.add_signature(name, signature(text))
    assert copies.notes() == ["a and c are near-copies: most of their wording is shared."]


def test_notes_stay_short_for_huge_batches(prose):
    copies, same = NearCopies(), signature(prose(0))
    for i in range(5000):
        copies.add_signature(str(i), same)
    for i in range(220):
        copies.add(f"pair{i}", prose(1 + i // 2))
    first, *_, last = copies.notes()
    assert first.startswith("0, 1, 2, 3, 4, 5, 6, 7, 8 and 4,991 more are")
    assert last == "22 more texts have near-copies in this batch."

from madeby.server.page.cards import card_sections

CARD = """# Title

Opening <script>alert(1)</script> ![a](https://example.org/a.png) [b](javascript:alert(1))

## Measured `accuracy`

| Set | Caught |
| --- | ---: |
| a | 1% |

### Detail

## Training data

```
## not a heading
```
"""


def test_accuracy_is_shown_and_the_rest_is_folded():
    assert [(section.heading, section.essential) for section in card_sections(CARD)] == [
        ("", False),
        ("Measured accuracy", True),
        ("Training data", False),
    ]


def test_a_card_brings_no_markup_pictures_or_inline_styles():
    html = "".join(section.body for section in card_sections(CARD))
    for part in ("<script", "<img", 'href="javascript', "style=", "Title"):
        assert part not in html
    assert '<td class="number">1%</td>' in html
    assert "<h5>Detail</h5>" in html

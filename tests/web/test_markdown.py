import pytest

from web import articles, markdown


@pytest.mark.parametrize("render", [markdown.render, articles.render])
@pytest.mark.parametrize("opening", ["- ", "> ", "> 1. "])
def test_no_text_is_lost_however_deep_it_is_nested(render, opening):
    shown = render(f"{opening * 30}Deepest\n\nAfterwards")

    assert "Deepest" in shown
    assert "<p>Afterwards</p>" in shown

import inspect

from review_app import Review


def test_a_notebook_can_show_the_signature_of_every_method():
    public = {name: method for name, method in inspect.getmembers(Review, callable) if not name.startswith("_")}
    signatures = {name: str(inspect.signature(method)) for name, method in public.items()}
    assert "DataFrame" in signatures["labels"]

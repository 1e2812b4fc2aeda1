"""The figures about a question and its raters, in numbers and in words."""

"""C and assembly as text."""

import re

_COMMENT_OR_STRING = re.compile(r"""/\*.*?(?:\*/|\Z)|//[^\n]*|"(?:\\.|[^"\\\n])*+"?|'\\?.'""", re.DOTALL)


def without_comments(data: bytes) -> str:
    text = data.decode("latin-1").replace("\\\n", "")
    return _COMMENT_OR_STRING.sub(lambda found: " " if found[0][0] == "/" else found[0], text)

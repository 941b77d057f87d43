"""Portuguese search that ignores accents: "arvores" finds "árvores"."""

import unicodedata
from pathlib import Path

import sphinx.search
from sphinx.search.pt import SearchPortuguese

_STEMMERS = Path(sphinx.search.__file__).parent / "minified-js"
_FOLDING_STEMMER = r"""
var Stemmer = function () {
  const stemmer = new PortugueseStemmer();
  this.stemWord = (word) =>
    stemmer.stemWord(word.normalize("NFD").replace(/[\u0300-\u036f]/g, "").replace(/oes$/, "ao"));
};
"""


class AccentBlindSearch(SearchPortuguese):
    """The index (here) and the query (in the page) fold a word in the same way before stemming it."""

    js_stemmer_rawcode = ""
    js_stemmer_code = (
        "\n".join(
            (_STEMMERS / name).read_text("utf-8") for name in ("base-stemmer.js", "portuguese-stemmer.js")
        )
        + _FOLDING_STEMMER
    )

    def stem(self, word: str) -> str:
        letters = unicodedata.normalize("NFD", word.lower())
        folded = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
        # The stemmer knows the plural -ões only with its tilde.
        return super().stem(folded[:-3] + "ao" if folded.endswith("oes") else folded)

"""Makes maths.woff2 from Latin Modern Math. Needs fonttools and brotli.

python3 subset.py /usr/share/texmf/fonts/opentype/public/lm-math/latinmodern-math.otf
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

NAME = "ThetaboxMaths"
NAME_IDS = (1, 4, 6, 16)
PRIMES = range(0x2032, 0x2038)
BOX_DRAWING = range(0x2500, 0x25A0)


def main() -> None:
    font = TTFont(sys.argv[1], recalcTimestamp=False)
    # MathML sets a prime as a superscript, and not every browser then picks the glyph that is drawn for that.
    for table in font["cmap"].tables:
        for prime in PRIMES:
            if (variant := f"{table.cmap.get(prime)}.st") in font.getGlyphOrder():
                table.cmap[prime] = variant

    # The MATH table stays, with every size and piece of the signs that stretch.
    subsetter = subset.Subsetter(
        subset.Options(layout_features=[], hinting=False, desubroutinize=True)
    )
    subsetter.populate(
        unicodes=[letter for letter in font.getBestCmap() if letter not in BOX_DRAWING]
    )
    subsetter.subset(font)

    # The licence asks that a changed font take another name.
    font["CFF "].cff.fontNames = [NAME]
    for record in font["name"].names:
        if record.nameID in NAME_IDS:
            record.string = NAME
    font.flavor = "woff2"
    font.save(Path(__file__).with_name("maths.woff2"))


if __name__ == "__main__":
    main()

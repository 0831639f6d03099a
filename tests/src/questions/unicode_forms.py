"""Prints each assigned character, its kind and its folded form, by Python's own Unicode tables."""

import json
import unicodedata as ud

rows = []
for character in map(chr, range(0x21, 0x110000)):
    category = ud.category(character)
    if category[0] in "CZ":
        continue
    folded = ud.normalize("NFKD", ud.normalize("NFKD", character).casefold())
    if category == "Nd":
        rows.append((character, "digit", str(ud.decimal(character))))
    else:
        rows.append(
            (character, (ud.decomposition(character) + " ").split(" ")[0], folded)
        )
print(json.dumps(rows))

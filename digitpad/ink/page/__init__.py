"""From the pixels of a page to the candidates for its digits, a stage at a time.

    sheet, binarise     pixels → ink
    ruled_lines, repair ink → cleaner ink
    components          ink → its connected patches
    layout              components → lines of writing
    cutting             a line → pieces
    signs               pieces → points, commas and minus signs
    candidates          pieces → 28×28 images, each of which may be one digit

No stage knows what a digit looks like. `reader/lines.py` chooses among the candidates.
"""

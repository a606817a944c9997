"""From the pixels of a page to the candidates for its digits, a stage at a time.

    sheet, binarise     pixels → ink
    ruled_lines, repair ink → cleaner ink
    views               ink → each way to clean it
    components          ink → its connected patches
    layout              components → lines of writing
    cutting             a line → pieces
    signs               pieces → points, commas and minus signs
    candidates          pieces → runs of them, each of which may be one digit
    cutouts             runs → 28×28 images

No stage knows what a digit looks like. `reader/choosing.py` chooses among the candidates.
"""

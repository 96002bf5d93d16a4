"""The concept table, what SigLIP 2 ships with, and the icons. Installs as `annotator.resources`.

The table's classes and hierarchy are adapted from Open Images (Google, CC BY 4.0) and Places365 (MIT CSAIL,
MIT licence). The calibration is fitted to labels of COCO 2017 (Lin et al., CC BY 4.0). The 8-bit ranges are
measured on the demo album.
"""

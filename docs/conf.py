"""Sphinx's settings. `make docs` builds the site from a copy of the manual, with the reference's pages beside it."""

project = html_title = "Ferrofire"
copyright = "Ferrofire's authors, who are independent of ArrayFire's makers"
extensions = ["myst_parser"]
myst_heading_anchors = 3
html_theme = "furo"
html_show_sourcelink = False
nitpicky = True

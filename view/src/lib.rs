//! Blokus Duo positions as text, as SVG and in a web page.

//! A Blokus Duo board in the browser, played by Kado.

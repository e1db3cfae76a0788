//! Blokus Duo tournaments: referee, match server, statistics and reports.

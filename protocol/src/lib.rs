//! The Blokus Duo match protocol and GTP, both ends, over standard I/O and TCP.

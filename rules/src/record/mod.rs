//! Game records, as people save them.

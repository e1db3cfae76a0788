//! Giving the text of a side line a half turn.

use super::side_of;
use super::syntax::Walker;
use crate::{Placement, Symmetry};

/// `tree` with the piece of every move and setup turned, and all else as it was.
pub(super) fn half_turned(tree: &str) -> String {
    let (mut turned, mut copied) = (String::new(), 0);
    for property in Walker::properties_of(tree) {
        let id = property.id.to_ascii_uppercase();
        let values = match id.as_str() {
            "AB" | "AW" | "AE" | "A1" | "A2" => property.values().collect(),
            _ if side_of(&id).is_some() => vec![property.cells().into()],
            _ => continue,
        };
        let pieces = values.iter().map(|cells| Placement::from_cell_list(cells));
        let Ok(pieces) = pieces.collect::<Result<Vec<_>, _>>() else { continue };
        turned.extend([&tree[copied..property.offset], property.id]);
        for piece in pieces {
            turned.extend(["[", &Symmetry::HALF_TURN.placement(piece).cell_list(), "]"]);
        }
        copied = property.end;
    }
    turned + &tree[copied..]
}

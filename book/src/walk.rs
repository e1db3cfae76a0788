//! Reading a whole book back into a draft, by following its moves from the empty board.

use std::collections::HashSet;

use crate::draft::Draft;
use crate::fault::{Fault, Problem};
use crate::format::Table;
use crate::key::Line;
use crate::record::Record;

/// The positions of `table` that lines from the empty board reach, and the faults on the way.
pub(crate) fn walk(table: &Table) -> (Draft, Vec<Fault>) {
    let (mut draft, mut faults) = (Draft::new(table.rules()), Vec::new());
    let root = Line::default();
    let mut seen = HashSet::from([root.key()]);
    let mut waiting = if table.len() == 0 { Vec::new() } else { vec![root] };
    while let Some(line) = waiting.pop() {
        match read(table, &line) {
            Ok(record) => {
                let links = record.explored().map(|edge| edge.placement);
                let unseen = links.filter(|&placement| seen.insert(line.key_after(placement)));
                waiting.extend(unseen.map(|placement| line.then(placement)));
                draft.insert_record(line, &record);
            }
            Err(problem) => faults.push(problem.at(&line)),
        }
    }
    // A fault makes the positions behind it unreachable, which is not worth a second report.
    if faults.is_empty() && draft.entries.len() < table.len() {
        faults.push(Problem::Unreachable(table.len() - draft.entries.len()).at(&Line::default()));
    }
    (draft, faults)
}

/// The record at the end of `line`, if its moves can be played.
fn read(table: &Table, line: &Line) -> Result<Record, Problem> {
    let record = table.get(line.key()).ok_or(Problem::Missing)?.map_err(Problem::NotAMove)?;
    let position = line.position(table.rules());
    for (index, edge) in record.edges.iter().enumerate() {
        let placement = edge.placement;
        position.check(placement.into()).map_err(|why| Problem::Illegal(placement, why))?;
        if line.signature().file(placement) != placement
            || record.edges[..index].iter().any(|earlier| earlier.placement == placement)
        {
            return Err(Problem::Repeated(placement));
        }
    }
    if !record.edges.iter().any(|edge| edge.explored || edge.searched.is_some()) {
        return Err(Problem::NoValue);
    }
    Ok(record)
}

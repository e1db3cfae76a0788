use std::collections::{BTreeMap, HashSet};

use kado_rules::{Move, Rules};

use super::*;
use crate::fault::place;
use crate::key::Line;
use crate::record::Margin;
use crate::synthetic::synthetic;

/// What `verify` says of a sound book after `damage`, which gets its records and the line to one
/// that has a link and lies one ply deep.
fn complaints(damage: impl FnOnce(&mut BTreeMap<u64, Record>, &Line)) -> (String, Vec<String>) {
    let draft = synthetic(60, 0);
    let graph = Graph::new(&draft);
    let mut records: BTreeMap<_, _> =
        graph.nodes.iter().map(|node| (node.entry.line.key(), node.record.clone())).collect();
    let victim = graph.nodes[1..].iter().find(|node| node.record.explored().count() > 0).unwrap();
    damage(&mut records, &victim.entry.line);
    let table = Table::write(Rules::Gpcc, records.iter().map(|(&key, record)| (key, record)));
    let faults = verify(&table).err().unwrap_or_default();
    (place(victim.entry.line.placements()), faults.iter().map(Fault::to_string).collect())
}

fn assert_named(words: &str, damage: impl FnOnce(&mut Record)) {
    let (place, faults) = complaints(|records, line| damage(records.get_mut(&line.key()).unwrap()));
    assert!(
        matches!(&faults[..], [fault] if fault.starts_with(&place) && fault.contains(words)),
        "{faults:?}"
    );
}

#[test]
fn a_sound_book_has_no_faults() {
    assert!(complaints(|_, _| ()).1.is_empty());
}

#[test]
fn a_wrong_record_is_named_by_its_line() {
    let far_away = "11a0".parse::<Move>().unwrap().placement().unwrap();
    assert_named("11a0 is illegal", |record| record.edges[0].placement = far_away);
    assert_named("is listed twice", |record| record.edges.push(record.edges[0]));
    assert_named("has the margin 99, but", |record| record.edges[0].margin = Margin::new(99.0));
    assert_named("the proofs", |record| record.proven = true);
    assert_named("the total effort", |record| record.total_effort += 1);
}

#[test]
fn a_missing_position_is_named() {
    let (place, faults) = complaints(|records, line| drop(records.remove(&line.key())));
    assert_eq!(faults, [format!("{place}: the book links to this position, but does not hold it")]);
}

#[test]
fn positions_that_no_line_reaches_are_counted() {
    let (_, faults) =
        complaints(|records, line| drop(records.insert(1, records[&line.key()].clone())));
    assert_eq!(faults, ["on the empty board: no line leads to 1 of the book's positions"]);
}

#[test]
fn every_legal_move_between_two_positions_is_a_link() {
    let draft = synthetic(1500, 1);
    let graph = Graph::new(&draft);
    let mut links = 0;
    for node in &graph.nodes {
        let linked: HashSet<_> = node.record.explored().map(|edge| edge.placement).collect();
        assert_eq!(linked, draft.explored(&node.entry.line).into_iter().collect());
        links += linked.len();
    }
    assert!(links > graph.nodes.len(), "the sample has transpositions");
}

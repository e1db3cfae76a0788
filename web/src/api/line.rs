//! A game as a tree. Following a line adds the moves that the tree lacks, and never removes one.

use kado_rules::record::{Mark, Node, Record, Tag};
use kado_rules::{Game, Move, codes};
use serde::{Deserialize, Serialize};

use super::Refusal;
use super::game::{self, GameView, Summary};
use super::point;

/// More reasons would fill the page.
const MAX_FAULTS: usize = 5;

#[derive(Deserialize)]
pub struct Follow {
    record: String,
    /// Moves from the first position. The line goes on by the tree's first moves from there.
    #[serde(default)]
    line: Vec<String>,
    /// Whether the line becomes the main one. Nothing else changes that, or makes it longer.
    #[serde(default)]
    promote: bool,
    #[serde(default)]
    players: [Option<String>; 2],
    /// A result as SGF writes it, such as `W+R`, which ends the game after `line`.
    result: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LineView {
    #[serde(flatten)]
    game: GameView,
    /// For each move of the line, all the moves that the tree has in its place, the main one first.
    forks: Vec<Vec<Branch>>,
    /// The tree's moves after the line's last. Only a main line that was broken off has any.
    sequels: Vec<Branch>,
    /// The moves of the main line.
    main: Vec<String>,
    has_variations: bool,
    /// Why side lines of the record are not in the tree.
    faults: Vec<String>,
    summary: Summary,
}

#[derive(Serialize)]
struct Branch {
    #[serde(rename = "move")]
    mv: String,
    mark: Option<&'static str>,
}

pub fn follow(request: Follow) -> Result<LineView, Refusal> {
    let mut record = point::read(&request.record)?;
    let faults = record.lines().into_iter().filter_map(Result::err);
    point::pass_if_blocked(&mut record.game);
    let before = record.game.clone();
    let mut line = point::replay(&before, &request.line)?;
    let mut tree = record.tree();
    if request.result.is_none() && before.moves().starts_with(line.moves()) {
        line = before.clone();
    } else if request.result.is_none() {
        continue_along(&mut line, &tree)?;
        point::pass_if_blocked(&mut line);
    }
    let promote = request.promote || request.result.is_some();
    graft(&mut tree, line.moves(), promote);

    let main = if promote { &line } else { &before };
    set_tree(&mut record, tree.clone(), main.moves().len())?;
    if record.game.placements().ne(before.placements()) {
        demote_result(&mut record);
    }
    record.tags.extend(request.result.map(|result| (Tag::Result, result)));
    record.names_rules = true;
    game::name_players(&mut record, request.players);

    let steps = walk(&tree, line.moves());
    let comment = |ply: usize| match ply.checked_sub(1) {
        Some(index) => steps[index].1.comment.clone(),
        None => record.comments.get(&0).cloned(),
    };
    let branch =
        |node: &Node| Branch { mv: node.mv.to_string(), mark: node.mark.map(Mark::symbol) };
    let sequels = steps.last().map_or(&tree, |(_, node)| &node.children);
    Ok(LineView {
        game: GameView::along(&record, &line, comment),
        forks: steps.iter().map(|(siblings, _)| siblings.iter().map(branch).collect()).collect(),
        sequels: sequels.iter().map(branch).collect(),
        main: codes(record.game.moves()),
        has_variations: record.has_variations(),
        faults: faults.take(MAX_FAULTS).map(|fault| fault.to_string()).collect(),
        summary: Summary::new(&record),
    })
}

#[derive(Deserialize)]
pub struct Annotate {
    record: String,
    /// The record as it was when it was reviewed, with the review's notes.
    annotated: String,
}

/// The record with the notes and the better lines of an earlier review, as a `.blksgf`.
pub fn annotate(request: &Annotate) -> Result<String, Refusal> {
    let (mut record, annotated) = (point::read(&request.record)?, point::read(&request.annotated)?);
    if record.game.placements().eq(annotated.game.placements()) {
        record.comments.extend(annotated.comments.get(&0).map(|text| (0, text.clone())));
    }
    let (mut tree, plies) = (record.tree(), record.game.moves().len());
    merge(&mut tree, annotated.tree());
    set_tree(&mut record, tree, plies)?;
    Ok(record.to_sgf())
}

/// Adds the moves of `others` that the tree lacks, and takes their comments and marks.
fn merge(siblings: &mut Vec<Node>, others: Vec<Node>) {
    for other in others {
        match siblings.iter_mut().find(|node| node.mv == other.mv) {
            Some(node) => {
                node.comment = other.comment.or(node.comment.take());
                node.mark = other.mark.or(node.mark);
                merge(&mut node.children, other.children);
            }
            None => siblings.push(other),
        }
    }
}

/// Gives `record` a tree whose main line ends after `plies` moves, whatever was tried from there.
fn set_tree(record: &mut Record, tree: Vec<Node>, plies: usize) -> Result<(), Refusal> {
    record.set_tree(tree).map_err(Refusal::bad)?;
    let tags = record.tags.clone();
    record.rewind(plies);
    record.tags = tags;
    Ok(())
}

/// The nodes of `moves`, each with all the children of its parent, as far as the tree has them.
fn walk<'a>(tree: &'a [Node], moves: &[Move]) -> Vec<(&'a [Node], &'a Node)> {
    let step = |siblings: &mut &'a [Node], &mv: &Move| {
        let node = siblings.iter().find(|node| node.mv == mv)?;
        Some((std::mem::replace(siblings, &node.children), node))
    };
    moves.iter().scan(tree, step).collect()
}

/// Plays on to a leaf, if `line` ends inside the tree.
fn continue_along(line: &mut Game, tree: &[Node]) -> Result<(), Refusal> {
    let steps = walk(tree, line.moves());
    if steps.len() == line.moves().len() {
        let next = steps.last().map_or(tree, |(_, node)| &node.children).first();
        for node in std::iter::successors(next, |node| node.children.first()) {
            line.replay(node.mv).map_err(Refusal::bad)?;
        }
    }
    Ok(())
}

/// Adds what the tree lacks of `moves`: after the moves that it has, or with `promote` before them.
fn graft(mut siblings: &mut Vec<Node>, moves: &[Move], promote: bool) {
    for &mv in moves {
        let mut index = siblings.iter().position(|node| node.mv == mv).unwrap_or_else(|| {
            siblings.push(Node::new(mv));
            siblings.len() - 1
        });
        if promote {
            siblings[..=std::mem::take(&mut index)].rotate_right(1);
        }
        siblings = &mut siblings[index].children;
    }
}

/// A recorded result belongs to the main line that it was written for, so it becomes a comment.
fn demote_result(record: &mut Record) {
    if let Some(result) = record.tags.remove(&Tag::Result) {
        let cause = record.tags.remove(&Tag::Cause).map_or(String::new(), |it| format!(" ({it})"));
        record.add_comment(0, &format!("The game as first recorded ended {result}{cause}."));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const RECORD: &str =
        "(;GM[Blokus Duo]RE[W+R];B[e10](;W[j5]C[main];B[f9,g9]BM[1])(;W[j5,j6]TE[2]C[side]))";

    fn ask(request: Value) -> Value {
        json!(follow(serde_json::from_value(request).unwrap()).unwrap())
    }

    #[test]
    fn a_line_goes_on_to_its_leaf_with_its_comments_and_marks() {
        let main = ask(json!({ "record": RECORD }));
        assert_eq!(main["moves"].as_array().unwrap().len(), 3);
        assert_eq!(main["forks"][2][0]["mark"], "?");
        let other = &main["forks"][1][1];
        let side = ask(json!({ "record": RECORD, "line": ["55a0", other["move"]] }));
        assert_eq!((&other["mark"], &side["frames"][2]["comment"]), (&json!("!!"), &json!("side")));
        assert_eq!(side["record"], main["record"]);
    }

    #[test]
    fn a_move_after_a_resignation_is_a_variation() {
        let main = ask(json!({ "record": RECORD }))["moves"].clone();
        let line: Vec<_> =
            main.as_array().unwrap().iter().chain(&[json!("98b0")]).cloned().collect();
        let tried = ask(json!({ "record": RECORD, "line": line }));
        assert_eq!((&tried["moves"], &tried["main"]), (&json!(line), &main));
        let again = ask(json!({ "record": tried["record"] }));
        assert_eq!((&again["moves"], &again["sequels"][0]["move"]), (&main, &json!("98b0")));
        assert_eq!(again["summary"]["ending"]["manner"], " by resignation");
    }

    #[test]
    fn a_result_ends_the_game_where_it_is_given_and_keeps_the_rest() {
        let ended = ask(json!({ "record": "55a0 aaa0 66b0", "line": ["55a0"], "result": "B+R" }));
        assert_eq!(
            (&ended["main"], &ended["sequels"][0]["move"]),
            (&json!(["55a0"]), &json!("aaa0"))
        );
        assert_eq!(ended["summary"]["ending"]["winner"], 0);
    }

    #[test]
    fn a_side_line_that_cannot_be_replayed_is_reported_and_kept() {
        let view = ask(json!({ "record": "(;GM[Blokus Duo];B[e10](;W[j5])(;W[a1,a2]))" }));
        assert!(view["faults"][0].as_str().unwrap().contains("start cell"), "{}", view["faults"]);
        assert!(view["record"].as_str().unwrap().contains("W[a1,a2]"));
    }

    #[test]
    fn a_review_is_added_to_what_was_tried_since() {
        let annotate = annotate(&Annotate {
            record: "(;GM[Blokus Duo];B[e10](;W[j5])(;W[j5,j6]))".into(),
            annotated: "(;GM[Blokus Duo]C[Sum.];B[e10](;W[j5]BM[2]C[Bad.])(;W[j5,k5]))".into(),
        });
        let saved = annotate.unwrap();
        for part in ["C[Sum.]", ";W[j5]BM[2]C[Bad.]", "W[j5,j6]", "W[j5,k5]"] {
            assert!(saved.contains(part), "{part} in {saved}");
        }
    }

    #[test]
    fn a_new_move_is_a_variation_unless_promoted_and_loses_nothing() {
        for (promote, place) in [(false, 2), (true, 0)] {
            let view =
                ask(json!({ "record": RECORD, "line": ["55a0", "a9u0"], "promote": promote }));
            let again = ask(json!({ "record": view["record"] }));
            assert_eq!(again["forks"][1][place]["move"], "a9u0");
            let record = again["record"].as_str().unwrap();
            for kept in ["C[main]", "C[side]", "BM[1]", "TE[2]", "W+R"] {
                assert!(record.contains(kept), "{kept} in {record}");
            }
            assert_eq!(record.contains("RE["), !promote);
        }
    }
}

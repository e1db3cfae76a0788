//! A game as a tree. Following a line adds the moves that the tree lacks, and never removes one.

use kado_rules::record::{Mark, Node, Record, Tag};
use kado_rules::{Game, Move};
use serde::{Deserialize, Serialize};

use super::Refusal;
use super::game::{self, GameView, Summary};
use super::point;

#[derive(Deserialize)]
pub struct Follow {
    record: String,
    /// Moves from the first position. The line goes on by the tree's first moves from there.
    #[serde(default)]
    line: Vec<String>,
    /// Whether the line becomes the main one.
    #[serde(default)]
    promote: bool,
    #[serde(default)]
    players: [Option<String>; 2],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LineView {
    #[serde(flatten)]
    game: GameView,
    /// For each move of the line, all the moves that the tree has in its place, the main one first.
    forks: Vec<Vec<Branch>>,
    has_variations: bool,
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
    let mut line = point::replay(&record.game, &request.line)?;
    let mut tree = record.tree();
    continue_along(&mut line, &tree)?;
    point::pass_if_blocked(&mut line);
    graft(&mut tree, line.moves(), request.promote);

    let before = record.game.clone();
    record.set_tree(tree.clone()).map_err(Refusal::bad)?;
    if record.game.placements().ne(before.placements()) {
        demote_result(&mut record);
    }
    record.names_rules = true;
    game::name_players(&mut record, request.players);

    let steps = walk(&tree, line.moves());
    let comment = |ply: usize| match ply.checked_sub(1) {
        Some(index) => steps[index].1.comment.clone(),
        None => record.comments.get(&0).cloned(),
    };
    let branch =
        |node: &Node| Branch { mv: node.mv.to_string(), mark: node.mark.map(Mark::symbol) };
    Ok(LineView {
        game: GameView::along(&record, &line, comment),
        forks: steps.iter().map(|(siblings, _)| siblings.iter().map(branch).collect()).collect(),
        has_variations: record.has_variations(),
        summary: Summary::new(&record),
    })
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

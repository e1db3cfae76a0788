//! The live page of a run: its games in progress, its standings, and who is there.
//!
//! The threads of a run only ever copy their news into a [`Watch`], under a lock that nobody holds
//! for longer than a copy takes. Viewers ask for the whole state, again and again. So a run keeps
//! nothing for a viewer, and never waits for one.

mod board;
mod page;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use kado_rules::{BySide, Game};

use crate::clock::Clock;
use crate::results::GameRecord;
use crate::{Progress, lock};
use board::Board;

/// The most boards on the page. Further games are only counted.
const MAX_BOARDS: usize = 24;
const LATEST_RESULTS: usize = 5;
/// How long one rendering of the state serves all viewers.
const FRESH: Duration = Duration::from_millis(100);
/// A viewer that has asked within this time is taken to be there still.
const RECENT: Duration = Duration::from_secs(2);

/// What the page shows. Its clones share it.
#[derive(Clone, Debug)]
pub struct Watch(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    title: String,
    scene: Mutex<Scene>,
    /// The last answer to a viewer, and when it was made.
    answer: Mutex<Option<(Instant, String)>>,
}

#[derive(Clone, Debug, Default)]
struct Scene {
    progress: Option<Arc<Progress>>,
    /// A finished game stays until a new one takes its place, so that no board moves on the screen.
    boards: Vec<Board>,
    /// The games in progress that have no board.
    unseen: usize,
    /// The newest first.
    results: VecDeque<String>,
    is_over: bool,
}

/// One game's way onto the page. It does nothing in a run that nobody watches.
#[derive(Debug)]
pub(crate) struct Feed<'a> {
    watch: Option<&'a Watch>,
    board: Option<usize>,
}

impl Watch {
    /// A page with this line under its heading.
    pub fn new(title: String) -> Self {
        Self(Arc::new(Shared { title, scene: Mutex::default(), answer: Mutex::default() }))
    }

    /// Takes the standings from `progress`.
    pub fn show(&self, progress: &Progress) {
        let progress = Arc::new(progress.clone());
        lock(&self.0.scene).progress = Some(progress);
    }

    /// Marks the run as over, and says whether a viewer is there to be told.
    pub fn end(&self) -> bool {
        lock(&self.0.scene).is_over = true;
        lock(&self.0.answer).take().is_some_and(|(made, _)| made.elapsed() < RECENT)
    }

    /// The page, which asks for `state` beside its own address.
    pub fn page(&self) -> String {
        page::document(&self.0.title, &self.scene())
    }

    /// The state, as JSON for the page's script.
    pub fn state(&self) -> String {
        let mut answer = lock(&self.0.answer);
        answer.take_if(|(made, _)| made.elapsed() >= FRESH);
        let render = || (Instant::now(), page::state(&self.0.title, &self.scene()));
        answer.get_or_insert_with(render).1.clone()
    }

    fn scene(&self) -> Scene {
        lock(&self.0.scene).clone()
    }
}

impl<'a> Feed<'a> {
    /// Takes the board whose game ended longest ago, or a new one.
    pub fn new(watch: Option<&'a Watch>, players: [&str; 2]) -> Self {
        let board = watch.and_then(|watch| {
            let mut scene = lock(&watch.0.scene);
            let free =
                scene.boards.iter().enumerate().filter_map(|(at, it)| Some((it.ended()?, at)));
            if let Some((_, at)) = free.min() {
                scene.boards[at] = Board::new(players);
                Some(at)
            } else if scene.boards.len() < MAX_BOARDS {
                scene.boards.push(Board::new(players));
                Some(scene.boards.len() - 1)
            } else {
                scene.unseen += 1;
                None
            }
        });
        Self { watch, board }
    }

    /// The side to move is about to be asked.
    pub fn turn(&self, game: &Game, clocks: &BySide<Clock>) {
        if let Some((watch, board)) = self.watch.zip(self.board) {
            lock(&watch.0.scene).boards[board].turn(game, clocks);
        }
    }

    pub fn finish(self, record: &GameRecord) {
        let Some(watch) = self.watch else { return };
        let mut scene = lock(&watch.0.scene);
        scene.results.push_front(record.summary());
        scene.results.truncate(LATEST_RESULTS);
        if let Some(board) = self.board {
            scene.boards[board].finish(record);
        }
    }
}

impl Drop for Feed<'_> {
    fn drop(&mut self) {
        let Some(mut scene) = self.watch.map(|watch| lock(&watch.0.scene)) else { return };
        match self.board {
            Some(board) => scene.boards[board].stop(),
            None => scene.unseen -= 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_reused_and_further_games_only_counted() {
        let watch = Watch::new(String::new());
        let begin = || Feed::new(Some(&watch), ["a", "b"]);
        let mut feeds: Vec<Feed<'_>> = (0..MAX_BOARDS + 2).map(|_| begin()).collect();
        assert_eq!((watch.scene().boards.len(), watch.scene().unseen), (MAX_BOARDS, 2));
        feeds.remove(3);
        assert_eq!(begin().board, Some(3));
        drop(feeds);
        assert_eq!((watch.scene().boards.len(), watch.scene().unseen), (MAX_BOARDS, 0));
    }
}

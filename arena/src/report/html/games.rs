//! The list of games on the page, with its filters and a board beside it.
//!
//! The filters are in the page's address, as in `#engine=Ada&result=loss`, so any part of the page
//! can link to a choice of games.

use std::collections::BTreeSet;

use kado_rules::{Side, codes};
use maud::{Markup, PreEscaped, html};

use super::Page;
use crate::report::Entry;
use crate::results::{End, Status};

/// The values of the result filter, each with its label.
const RESULTS: [(&str, &str); 6] = [
    ("win", "Wins"),
    ("draw", "Draws"),
    ("loss", "Losses"),
    ("forfeit", "Forfeits"),
    ("set-aside", "Set aside by a ruling"),
    ("unknown", "Result not known"),
];
/// Where the games go in the page. No escaped text can hold it.
pub(super) const LIST_MARK: &str = "<!--games-->";

/// The address of the games that pass these filters.
pub(super) fn link(filters: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::for_suffix(String::from("#"), 1).extend_pairs(filters).finish()
}

impl Page<'_> {
    pub(super) fn games(&self) -> Markup {
        let players = self.report.tally.players.iter().filter(|it| it.results.games() > 0);
        let players = players.map(|it| &it.name);
        let names: BTreeSet<&String> = players.chain(&self.report.uncounted_players).collect();
        let names = html! { @for name in names { option value=(name) { (name) } } };
        let results = html! { @for (value, label) in RESULTS { option value=(value) { (label) } } };
        html! {
            h2 #games-heading { "Games" }
            .columns {
                .picker {
                    form #filters {
                        (menu("Engine", "engine", &names))
                        (menu("Opponent", "opponent", &names))
                        (menu("Result", "result", &results))
                    }
                    output #count {}
                    select #games size="20" aria-label="Games" {
                        (PreEscaped(LIST_MARK))
                    }
                }
                div { kado-replay {} #times {} p #time {} pre #note {} }
            }
        }
    }

    /// An option carries all that the script shows of its game.
    pub(super) fn option(&self, entry: &Entry) -> Markup {
        let Entry { run, status, record: game } = entry;
        let [first, second] = &game.players;
        let moves = codes(&game.parsed_moves());
        let times: Vec<String> = game.times.iter().map(|time| format!("{time:.4}")).collect();
        let result = match game.winner {
            _ if game.unfinished => "?",
            Some(Side::First) => "1-0",
            Some(Side::Second) => "0-1",
            None => "½-½",
        };
        let is_set_aside = !matches!(status, Status::Counted | Status::Unknown);
        html! {
            option data-moves=(moves.join(" ")) data-first=(first) data-second=(second)
                data-rules=(game.rules) data-game=(game_key(*run, game.game))
                data-winner=[game.winner] data-forfeit[game.forfeiter().is_some()]
                data-set-aside[is_set_aside] data-unknown[game.unfinished]
                data-run=(run) data-replay=(game.replay)
                data-times=(times.join(" ")) data-wait=[game.last_wait()]
                data-note=(entry.notes(self.with_stderr).join("\n")) {
                (game.game) ". " @if game.replay > 0 { "replay, " } (result)
                @if game.end != End::Normal { " " (game.end) }
                " (" (game.score[0]) ":" (game.score[1]) ") " (first) " – " (second)
                @if is_set_aside { ", " (status) }
            }
        }
    }
}

fn menu(label: &str, filter: &str, options: &Markup) -> Markup {
    html! { label { (label) select name=(filter) { option value="" { "Any" } (options) } } }
}

/// The value of the `game` filter: the game's number, and its run's unless that is the first.
pub(super) fn game_key(run: usize, game: u64) -> String {
    if run == 0 { game.to_string() } else { format!("{game}-{}", run + 1) }
}

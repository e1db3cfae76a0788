//! The tables and lists of the page, whose cells link to the games behind them.

use maud::{Markup, html};

use super::Page;
use super::games::{game_key, link};
use crate::report::Table;

impl Page<'_> {
    pub(super) fn standings(&self) -> Markup {
        let standings = self.report.standings();
        table(&standings, |row, column| {
            let engine = ("engine", self.name_in_place(row));
            let result = match standings.0[0][column].as_str() {
                "Engine" => return Some(link(&[engine])),
                "Wins" => "win",
                "Draws" => "draw",
                "Losses" => "loss",
                "Forfeits" => "forfeit",
                _ => return None,
            };
            Some(link(&[engine, ("result", result)]))
        })
    }

    pub(super) fn cross_table(&self) -> Option<Markup> {
        Some(table(&self.report.cross_table()?, |row, column| {
            let engine = ("engine", self.name_in_place(row));
            Some(match column.checked_sub(Table::NAME_COLUMN)? {
                0 => link(&[engine]),
                place => link(&[engine, ("opponent", self.name_in_place(place - 1))]),
            })
        }))
    }

    pub(super) fn rulings(&self) -> Markup {
        let rulings = self.report.rulings.iter();
        list(
            "Rulings",
            rulings.map(|(run, it)| (it.to_string(), it.game().map(|it| to_game(*run, it)))),
        )
    }

    pub(super) fn forfeits(&self) -> Markup {
        let listed = self.report.forfeits.iter().map(|(&(run, game), record)| {
            (record.forfeit_notice().unwrap_or_default(), Some(to_game(run, game)))
        });
        let more = self.report.unlisted_forfeits();
        let more =
            more.map(|more| (format!("and {more} more"), Some(link(&[("result", "forfeit")]))));
        list("Forfeits", listed.chain(more))
    }

    fn name_in_place(&self, place: usize) -> &str {
        self.report.name(self.report.places[place].player)
    }
}

fn to_game(run: usize, game: u64) -> String {
    link(&[("game", &game_key(run, game))])
}

/// `target` is asked by row, from 0 under the headings, and by column. A cell with no games behind
/// it is no link.
fn table(Table(rows): &Table, target: impl Fn(usize, usize) -> Option<String>) -> Markup {
    let is_empty = |column, cell: &str| column != Table::NAME_COLUMN && matches!(cell, "0" | "-");
    html! {
        .scroll {
            table {
                tr { @for heading in &rows[0] { th { (heading) } } }
                @for (row, cells) in rows[1..].iter().enumerate() {
                    tr {
                        @for (column, cell) in cells.iter().enumerate() {
                            @let target = target(row, column).filter(|_| !is_empty(column, cell));
                            td { (linked(cell, target)) }
                        }
                    }
                }
            }
        }
    }
}

fn list(heading: &str, items: impl Iterator<Item = (String, Option<String>)>) -> Markup {
    let mut items = items.peekable();
    html! {
        @if items.peek().is_some() {
            h2 { (heading) }
            ul { @for (text, target) in items { li { (linked(&text, target)) } } }
        }
    }
}

fn linked(text: &str, target: Option<String>) -> Markup {
    html! { @if let Some(target) = target { a href=(target) { (text) } } @else { (text) } }
}

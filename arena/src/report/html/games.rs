//! The list of games on the page, with a board beside it.

use kado_rules::{Move, Side};
use maud::{Markup, html};

use crate::results::{End, GameRecord};

pub(super) fn section(games: &[(usize, GameRecord)]) -> Markup {
    html! {
        h2 { "Games" }
        .columns {
            .picker {
                input #filter type="search" placeholder="Filter by name or ending" aria-label="Filter";
                select #games size="20" aria-label="Games" { @for (_, game) in games { (option(game)) } }
            }
            div { kado-replay {} pre #note {} }
        }
    }
}

/// An option carries its game's moves, which the script hands to the board.
fn option(game: &GameRecord) -> Markup {
    let [first, second] = &game.players;
    let moves: Vec<String> = game.parsed_moves().iter().map(Move::to_string).collect();
    let note: Vec<String> = game.forfeit_notice().into_iter().chain(game.stderr.clone()).collect();
    let result = match game.winner {
        Some(Side::First) => "1-0",
        Some(Side::Second) => "0-1",
        None => "½-½",
    };
    html! {
        option data-moves=(moves.join(" ")) data-first=(first) data-second=(second)
            data-rules=(game.rules) data-note=(note.join("\n")) {
            (game.game) ". " (result)
            @if game.end != End::Normal { " " (game.end) }
            " (" (game.score[0]) ":" (game.score[1]) ") " (first) " – " (second)
        }
    }
}

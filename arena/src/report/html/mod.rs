//! A report as one self-contained page.

mod charts;

use std::fmt::{self, Write};
use std::path::PathBuf;

use kado_rules::{Move, Side};
use kado_view::page::{embedded, escape};

use super::tables::Table;
use super::{Report, Tally};
use crate::Error;
use crate::results::{End, GameRecord};
use crate::stats::{Rating, Sprt};
use charts::Scale;

const STYLE: &str = include_str!("../../../assets/report.css");
const SCRIPT: &str = include_str!("../../../assets/report.js");
/// The test that is drawn for games that were played without one.
const USUAL_TEST: [f64; 2] = [0.0, 10.0];
const MAX_POINTS: u64 = 400;

/// A report with all its games, each with the number of its run, in order.
struct Page<'a> {
    report: &'a Report,
    games: &'a [(usize, GameRecord)],
    html: String,
}

impl Report {
    /// [`Report::read`], and also the report as HTML, with every game in it.
    pub fn read_with_page(
        folders: &[PathBuf],
        sprt: Option<Sprt>,
    ) -> Result<(Self, String), Error> {
        let mut games = Vec::new();
        let report = Self::read_with(folders, sprt, |run, game| games.push((run, game)))?;
        games.sort_by_key(|(run, game)| (*run, game.game));
        let mut page = Page { report: &report, games: &games, html: String::new() };
        // Writing to a string cannot fail.
        let _ = page.write();
        let html = page.html;
        Ok((report, html))
    }
}

impl Page<'_> {
    fn write(&mut self) -> fmt::Result {
        let report = self.report;
        let duel = report.duel_facts();
        let title = duel.as_ref().map_or("Tournament results".into(), |(title, _)| escape(title));
        write!(
            self.html,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n{}<style>\n{STYLE}</style>\n\
             <script type=\"module\">\n{SCRIPT}</script>\n<h1>{title}</h1>\n<p>{}</p>\n",
            embedded(),
            escape(&report.headline())
        )?;
        for warning in &report.warnings {
            writeln!(self.html, "<p class=\"warning\">Warning: {}</p>", escape(warning))?;
        }
        self.table("Standings", &report.standings())?;
        if let Some((_, facts)) = duel {
            self.html.push_str("<h2>Statistics on pairs</h2>\n<dl>");
            for (label, value) in facts {
                write!(self.html, "<dt>{label}</dt><dd>{}</dd>", escape(&value))?;
            }
            self.html.push_str("</dl>\n");
        }
        self.ratings()?;
        if let Some(table) = report.cross_table() {
            self.table("Cross table", &table)?;
        }
        if !self.games.is_empty() {
            self.html.push_str("<div class=\"columns\">");
            self.margins()?;
            self.ratios()?;
            self.html.push_str("</div>\n");
            self.replays()?;
        }
        self.html.write_str("</html>\n")
    }

    fn name(&self, place: usize) -> &str {
        &self.report.tally.players[self.report.order[place]].name
    }

    fn table(&mut self, heading: &str, Table(rows): &Table) -> fmt::Result {
        writeln!(self.html, "<h2>{heading}</h2>\n<div class=\"scroll\"><table>")?;
        for (number, row) in rows.iter().enumerate() {
            let tag = if number == 0 { "th" } else { "td" };
            self.html.push_str("<tr>");
            for cell in row {
                write!(self.html, "<{tag}>{}</{tag}>", escape(cell))?;
            }
            self.html.push_str("</tr>\n");
        }
        self.html.write_str("</table></div>\n")
    }

    /// Of two players, the second is the zero of the scale.
    fn ratings(&mut self) -> fmt::Result {
        let report = self.report;
        let ratings: Vec<Option<Rating>> = match report.duel() {
            Some(duel) => {
                let lead = duel.pairs.elo().zip(duel.pairs.elo_error());
                let both = lead.map(|lead| [lead, (0.0, 0.0)]).into_iter().flatten();
                both.map(|(elo, error)| Some(Rating { elo, error })).collect()
            }
            None => report.order.iter().map(|&player| report.rating(player)).collect(),
        };
        if ratings.iter().all(Option::is_none) {
            return Ok(());
        }
        let scale = Scale::for_ratings(ratings.iter().flatten().copied());
        self.html
            .push_str("<h2>Ratings</h2>\n<p>Elo, with 95% intervals.</p>\n<div class=\"ratings\">");
        for (place, rating) in ratings.into_iter().enumerate() {
            let Some(rating @ Rating { elo, error }) = rating else { continue };
            let name = escape(self.name(place));
            let error = if error > 0.0 { format!(" ± {error:.0}") } else { String::new() };
            write!(self.html, "<span>{name}</span><span>{:+}{error}</span>", elo.round() as i64)?;
            charts::rating_strip(&mut self.html, rating, scale)?;
        }
        self.html.push_str("<span></span><span></span>");
        charts::rating_axis(&mut self.html, scale)?;
        self.html.write_str("</div>\n")
    }

    fn margins(&mut self) -> fmt::Result {
        let viewer = self.report.is_duel().then(|| self.name(0).to_owned());
        let played_out = self.games.iter().filter(|(_, game)| game.end == End::Normal);
        let margin = |(_, game): &(usize, GameRecord)| {
            let first_movers = i64::from(game.score[0]) - i64::from(game.score[1]);
            if viewer.as_ref() == Some(&game.players[1]) { -first_movers } else { first_movers }
        };
        let margins: Vec<i64> = played_out.map(margin).collect();
        let viewer = escape(viewer.as_deref().unwrap_or("the first mover"));
        write!(
            self.html,
            "<section><h2>Margins</h2><p>For {viewer}, in games played to the end.</p>"
        )?;
        charts::margins(&mut self.html, &margins)?;
        self.html.write_str("</section>")
    }

    fn ratios(&mut self) -> fmt::Result {
        let test = self.report.sprt.or(USUAL_TEST.try_into().ok());
        let Some((test, duel)) = test.zip(self.report.duel()) else { return Ok(()) };
        let (total, mut so_far) = (duel.pairs.count(), Tally::default());
        so_far.enter([self.name(0), self.name(1)]);
        let (mut ratios, stride) = (vec![(0, 0.0)], total.div_ceil(MAX_POINTS));
        for (run, game) in self.games {
            so_far.add(*run, game);
            let pairs = so_far.between(0, 1).pairs;
            let last = ratios[ratios.len() - 1].0;
            if pairs.count() > last && pairs.count() >= total.min(last + stride) {
                ratios.push((pairs.count(), test.llr(&pairs)));
            }
        }
        let [elo0, elo1] = test.into();
        let unplanned = if self.report.sprt.is_none() { " No test was asked for." } else { "" };
        write!(
            self.html,
            "<section><h2>Likelihood ratio</h2>\
             <p>H0 is {elo0} and H1 is {elo1} normalised Elo.{unplanned}</p>"
        )?;
        charts::ratios(&mut self.html, &ratios)?;
        self.html.write_str("</section>")
    }

    /// Each game is an option that carries its own moves, and the script hands it to the board.
    fn replays(&mut self) -> fmt::Result {
        self.html.push_str(
            "<h2>Games</h2>\n<div class=\"columns\"><div class=\"picker\">\
             <input id=\"filter\" type=\"search\" placeholder=\"Filter by name or ending\" \
             aria-label=\"Filter\"><select id=\"games\" size=\"20\" aria-label=\"Games\">\n",
        );
        for (_, game) in self.games {
            let [first, second] = game.players.each_ref().map(|name| escape(name));
            let moves: Vec<String> = game.parsed_moves().iter().map(Move::to_string).collect();
            let result = match game.winner {
                Some(Side::First) => "1-0",
                Some(Side::Second) => "0-1",
                None => "½-½",
            };
            let end =
                if game.end == End::Normal { String::new() } else { format!(" {}", game.end) };
            let note = game.forfeit_notice().into_iter().chain(game.stderr.clone());
            writeln!(
                self.html,
                "<option data-moves=\"{}\" data-first=\"{first}\" data-second=\"{second}\" \
                 data-rules=\"{}\" data-note=\"{}\">{}. {result}{end} ({}:{}) {first} – {second}</option>",
                moves.join(" "),
                game.rules,
                escape(&note.collect::<Vec<_>>().join("\n")),
                game.game,
                game.score[0],
                game.score[1],
            )?;
        }
        self.html.write_str(
            "</select></div><div><kado-replay></kado-replay><pre id=\"note\"></pre></div></div>\n",
        )
    }
}

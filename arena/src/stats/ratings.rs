//! Ratings for three or more players at once, by the Bradley-Terry model.

use super::{ELO_PER_LOGIT, Z_95, likelihood};

const MAX_SWEEPS: usize = 10_000;

/// All the games between two players.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encounter {
    /// The two players, numbered from 0.
    pub players: [usize; 2],
    /// The points of each, with a half for a draw.
    pub points: [f64; 2],
}

/// A player's strength against the average of the field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The ratings of all who played average zero.
    pub elo: f64,
    /// Half the width of the 95% interval, with the other players' ratings taken as known.
    pub error: f64,
}

impl Rating {
    /// The likelihood that this player is the stronger, taking the two errors as independent.
    pub(crate) fn superiority_over(self, other: Self) -> f64 {
        likelihood((self.elo - other.elo) * Z_95 / self.error.hypot(other.error))
    }
}

/// One player's record against one opponent, with their share of the added draws.
#[derive(Clone, Copy)]
struct Record {
    opponent: usize,
    points: f64,
    games: f64,
}

/// The likeliest ratings of `players` players; `None` for one who has no games.
///
/// About one draw for each player is added, spread over its opponents, which keeps the rating of
/// a player who won or lost everything finite.
///
/// # Panics
///
/// If an encounter names a player from `players` on.
pub fn joint_ratings(players: usize, encounters: &[Encounter]) -> Vec<Option<Rating>> {
    let records = records(players, encounters);
    let mut logits = vec![0.0; players];
    for _ in 0..MAX_SWEEPS {
        let mut largest_step: f64 = 0.0;
        for player in (0..players).filter(|&player| !records[player].is_empty()) {
            let (surprise, information) = slopes(logits[player], &records[player], &logits);
            // Newton's method overshoots where the logistic curve is flat.
            let step = (surprise / information).clamp(-1.0, 1.0);
            logits[player] += step;
            largest_step = largest_step.max(step.abs());
        }
        if largest_step < 1e-9 {
            break;
        }
    }
    let rated = records.iter().filter(|records| !records.is_empty()).count();
    let average = logits.iter().sum::<f64>() / rated as f64;
    let rating = |(records, &logit): (&Vec<Record>, &f64)| {
        (!records.is_empty()).then(|| Rating {
            elo: (logit - average) * ELO_PER_LOGIT,
            error: Z_95 * ELO_PER_LOGIT / slopes(logit, records, &logits).1.sqrt(),
        })
    };
    records.iter().zip(&logits).map(rating).collect()
}

fn records(players: usize, encounters: &[Encounter]) -> Vec<Vec<Record>> {
    let played = || encounters.iter().filter(|it| it.points[0] + it.points[1] > 0.0);
    let mut opponents = vec![0.0; players];
    for player in played().flat_map(|encounter| encounter.players) {
        opponents[player] += 1.0;
    }
    let mut records = vec![Vec::new(); players];
    for &Encounter { players: [one, other], points } in played() {
        let draws = 0.5 / opponents[one] + 0.5 / opponents[other];
        let games = points[0] + points[1] + draws;
        records[one].push(Record { opponent: other, points: points[0] + draws / 2.0, games });
        records[other].push(Record { opponent: one, points: points[1] + draws / 2.0, games });
    }
    records
}

/// The points above those expected at `logit`, and how fast the expectation grows with it.
fn slopes(logit: f64, records: &[Record], logits: &[f64]) -> (f64, f64) {
    records.iter().fold((0.0, 0.0), |(surprise, information), record| {
        let expected = 1.0 / (1.0 + (logits[record.opponent] - logit).exp());
        (
            surprise + record.points - record.games * expected,
            information + record.games * expected * (1.0 - expected),
        )
    })
}

//! What a search learns as it goes, about where the network is wrong in this part of the game.
//!
//! A game is a sum of local fights, and most of them stay as they are throughout a search. So the
//! network makes the same few mistakes in thousands of positions. Each of a position's or a
//! move's [cues](super::history_keys) picks a weight, the weights add up to a forecast of the network's
//! error, and each error that is seen moves them.

/// The weights of a table: 256 KiB, so that both stay in the cache beside the network.
const WEIGHTS: usize = 1 << 17;
/// The integer for a weight of 1 in a score.
const WEIGHT_ONE: i32 = 16;
/// No surprise counts for more than this score.
const LARGEST_SURPRISE: i32 = 200;
/// No forecast is larger, which keeps a corrected evaluation a finite score.
const LARGEST_FORECAST: i32 = 1000;

/// Weights that forecast one kind of error.
pub struct Forecaster(Box<[i16; WEIGHTS]>);

impl Forecaster {
    fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    /// The error to expect, as a score.
    #[inline(always)]
    pub fn forecast<const N: usize>(&self, cues: [u32; N]) -> i32 {
        let mut sum = 0;
        for cue in cues {
            sum += i32::from(self.0[cue as usize % WEIGHTS]);
        }
        (sum / WEIGHT_ONE).clamp(-LARGEST_FORECAST, LARGEST_FORECAST)
    }

    /// Moves each weight by `rate` 256ths of `surprise`, which is the error less its forecast.
    /// `decay` 256ths of the weight count against the surprise.
    #[inline(always)]
    pub fn learn<const N: usize>(&mut self, cues: [u32; N], surprise: i32, rate: i32, decay: i32) {
        let pull = surprise.clamp(-LARGEST_SURPRISE, LARGEST_SURPRISE) * WEIGHT_ONE;
        for cue in cues {
            let weight = &mut self.0[cue as usize % WEIGHTS];
            let step = (pull - i32::from(*weight) * decay / 256) * rate / 256;
            *weight = weight.saturating_add(step as i16);
        }
    }
}

/// All that one thread has learnt.
pub struct Experience {
    /// Of the evaluation after a move, beyond what the evaluation before it and the policy say.
    pub moves: Forecaster,
    /// Of the searched score of a position, beyond its evaluation.
    pub positions: Forecaster,
}

impl Experience {
    pub fn new() -> Self {
        Self { moves: Forecaster::new(), positions: Forecaster::new() }
    }

    pub fn clear(&mut self) {
        self.moves.0.fill(0);
        self.positions.0.fill(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn teach(forecaster: &mut Forecaster, cues: [u32; 2], error: i32, decay: i32) {
        for _ in 0..200 {
            forecaster.learn(cues, error - forecaster.forecast(cues), 32, decay);
        }
    }

    #[test]
    fn an_error_is_learnt_and_passed_on_by_the_cues_in_common() {
        let mut forecaster = Forecaster::new();
        teach(&mut forecaster, [1, 2], -80, 0);
        assert_eq!([[1, 2], [1, 3], [3, 4]].map(|cues| forecaster.forecast(cues)), [-80, -40, 0]);
    }

    #[test]
    fn decay_holds_a_forecast_short_of_the_error() {
        let mut forecaster = Forecaster::new();
        teach(&mut forecaster, [1, 2], 90, 256);
        assert!((59..=60).contains(&forecaster.forecast([1, 2])));
    }

    #[test]
    fn no_run_of_errors_makes_a_forecast_overflow() {
        let mut forecaster = Forecaster::new();
        teach(&mut forecaster, [1, 2], 16_000, 0);
        assert_eq!(forecaster.forecast([1, 2]), LARGEST_FORECAST);
    }
}

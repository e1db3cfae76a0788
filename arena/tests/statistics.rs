//! The statistics against reference values, at their edges, and in simulation.

use kado_arena::stats::{Decision, Encounter, Pairs, Sprt, joint_ratings};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[test]
fn estimates_equal_the_reference_values() {
    let rows = include_str!("vectors/statistics.tsv").lines().filter(|row| !row.starts_with('#'));
    assert_eq!(rows.clone().count(), 6);
    for row in rows {
        let cells: Vec<f64> = row.split_whitespace().map(|cell| cell.parse().unwrap()).collect();
        let pairs = Pairs(std::array::from_fn(|bin| cells[bin] as u64));
        let [elo, error, normalised, superiority, elo0, elo1, llr] = cells[5..] else { panic!() };
        assert_near(pairs.elo().unwrap(), elo, 0.006);
        assert_near(pairs.elo_error().unwrap(), error, 0.006);
        assert_near(pairs.normalised_elo().unwrap(), normalised, 0.006);
        assert_near(pairs.superiority().unwrap() * 100.0, superiority, 0.006);
        assert_near(Sprt::new(elo0, elo1).unwrap().llr(&pairs), llr, 0.02);
    }
}

#[test]
fn one_sided_results_are_put_in_words() {
    let words = |counts| Pairs(counts).to_string();
    assert_eq!(words([0; 5]), "no finished pairs");
    assert_eq!(words([0, 0, 0, 0, 9]), "won every game, so Elo has no upper bound");
    assert_eq!(words([9, 0, 0, 0, 0]), "lost every game, so Elo has no lower bound");
    assert_eq!(words([0, 0, 9, 0, 0]), "+0.0 Elo, with no interval as every pair ended alike");
    assert_eq!(words([0, 0, 1, 0, 1]), "+190.8 Elo, with too few pairs for an interval");
}

#[test]
fn the_ratio_is_finite_and_changes_sign_with_the_point_of_view() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..2000 {
        let counts = [(); 5].map(|()| [0, 0, 1, 7, 300, 100_000][rng.random_range(0..6)]);
        let mut mirrored = counts;
        mirrored.reverse();
        let elo = [2.0, 20.0, 200.0, 1000.0][rng.random_range(0..4)];
        let llr = Sprt::new(0.0, elo).unwrap().llr(&Pairs(counts));
        let opposite = Sprt::new(-elo, 0.0).unwrap().llr(&Pairs(mirrored));
        assert_near(llr, -opposite, 1e-3 * (1.0 + llr.abs()));
    }
}

#[test]
fn bounds_must_be_two_rising_numbers() {
    assert_eq!("-1.5, 3".parse(), Sprt::new(-1.5, 3.0));
    for text in ["", "5", "5,5", "5,0", "0,nan", "0,inf", "0,1,2"] {
        assert!(text.parse::<Sprt>().is_err(), "{text}");
    }
}

/// `shape`, tilted until its normalised Elo is `elo`, as counts out of about a billion.
fn population(shape: [f64; 5], elo: f64) -> Pairs {
    let tilted =
        |by: f64| Pairs(std::array::from_fn(|bin| (1e9 * shape[bin] * by.powi(bin as i32)) as u64));
    let (mut low, mut high) = (0.25, 4.0);
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        let too_weak = tilted(middle).normalised_elo().unwrap() < elo;
        *(if too_weak { &mut low } else { &mut high }) = middle;
    }
    tilted(low)
}

fn run_test(test: Sprt, population: Pairs, rng: &mut ChaCha8Rng) -> Decision {
    let mut pairs = Pairs::default();
    loop {
        let mut ticket = rng.random_range(0..population.count());
        let bin = population.0.iter().position(|&count| {
            let drawn = ticket < count;
            ticket = ticket.saturating_sub(count);
            drawn
        });
        pairs.0[bin.unwrap()] += 1;
        match test.verdict(&pairs) {
            Decision::Undecided => {}
            verdict => return verdict,
        }
    }
}

fn check_error_rates(elo1: f64, trials: u32) {
    let test = Sprt::new(0.0, elo1).unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let balanced = [0.22, 0.05, 0.46, 0.05, 0.22];
    let colour_decides = [0.06, 0.02, 0.84, 0.02, 0.06];
    for shape in [balanced, colour_decides] {
        for (elo, wrong) in [(0.0, Decision::H1), (elo1, Decision::H0)] {
            let population = population(shape, elo);
            let errors = (0..trials).filter(|_| run_test(test, population, &mut rng) == wrong);
            let rate = errors.count() as f64 / f64::from(trials);
            println!("{shape:?} at {elo}: {wrong} in {:.2}% of {trials}", rate * 100.0);
            // Three standard errors, and half a point for steps that overshoot a bound.
            assert_near(rate, 0.05, 3.0 * (0.05 * 0.95 / f64::from(trials)).sqrt() + 0.005);
        }
    }
}

#[test]
fn error_rates_are_five_percent() {
    check_error_rates(60.0, 400);
}

#[test]
#[ignore = "the long simulation that docs/statistics.md quotes"]
fn error_rates_are_five_percent_in_a_long_simulation() {
    check_error_rates(20.0, 5000);
}

#[test]
fn joint_ratings_recover_the_strengths_behind_the_results() {
    let strengths = [150.0, -50.0, -100.0];
    let encounter = |one: usize, other: usize| {
        let expected = 1.0 / (1.0 + 10_f64.powf((strengths[other] - strengths[one]) / 400.0));
        Encounter { players: [one, other], points: [expected, 1.0 - expected].map(|it| it * 1e4) }
    };
    let ratings = joint_ratings(4, &[encounter(0, 1), encounter(1, 2)]);
    for (rating, strength) in ratings.iter().zip(strengths) {
        assert_near(rating.unwrap().elo, strength, 0.1);
    }
    assert_near(ratings[2].unwrap().error, 6.9, 0.1);
    assert_eq!(ratings[3], None);
}

#[test]
fn a_clean_sweep_has_a_finite_rating() {
    let sweep = |players| Encounter { players, points: [10.0, 0.0] };
    let ratings = joint_ratings(3, &[sweep([0, 1]), sweep([0, 2]), sweep([1, 2])]);
    let elo: Vec<f64> = ratings.iter().map(|rating| rating.unwrap().elo).collect();
    assert!(1000.0 > elo[0] && elo[0] > elo[1] && elo[1] > elo[2], "{elo:?}");
}

/// The first four are the examples in Newcombe, Statistics in Medicine 17 (1998), 857-872.
#[test]
fn the_interval_of_single_games_is_wilsons() {
    for (points, games, expected) in [
        (81.0, 263, [0.2553, 0.3662]),
        (15.0, 148, [0.0624, 0.1605]),
        (0.0, 20, [0.0, 0.1611]),
        (1.0, 29, [0.0061, 0.1718]),
        (20.0, 20, [0.8389, 1.0]),
    ] {
        let found = kado_arena::stats::score_interval(points / games as f64, games);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
    }
}

//! The opponents that a book learns against.

use std::collections::HashSet;

use kado_book::Opponent;
use kado_engine::{Engine, Network, SparringPartner, Stop};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{bookless, position};

#[test]
fn partners_vary_their_replies_and_most_are_plausible() {
    let position = position("65u0 9au0");
    let favourites = Engine::new(bookless()).policy(&position);
    let mut partner = SparringPartner::new(&Network::builtin(), &[], &Stop::new());
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut rank_of_reply = |_| {
        partner.new_game(&mut rng);
        let reply = partner.reply(&position).unwrap();
        favourites.iter().position(|&(placement, _)| placement == reply).unwrap()
    };
    let ranks: Vec<usize> = (0..20).map(&mut rank_of_reply).collect();
    assert!(ranks.iter().collect::<HashSet<_>>().len() >= 8, "{ranks:?}");
    assert!(ranks.iter().filter(|&&rank| rank < 60).count() >= 15, "{ranks:?}");
}

#[test]
fn a_stopped_partner_gives_no_reply() {
    let stop = Stop::new();
    let mut partner = SparringPartner::new(&Network::builtin(), &[], &stop);
    stop.stop();
    for seed in 0..12 {
        partner.new_game(&mut ChaCha8Rng::seed_from_u64(seed));
        assert_eq!(partner.reply(&position("65u0")), None);
    }
}

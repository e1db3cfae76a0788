//! Move counts against the published vectors.

use kado_rules::{Game, Move, Rules, perft};

#[test]
fn every_vector_is_reproduced() {
    for line in include_str!("vectors/perft.tsv").lines().skip(1) {
        let fields: Vec<&str> = line.split('\t').collect();
        let moves: Vec<Move> =
            fields[2].split_whitespace().map(|code| code.parse().unwrap()).collect();
        let game = Game::from_moves(Rules::Gpcc, &moves).unwrap();
        let count = perft(game.position(), fields[0].parse().unwrap());
        assert_eq!(count.to_string(), fields[1], "{line}");
    }
}

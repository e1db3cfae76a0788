use kado_rules::{CellSet, Side};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// Feeds `bytes` to a client that always makes its first legal move, and then ends the input.
fn steps(dialect: Dialect, bytes: &[u8]) -> Result<Vec<Step>, HostError> {
    let (mut client, mut steps) = (Client::new(dialect, Rules::Icfpt), Vec::new());
    client.push(bytes);
    while let Some(step) = client.step()? {
        if step == Step::Move {
            client.played(client.position().placements().iter().next().into());
        }
        steps.push(step);
    }
    client.close().map(|()| steps)
}

/// Hands over `text` in random pieces, and expects a step from the last of them alone.
fn deliver(client: &mut Client, text: &str, rng: &mut ChaCha8Rng) -> Step {
    let mut rest = text.as_bytes();
    client.push([&b""[..], b" ", b"\r\n"].choose(rng).unwrap());
    while !rest.is_empty() {
        assert_eq!(client.step(), Ok(None));
        client.push(rest.split_off(..rng.random_range(1..=rest.len())).unwrap());
    }
    client.step().unwrap().unwrap()
}

#[test]
fn the_client_sees_the_hosts_board_in_every_seating() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for dialect in Dialect::BOTH {
        let mut client = Client::new(dialect, Rules::Icfpt);
        for _ in 0..40 {
            let start = *Start::BOTH.choose(&mut rng).unwrap();
            let seat = *Side::BOTH.choose(&mut rng).unwrap();
            let (mut game, mut codes) = (Game::new(Rules::Icfpt, start), Vec::<Code>::new());
            assert_eq!(deliver(&mut client, "0", &mut rng), Step::Greet);
            // Like the contest host, this one goes on asking until it has had two passes.
            while !codes.ends_with(&[Move::Pass.into(); 2]) {
                let position = *game.position();
                let by_choice = codes.len() > 2 && rng.random_ratio(1, 30);
                let moves = if by_choice { Vec::new() } else { position.moves() };
                let mv = moves.choose(&mut rng).copied().unwrap_or(Move::Pass);
                if position.to_move() == seat || position.is_finished() {
                    let prompt = Message::prompt(dialect, start, &codes).to_string();
                    assert_eq!(deliver(&mut client, &prompt, &mut rng), Step::Move);
                    if (dialect, codes.len()) != (Dialect::Y2013, 1) && !position.is_finished() {
                        assert_eq!(*client.position(), position);
                    }
                    client.played(mv);
                }
                game.play(mv).unwrap();
                codes.push(mv.into());
                if game.position().is_finished() && game.position().to_move() != seat {
                    break;
                }
            }
            assert_eq!(deliver(&mut client, "9", &mut rng), Step::End);
        }
    }
}

#[test]
fn no_two_first_pieces_can_meet() {
    let [one, other] = Start::BOTH.map(|start| Position::new(Rules::Icfpt, start).placements());
    assert_eq!(one.cover() & other.cover(), CellSet::EMPTY);
}

#[test]
fn repeated_hellos_and_ends_count_once() {
    let expected = [Step::Greet, Step::Move, Step::End, Step::Greet];
    assert_eq!(steps(Dialect::Y2014, b"9000 25 9999999999 0").unwrap(), expected);
}

#[test]
fn a_fault_is_named_without_a_false_hint() {
    for (bytes, named) in [
        ("0x", "malformed message \"x\""),
        ("027", "the start cell must be 5 or A"),
        ("0254aaz0", "pieces run from a to u"),
        ("0254eeu0", "off the board"),
        ("025411a0", "illegal move 11a0"),
        ("03A0000", "may not pass on its first move"),
        ("04aau0", "unexpected message \"4aau0\""),
        ("0252A", "unexpected message \"2A\""),
        ("0250", "unexpected message \"0\""),
        ("0254aa", "ended in the middle of message \"4aa\""),
        ("0254aau0x", "malformed message \"x\""),
    ] {
        let error = steps(Dialect::Y2014, bytes.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(named) && !error.contains("dialect"), "{bytes}: {error}");
    }
}

#[test]
fn the_other_dialect_is_recognised() {
    for (ours, bytes) in [
        (Dialect::Y2014, "0253aau0"),
        (Dialect::Y2014, "02A455u077a0"),
        (Dialect::Y2014, "0254aau098a0"),
        (Dialect::Y2013, "03A55u0"),
        (Dialect::Y2013, "03"),
        (Dialect::Y2013, "0254aau09"),
    ] {
        let error = steps(ours, bytes.as_bytes()).unwrap_err();
        assert_eq!(error.likely, Some(ours.other()), "{bytes}: {error}");
    }
}

#[test]
fn noise_gets_an_error_of_one_line() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let words: [&[u8]; 12] =
        [b"0", b"2", b"3", b"4", b"9", b"5", b"A", b"55u0", b"aau0", b"0000", b"\n", b"\xff"];
    for _ in 0..3000 {
        let bytes: Vec<u8> =
            (0..8).flat_map(|_| words.choose(&mut rng).unwrap().to_vec()).collect();
        for dialect in Dialect::BOTH {
            let error = steps(dialect, &[&bytes[..], b"?"].concat()).unwrap_err();
            assert!(!error.to_string().contains('\n'), "{error}");
        }
    }
}

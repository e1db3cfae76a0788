//! The engine as a player: legal under any limit, repeatable, and sound in known traps.

mod endgames;
mod mirror;
mod search;
mod sparring;

use std::sync::Arc;
use std::time::{Duration, Instant};

use kado_engine::solver::{Goal, Solver};
use kado_engine::{
    Analysis, Book, Budget, Choice, Clock, Engine, Level, Limits, Network, Options, Request, Stage,
    Stop,
};
use kado_rules::{Game, Move, Position, Rules, Side, Start};
use kado_search::Search;

const MIDDLE: &str = "56t4 a9t0 88o1 7bo3 a7r0 c6l5 cam4 4au0 48p2 93p0";
const LATE: &str = "65u0 a9u0 97l2 77t7 c9s2 95m2 58t7 6ao3 93k3 45p0 33o6 b2l4 3ar0 acr3 6cp3 7ej2 3em3 dcn2 c6q0 18k4 2ci2 d4f1 15g0";

fn position(codes: &str) -> Position {
    let moves: Vec<Move> = codes.split(' ').map(|code| code.parse().unwrap()).collect();
    *Game::from_moves(Rules::Official, &moves).unwrap().position()
}

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

fn bookless() -> Options {
    Options { book: None, hash_mib: 4, ..Options::default() }
}

fn choose(engine: &mut Engine, position: &Position, limits: &Limits) -> Choice {
    engine.best_move(position, limits)
}

/// Plays to the end, which fails on any illegal move.
fn finish(mut game: Game, mut mover: impl FnMut(&Game) -> Move) -> Game {
    while !game.position().is_finished() {
        let mv = mover(&game);
        let may_pass =
            game.position().rules() == Rules::Icfpt || game.position().placements().is_empty();
        assert!(mv != Move::Pass || may_pass, "a pass by choice");
        game.play(mv).unwrap();
    }
    game
}

fn self_play(engine: &mut Engine, rules: Rules, limits: &Limits) -> Game {
    finish(Game::new(rules, Start::BottomRight), |game| choose(engine, game.position(), limits).mv)
}

#[test]
fn the_tightest_limits_still_give_whole_legal_games() {
    let no_time = Limits { move_time: Some(Duration::ZERO), ..Limits::default() };
    let no_clock = Limits { clock: Some(Clock::default()), ..Limits::default() };
    for (rules, limits, threads) in [
        (Rules::Gpcc, nodes(0), 1),
        (Rules::Official, no_time, 2),
        (Rules::Icfpt, no_clock, 1),
        (Rules::Icfpt, nodes(2000), 3),
    ] {
        let mut engine = Engine::new(Options { hash_mib: 1, threads, ..bookless() });
        assert!(self_play(&mut engine, rules, &limits).moves().len() > 16);
    }
}

#[test]
fn a_stop_ends_a_search_that_has_no_limit() {
    let (position, stop) = (position(MIDDLE), Stop::new());
    let mut reports = 0;
    let choice = Engine::new(bookless()).choose_reporting(
        &position,
        &Limits::default(),
        Instant::now(),
        &stop,
        |_| {
            reports += 1;
            if reports == 4 {
                stop.stop();
            }
        },
    );
    assert_eq!((position.check(choice.mv), choice.stage), (Ok(()), Stage::Search));
}

#[test]
fn a_seed_and_a_node_limit_fix_the_game_whatever_came_before() {
    let mut engine = Engine::new(Options { seed: 5, ..bookless() });
    let first = self_play(&mut engine, Rules::Official, &nodes(1500));
    engine.new_game();
    engine.set_seed(5);
    assert_eq!(self_play(&mut engine, Rules::Official, &nodes(1500)), first);
}

#[test]
fn the_book_answers_every_first_move_from_either_start_in_a_fast_game() {
    let limits = Limits { move_time: Some(Duration::from_millis(100)), ..Limits::default() };
    let mut engine = Engine::new(Options::default());
    for start in Start::BOTH {
        let empty = Position::new(Rules::Icfpt, start);
        for position in empty.moves().into_iter().map(|mv| empty.after(mv)).chain([empty]) {
            let choice = choose(&mut engine, &position, &limits);
            assert_eq!((position.check(choice.mv), choice.nodes), (Ok(()), 0));
            assert!(matches!(choice.stage, Stage::Book | Stage::Mirror));
        }
    }
}

#[test]
fn the_solver_takes_over_late_and_its_move_keeps_the_margin() {
    let position = position(LATE);
    let choice = choose(&mut Engine::new(bookless()), &position, &nodes(1_000_000));
    assert_eq!((choice.stage, choice.proven, choice.margin as i32), (Stage::Solver, true, 2));
    assert_eq!(
        Solver::new(4, 1).solve_move(&position, choice.mv, Goal::Margin, &Budget::default()).lower,
        2
    );
}

#[test]
fn a_proven_analysis_has_the_best_margins_and_lines_that_reach_them() {
    let position = position(LATE);
    let mut solver = Solver::new(4, 1);
    let mut margins: Vec<i32> = position
        .moves()
        .into_iter()
        .map(|mv| solver.solve_move(&position, mv, Goal::Margin, &Budget::default()).lower)
        .collect();
    margins.sort_by_key(|margin| -margin);

    let analysis =
        Engine::new(bookless()).analyze(&position, 5, &nodes(10_000_000), &Stop::new(), |_| {});
    assert_eq!(
        analysis.lines.iter().map(|line| line.margin as i32).collect::<Vec<_>>(),
        margins[..5]
    );
    for line in analysis.lines {
        let mut game = Game::from_position(position);
        line.line.iter().try_for_each(|&mv| game.play(mv)).unwrap();
        assert!(line.proven && game.position().is_finished());
        assert_eq!(game.position().with_to_move(position.to_move()).margin(), line.margin as i32);
    }
}

#[test]
fn levels_vary_their_play_and_the_higher_wins() {
    let at = |level, seed| Engine::new(Options { level: Level::new(level), seed, ..bookless() });
    let games: Vec<Game> = (0..4)
        .map(|seed| {
            let mut engines = [at(1, seed), at(5, seed)];
            finish(Game::new(Rules::Official, Start::TopLeft), |game| {
                choose(
                    &mut engines[game.position().to_move() as usize],
                    game.position(),
                    &Limits::default(),
                )
                .mv
            })
        })
        .collect();
    assert!(games.iter().all(|game| game.position().leader() == Some(Side::Second)));
    assert!(games[1..].iter().all(|game| *game != games[0]));
}

#[test]
fn a_network_of_format_version_1_still_evaluates_as_it_did() {
    let network =
        Arc::new(Network::from_bytes(include_bytes!("../samples/version-1.net")).unwrap());
    let mut search = Search::new(&network, 0, 1);
    let mut view = |codes| {
        let position = position(codes);
        format!(
            "{} {}",
            search.evaluate(&position).0,
            search.root(&position).placements().next().unwrap()
        )
    };
    assert_eq!([view(MIDDLE), view(LATE)], ["-69 ads2", "-35 91g2"]);
}

#[test]
fn an_analysis_is_best_first_wherever_its_budget_ends() {
    for limit in (50..3000).step_by(59) {
        let analysis = Engine::new(bookless()).analyze(
            &position(MIDDLE),
            4,
            &nodes(limit),
            &Stop::new(),
            |_| {},
        );
        assert!(analysis.lines.is_sorted_by(|better, worse| better.margin >= worse.margin));
    }
}

#[test]
fn a_request_limits_the_depth_and_the_moves() {
    let mut engine = Engine::new(Options { hash_mib: 4, ..Options::default() });
    for position in [position("65u0"), position(LATE)] {
        let by_depth = engine.choose_with(&position, &Request::new(Limits::default()).depth(2));
        assert_eq!((by_depth.stage, by_depth.depth), (Stage::Search, 2));

        let unlikely: Vec<Move> =
            engine.policy(&position).iter().rev().take(2).map(|it| it.0.into()).collect();
        let request = Request::new(nodes(5000)).top(3).moves(unlikely.clone());
        let lines = engine.analyze_with(&position, &request, |_| {}).lines;
        assert!(lines.len() == 2 && lines.iter().all(|line| unlikely.contains(&line.mv)));
        assert!(unlikely.contains(&engine.choose_with(&position, &request).mv));
        assert_eq!(engine.analyze_with(&position, &request.moves([]), |_| {}).lines, []);
    }
}

#[test]
fn the_policy_is_a_distribution_and_a_finished_game_evaluates_to_its_margin() {
    let mut engine = Engine::new(bookless());
    let policy = engine.policy(&position(MIDDLE));
    assert_eq!(policy.len(), position(MIDDLE).placements().len());
    assert!((policy.iter().map(|it| it.1).sum::<f32>() - 1.0).abs() < 1e-3);

    let end = *self_play(&mut engine, Rules::Gpcc, &nodes(1)).position();
    assert_eq!((engine.evaluate(&end) as i32, engine.policy(&end)), (end.margin(), vec![]));
}

#[test]
fn an_analysis_with_a_proven_move_is_complete_only_if_no_other_is_better() {
    let position = position(LATE);
    let analyze =
        |limit| Engine::new(bookless()).analyze(&position, 3, &nodes(limit), &Stop::new(), |_| {});
    let margins = |analysis: &Analysis| {
        analysis.lines.iter().map(|line| line.margin as i32).collect::<Vec<_>>()
    };
    let exact = analyze(10_000_000);
    let cut_short: Vec<_> = (8..18).map(|power| analyze(1 << power)).collect();
    let mut with_proofs =
        cut_short.iter().filter(|analysis| analysis.lines.iter().any(|line| line.proven));
    assert!(exact.complete && with_proofs.clone().any(|analysis| !analysis.complete));
    assert!(with_proofs.all(|analysis| !analysis.complete || margins(analysis) == margins(&exact)));
}

#[test]
fn with_no_time_the_policys_move_is_reported_before_any_search() {
    let (position, mut engine) = (position(MIDDLE), Engine::new(bookless()));
    let limits = Limits { clock: Some(Clock::default()), ..Limits::default() };
    let mut reports = Vec::new();
    let choice = engine
        .choose_reporting(&position, &limits, Instant::now(), &Stop::new(), |mv| reports.push(mv));
    let policy = engine.policy(&position);
    let probability = |mv: Move| policy.iter().find(|known| mv == known.0.into()).unwrap().1;
    assert!(probability(reports[0]) > policy[0].1 / 2.0);
    assert!(policy.iter().take(10).any(|known| choice.mv == known.0.into()));
}

#[test]
fn a_book_position_that_is_too_shallow_to_play_from_orders_the_search() {
    let (book, mut engine) = (Book::builtin(), Engine::new(Options::default()));
    let empty = Position::new(Rules::Official, Start::TopLeft);
    let is_shallow = |position: &Position| book.evidence(position).unwrap().total_effort < 1 << 26;
    let mut surprises = 0;
    for position in empty.moves().into_iter().map(|first| empty.after(first)).filter(is_shallow) {
        let (stop, mut first) = (Stop::new(), None);
        let choice =
            engine.choose_reporting(&position, &nodes(1 << 26), Instant::now(), &stop, |mv| {
                first.get_or_insert(mv);
                stop.stop();
            });
        let best = book.moves(&position)[0].mv;
        if choice.stage == Stage::Search && kado_book::mirror::drawing_move(&position).is_none() {
            assert_eq!(first, Some(best));
            surprises += usize::from(best != engine.policy(&position)[0].0.into());
        }
    }
    assert!(surprises > 0);
}

#[test]
fn under_a_limit_in_nodes_the_memory_beyond_what_they_need_changes_no_move() {
    let games = [4, 5, 128].map(|hash_mib| {
        let mut engine = Engine::new(Options { hash_mib, ..bookless() });
        let mut choices = Vec::new();
        finish(Game::new(Rules::Official, Start::TopLeft), |game| {
            let Choice { mv, margin, nodes, .. } =
                choose(&mut engine, game.position(), &nodes(8000));
            choices.push((mv, margin.to_bits(), nodes));
            mv
        });
        choices
    });
    assert!(games.iter().all(|game| *game == games[0]));
}

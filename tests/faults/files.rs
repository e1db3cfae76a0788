//! No command destroys a file, and any file that can be written is.

use std::fs;
use std::path::Path;

use crate::process::Kado;
use crate::{GAME, may_unshare, read, sh, shell, workplace};

#[test]
fn no_command_overwrites_its_input_or_a_file_of_another_kind() {
    let folder = workplace();
    let book = concat!(env!("CARGO_MANIFEST_DIR"), "/book/tests/samples/version-1.book");
    let setup = "kado convert game.txt --to sgf > game.blksgf && ln game.blksgf twin.blksgf \
                 && cp game.txt game.html && head -1 results/games.jsonl > one.jsonl";
    assert_eq!(sh(&folder, setup).0, Some(0));
    let contents = || sh(&folder, "ls . results; cksum *.* results/*").1;
    let before = contents();
    for call in [
        "report results --html results/games.jsonl",
        "report results --html results/run.json",
        "report results --html game.html",
        &format!("book merge {book} --out game.txt"),
        "book build --positions 1 --out game.blksgf",
        "book openings --count 1 --out game.txt",
        "show --svg game.blksgf",
        "review game.txt --html game.blksgf",
        "review game.txt --sgf results/games.jsonl",
        "review game.blksgf --sgf twin.blksgf",
        "review - --sgf game.blksgf < game.blksgf",
        "review game.txt --sgf out --html out",
        "solve game.txt --checkpoint game.txt",
        "play --save one.jsonl",
    ] {
        let (status, _, log) = sh(&folder, &format!("kado {call}"));
        assert!(matches!(status, Some(1 | 2)) && log.lines().count() == 1, "{call}: {log}");
        assert_eq!(contents(), before, "{call}");
    }
}

#[test]
fn a_file_of_the_same_kind_is_replaced_through_its_link() {
    let folder = workplace();
    let script = "ln -s picture link && kado show --svg link && kado show game.txt --svg link \
                  && test -L link && kado show game.txt --svg";
    let (status, picture, log) = sh(&folder, script);
    assert_eq!((status, picture), (Some(0), read(&folder, "picture")), "{log}");
}

#[test]
fn a_second_game_in_one_file_is_refused() {
    let folder = workplace();
    let mut first = Kado::spawn(&mut shell(&folder, "exec kado play --save saved.txt"));
    let mut person = first.stdio();
    person.read(|text| text.contains("saved.txt"));
    let (status, _, log) = sh(&folder, "kado play --save saved.txt");
    assert!(status == Some(1) && log.contains("another run is writing saved.txt"), "{log}");

    sh(&folder, &format!("kill {}", first.child.id()));
    assert_eq!(first.exit().0, Some(143));
    assert_eq!(sh(&folder, "ls saved*").1, "saved.txt\n");
}

#[test]
fn a_game_that_the_first_version_saved_is_resumed_whole() {
    let folder = workplace();
    for (name, saved) in [
        ("saved.txt", include_str!("samples/version-1-play.txt")),
        ("saved.blksgf", include_str!("samples/version-1-play.blksgf")),
    ] {
        fs::write(folder.path().join(name), saved).unwrap();
        let (_, output, log) = sh(&folder, &format!("echo undo | kado play {name}"));
        for part in ["(Kado)", "icfpt rules", "first 15:00, second 15:00", "took back aab0"] {
            assert!(output.contains(part), "{name}, {part}: {output}{log}");
        }
        assert_ne!(read(&folder, name), saved, "the game goes on in its own file");
    }
}

#[test]
fn a_stream_of_the_shells_is_added_to() {
    let folder = workplace();
    for target in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log"] {
        assert_eq!(sh(&folder, &format!("echo old > log; kado show --svg {target}")).0, Some(0));
        assert!(read(&folder, "log").starts_with("old\n<svg"), "{target}");
    }
}

#[test]
fn a_mounted_file_is_written_in_place() {
    let folder = workplace();
    if may_unshare(&folder, "-Urm") {
        let script = "touch outside inside; unshare -Urm sh -c \
                      'mount --bind outside inside && kado show --svg inside'";
        let (status, _, log) = sh(&folder, script);
        assert_eq!(status, Some(0), "{log}");
        assert!(read(&folder, "outside").ends_with("</svg>\n"));
    }
}

#[test]
fn a_closed_pipe_loses_no_file_and_ends_endless_output() {
    let folder = workplace();
    let mut review = shell(&folder, "kado review game.txt --ply 4 --nodes 10 --html page.html");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Kado::spawn(review.stdout(writer)).exit(), (Some(0), String::new()));
    assert!(read(&folder, "page.html").contains("<h1"));

    let endless = "yes 65u0 2> /dev/null | kado analyze --batch --nodes 10 --hash 1 | head -1";
    let (_, output, log) = sh(&folder, endless);
    assert_eq!((output.lines().count(), log.as_str()), (1, ""));
}

#[test]
fn a_result_folder_is_a_record_whose_games_keep_their_numbers() {
    let folder = workplace();
    let third = sh(&folder, "sed -n 3p results/games.jsonl | kado convert - --to gpcc").1;
    sh(
        &folder,
        "cd results; tail -2 games.jsonl > shard; printf '{\"ga' | cat shard - > games.jsonl",
    );
    assert_eq!(sh(&folder, "kado convert results --game 5 --to gpcc").1, third);
    assert_eq!(sh(&folder, "kado convert results --to gpcc").1.matches("#game").count(), 2);
    assert_eq!(sh(&folder, "kado show results --game 1").0, Some(2));
}

#[test]
fn a_recorded_result_is_shown() {
    let folder = workplace();
    fs::write(folder.path().join("late.txt"), format!("#result W+T\n{}", &GAME[..19])).unwrap();
    assert!(sh(&folder, "kado show late.txt").1.ends_with("result: second wins on time\n"));
    assert!(!sh(&folder, "kado show late.txt --ply 2").1.contains("result"));
}

#[test]
fn a_review_is_saved_under_the_rules_of_its_game() {
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/rules/tests/faults/all21.txt");
    let script = format!("kado review '{game}' --nodes 1 --sgf out && kado show out --json");
    assert!(sh(&workplace(), &script).1.contains("\"score\":[89,32]"));
}

#[test]
fn a_name_cannot_command_the_terminal() {
    let folder = workplace();
    fs::write(folder.path().join("named.txt"), "#first \x1b[2JAda\n65u0").unwrap();
    for call in ["convert --to gpcc", "convert --to sgf", "show"] {
        let (_, output, log) = sh(&folder, &format!("kado {call} named.txt"));
        assert!(output.contains("Ada") && !(output + &log).contains('\x1b'), "{call}");
    }
}

/// `cargo install --git URL` refuses to choose among packages.
#[test]
fn no_other_package_has_a_program() {
    let root = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
    for folder in root.map(|entry| entry.unwrap().path()) {
        let Ok(manifest) = fs::read_to_string(folder.join("Cargo.toml")) else { continue };
        let has_program = ["src/main.rs", "src/bin"].iter().any(|name| folder.join(name).exists());
        assert!(!has_program && !manifest.contains("[[bin]]"), "{}", folder.display());
    }
}

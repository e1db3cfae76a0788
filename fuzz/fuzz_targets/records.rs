//! No file makes a reader panic, and whatever is read can be written so that it reads back.

#![no_main]

use kado_rules::Rules;
use kado_rules::record::{self, Record};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = record::decode(bytes) else { return };
    let _ = record::read_moves(&text, Rules::Gpcc);
    let records: Vec<Record> = record::games(&text, None).flatten().collect();
    if records.is_empty() {
        return;
    }
    for record in &records {
        let mut again = record.clone();
        again.set_tree(record.tree()).expect("a record's own tree");
        assert_eq!(again.game.moves()[..record.game.moves().len()], *record.game.moves());
        record::read(again.to_sgf().as_bytes(), None).expect(&again.to_sgf());
    }
    let _ = (record::first_game_up_to(&text, 1), record::find(&text, 2, None));
    let sgf = records.iter().map(Record::to_sgf).collect();
    for written in [Some(sgf), record::write_codes(&records).ok()].into_iter().flatten() {
        let again = record::read(written.as_bytes(), None).expect(&written);
        assert_eq!(again.len(), records.len(), "{written}");
        for (again, record) in again.iter().zip(&records) {
            let rules = record.game.initial().rules();
            assert_eq!(again.game.initial().with_rules(rules), *record.game.initial(), "{written}");
            assert_eq!(again.game.moves(), record.game.moves(), "{written}");
            assert!(again.tags.keys().eq(record.tags.keys()), "{written}");
        }
    }
});

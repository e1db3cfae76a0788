//! The sample files give the readings that `records/readings.tsv` lists.

use std::fs;
use std::path::Path;

use kado_rules::record::{self, Record, RecordError};

fn samples() -> Vec<(String, Result<Vec<Record>, RecordError>, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/records");
    let readings = fs::read_to_string(folder.join("readings.tsv")).unwrap();
    let rows = readings.lines().skip(1).map(|row| row.split_once('\t').unwrap());
    rows.map(|(file, reading)| {
        (file.into(), record::read(&fs::read(folder.join(file)).unwrap(), None), reading.into())
    })
    .collect()
}

#[test]
fn every_sample_gives_its_reading() {
    let samples = samples();
    assert_eq!(samples.len(), 31);
    for (file, records, reading) in samples {
        if let Some(quote) = reading.strip_prefix("refused") {
            let message = records.expect_err(&file).to_string();
            assert!(message.contains(quote.trim()), "{file}: {message}");
        } else {
            let records = records.expect(&file);
            let codes: Vec<_> = records[0].game.placements().map(|x| x.1.to_string()).collect();
            assert_eq!((records.len(), codes.join(" ")), (1, reading), "{file}");
        }
    }
}

#[test]
fn every_sample_reads_back_from_both_forms() {
    for (file, records, _) in samples() {
        let Ok(records) = records else { continue };
        let rules = Some(records[0].game.initial().rules());
        for text in [records[0].to_sgf(), record::write_codes(&records).unwrap()] {
            let again = record::read(text.as_bytes(), rules).expect(&text).remove(0);
            assert_eq!(again.game, records[0].game, "{file}");
            assert_eq!(again.tags, records[0].tags, "{file}");
            assert_eq!(again.comments, records[0].comments, "{file}");
        }
    }
}

//! Reading `games.jsonl` a line at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use super::GameRecord;
use crate::{Error, text};

const MAX_LINE: u64 = 1 << 20;

/// How the file ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Tail {
    /// With a line end, or it is empty.
    Clean,
    /// With a whole game but no line end.
    Open,
    /// With part of a line, as a write that was cut off leaves it.
    Torn { offset: u64, line: u64 },
    /// With a whole line that is not a game.
    Malformed { offset: u64, reason: String },
    /// It was saved as UTF-16, so it can be read but not added to.
    Utf16,
}

/// Hands each game to `take`. Only the last line may be damaged.
pub(super) fn read_games(path: &Path, mut take: impl FnMut(GameRecord)) -> Result<Tail, Error> {
    let mut file = BufReader::new(File::open(path).map_err(Error::file("read", path))?);
    let head = file.fill_buf().map_err(Error::file("read", path))?;
    if super::is_utf16(head) {
        let tail = read_lines(Cursor::new(text::read_file(path)?), path, &mut take)?;
        return match tail {
            Tail::Malformed { reason, .. } => Err(Error::bad_file(path, reason)),
            _ => Ok(Tail::Utf16),
        };
    }
    read_lines(file, path, &mut take)
}

fn read_lines(
    mut lines: impl BufRead,
    path: &Path,
    take: &mut impl FnMut(GameRecord),
) -> Result<Tail, Error> {
    let (mut line, mut offset, mut tail) = (Vec::new(), 0, Tail::Clean);
    let (mut damage, mut has_games) = (None, false);
    for number in 1_u64.. {
        line.clear();
        let read = lines.by_ref().take(MAX_LINE).read_until(b'\n', &mut line);
        let length = read.map_err(Error::file("read", path))? as u64;
        let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if length == 0 {
            break;
        } else if length == MAX_LINE {
            return Err(Error::bad_file(path, format!("line {number} is over the limit of 1 MiB")));
        } else if !json.is_empty() {
            if let Some(error) = damage {
                return Err(error);
            }
            match serde_json::from_slice(json) {
                Ok(game) => {
                    take(game);
                    has_games = true;
                    tail = if line.ends_with(b"\n") { Tail::Clean } else { Tail::Open };
                }
                Err(why) => {
                    let reason =
                        format!("line {number} is not a game: {}", super::json_fault(&why));
                    let error = Error::bad_file(path, &reason);
                    // Neither a game with more after it nor a file of other JSON is a damaged line.
                    let mut games = serde_json::Deserializer::from_slice(json).into_iter();
                    let holds_a_game = matches!(games.next(), Some(Ok(GameRecord { .. })));
                    if holds_a_game || why.is_data() && !has_games && line.ends_with(b"\n") {
                        return Err(error);
                    }
                    damage = Some(error);
                    tail = if why.is_eof() && !line.ends_with(b"\n") {
                        Tail::Torn { offset, line: number }
                    } else {
                        Tail::Malformed { offset, reason }
                    };
                }
            }
        }
        offset += length;
    }
    Ok(tail)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r#"{"game":1,"players":["é","b"],"rules":"gpcc","moves":[],"score":[1,0],"winner":"first","end":"normal"}"#;

    fn read(bytes: &[u8]) -> Result<(usize, Tail), String> {
        let mut games = 0;
        let tail = read_lines(bytes, Path::new("f"), &mut |_| games += 1);
        tail.map(|tail| (games, tail)).map_err(|error| error.to_string())
    }

    #[test]
    fn a_last_line_may_be_cut_anywhere() {
        let whole = format!("{LINE}\n{LINE}\n");
        let (second, bytes) = (LINE.len() + 1, whole.as_bytes());
        for cut in second + 1..bytes.len() - 1 {
            assert_eq!(read(&bytes[..cut]), Ok((1, Tail::Torn { offset: second as u64, line: 2 })));
        }
        assert_eq!(read(&bytes[..bytes.len() - 1]), Ok((2, Tail::Open)));
        assert_eq!(read(bytes), Ok((2, Tail::Clean)));
    }

    #[test]
    fn damage_elsewhere_is_an_error() {
        let error = read(format!("{LINE}\n{{\"ga\n{LINE}\n").as_bytes()).unwrap_err();
        assert!(error.starts_with("f: line 2 is not a game"), "{error}");
        assert!(read(format!("{LINE}\r{LINE}\r").as_bytes()).unwrap_err().contains("line 1"));
        assert!(read(b"{\"game\":1}\n").unwrap_err().contains("missing field `players`"));
    }

    #[test]
    fn a_whole_last_line_that_is_no_game_is_named() {
        for last in ["{\"game\":2}\n", "{\"game\":2}", "{\"game\":2,}\n", "oops\n\n"] {
            let read = read(format!("{LINE}\n{last}").as_bytes());
            let Ok((1, Tail::Malformed { reason, .. })) = read else { panic!("{last}: {read:?}") };
            assert!(reason.starts_with("line 2 is not a game"), "{reason}");
        }
    }

    #[test]
    fn a_mark_blank_lines_and_crlf_are_skipped() {
        assert_eq!(
            read(format!("\u{feff}{LINE}\r\n\r\n{LINE}\r\n").as_bytes()),
            Ok((2, Tail::Clean))
        );
    }
}

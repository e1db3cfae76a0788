//! From the bytes of a file to its text.

use std::borrow::Cow;

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Fault, MAX_BYTES, RecordError};

/// How much of a file's beginning is searched for signs of its character set.
const HEAD_BYTES: usize = 1024;

/// The text of a file in UTF-8, UTF-16, UTF-32, Shift-JIS, Windows-1252 or the character set
/// that its SGF `CA` property names, with no byte-order mark and with LF line ends.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, RecordError> {
    if bytes.len() > MAX_BYTES {
        return Err(Fault::TooLarge.into());
    }
    let mut text = match bytes {
        [0xff, 0xfe, 0, 0, rest @ ..] => utf_32(rest, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, rest @ ..] => utf_32(rest, u32::from_be_bytes),
        _ => encoding_of(bytes).decode(bytes).0,
    };
    // DOS ends a file with Ctrl-Z, and some programs pad it with zeros.
    let end = text.trim_end_matches(['\0', '\x1a']).len();
    if end < text.len() {
        text.to_mut().truncate(end);
    }
    if text.contains('\0') {
        return Err(Fault::NotText.into());
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    Ok(text)
}

fn utf_32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Cow<'static, str> {
    let characters = bytes.as_chunks().0.iter().map(|&bytes| char::from_u32(unit(bytes)));
    characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        encoding
    } else if let Some(encoding) = unmarked_utf_16(head) {
        encoding
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else if let Some(encoding) = declared(head) {
        encoding
    } else if is_shift_jis(bytes) {
        SHIFT_JIS
    } else {
        WINDOWS_1252
    }
}

/// Records are mostly ASCII, which UTF-16 gives a zero in every other byte.
fn unmarked_utf_16(head: &[u8]) -> Option<&'static Encoding> {
    let pairs: &[[u8; 2]] = head.as_chunks().0;
    let mostly_zero = |high: usize| {
        let ascii = pairs.iter().filter(|pair| pair[high] == 0 && pair[1 - high] != 0);
        2 * ascii.count() > pairs.len()
    };
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(high, _)| mostly_zero(high)).map(|x| x.1)
}

/// What `CA[…]` names, unless that is UTF-8, which the bytes have already disproved.
fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let start = head.windows(3).position(|window| window == b"CA[")? + 3;
    let label = head[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|&found| found != UTF_8 && found.is_ascii_compatible())
}

/// An accented Latin letter before a plain one is valid Shift-JIS too, so this also asks for two
/// high bytes in a row, or a lead byte that Western text hardly uses.
fn is_shift_jis(bytes: &[u8]) -> bool {
    bytes.windows(2).any(|pair| matches!(pair, [0x80..=0xff, 0x80..=0xff] | [0x81..=0x90, _]))
        && SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes).is_some()
}

/// Tells the line of an offset into a text, for offsets that never decrease.
#[derive(Debug)]
pub(super) struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub(super) const fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    pub(super) fn line_at(&mut self, offset: usize) -> usize {
        if let Some(passed) = self.text.get(self.offset..offset) {
            self.line += passed.matches('\n').count();
            self.offset = offset;
        }
        self.line
    }
}

/// White space, or the byte-order mark that joining two files leaves in the middle.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

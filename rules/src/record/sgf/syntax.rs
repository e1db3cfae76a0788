//! The grammar of SGF: trees, nodes and properties, read without recursion.

use std::borrow::Cow;

use crate::record::text::is_blank;
use crate::record::{Fault, MAX_NESTING};

/// Where the first game tree opens, if the text is SGF. Other text may come before it.
pub(in crate::record) fn find_start(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let mut brackets = text[from..].match_indices('(').map(|(at, _)| from + at);
        let start = brackets.find(|&at| opens_game(&text[at..]))?;
        let before = text[from..start].rsplit('\n').next().unwrap_or_default();
        if !before.split(is_blank).any(|word| word.starts_with('#')) {
            return Some(start);
        }
        // It stands in a code list's comment.
        from = start + text[start..].find('\n')?;
    }
}

fn opens_game(text: &str) -> bool {
    text[1..].trim_start().strip_prefix(';').is_some_and(|node| {
        let value = node.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || is_blank(c));
        value.is_empty() || value.starts_with(['[', ';']) || node.trim_start().starts_with('(')
    })
}

/// One property of a node.
#[derive(Debug)]
pub(super) struct Property<'a> {
    /// Where it begins in the file.
    pub offset: usize,
    /// Where it ends.
    pub end: usize,
    pub id: &'a str,
    /// From the first `[` to the last `]`.
    values: &'a str,
}

impl<'a> Property<'a> {
    /// The values, with their escapes resolved.
    pub(super) fn values(&self) -> impl Iterator<Item = Cow<'a, str>> {
        let mut rest = self.values;
        std::iter::from_fn(move || {
            let value;
            (value, rest) = split_value(rest.trim_start())?;
            Some(unescaped(value))
        })
    }

    /// The first value.
    pub(super) fn text(&self) -> String {
        self.values().next().unwrap_or_default().into_owned()
    }

    /// The values as they are written, in their brackets.
    pub(super) fn written_values(&self) -> &'a str {
        self.values.trim_end_matches(is_blank)
    }

    /// The cells of a move, with commas between them. Old files give each a value of its own.
    pub(super) fn cells(&self) -> String {
        self.values().take(6).collect::<Vec<_>>().join(",")
    }
}

fn unescaped(value: &str) -> Cow<'_, str> {
    if !value.contains('\\') {
        return value.into();
    }
    let (mut text, mut chars) = (String::new(), value.chars());
    while let Some(c) = chars.next() {
        // An escaped line end only wraps the file.
        text.extend(if c == '\\' { chars.next().filter(|&c| c != '\n') } else { Some(c) });
    }
    text.into()
}

/// The value that `text` begins with, and what follows it.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?;
    let mut escaped = false;
    let end = inside.bytes().position(|byte| {
        let closes = byte == b']' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })?;
    Some((&inside[..end], &inside[end + 1..]))
}

#[derive(Debug)]
pub(super) enum Event<'a> {
    /// A tree opens on the main line.
    Branch,
    /// A node of the main line.
    Node(Vec<Property<'a>>),
    /// A whole tree beside the innermost [`Event::Branch`] that is not yet joined.
    Variation(&'a str),
    /// That branch has no more trees beside it.
    Join,
}

/// Walks one game tree.
#[derive(Clone)]
pub(super) struct Walker<'a> {
    text: &'a str,
    pub offset: usize,
    depth: usize,
    /// Whether the main line has ended, so that only variations and closing brackets remain.
    returning: bool,
}

impl<'a> Walker<'a> {
    /// More than any program writes.
    const MAX_PROPERTIES: usize = 10_000;

    /// `text[offset..]` begins with `(`.
    pub(super) const fn new(text: &'a str, offset: usize) -> Self {
        Self { text, offset: offset + 1, depth: 1, returning: false }
    }

    /// Every property of a tree whose grammar is sound, in its variations too.
    pub(super) fn properties_of(tree: &'a str) -> Vec<Property<'a>> {
        let (mut walker, mut properties) = (Self::new(tree, 0), Vec::new());
        while let Ok(next) = walker.peek() {
            if next == b';' {
                properties.extend(walker.node().unwrap_or_default());
            } else {
                walker.offset += 1;
            }
        }
        properties
    }

    /// The next event, or `None` once the game's own bracket has closed.
    pub(super) fn next(&mut self) -> Result<Option<Event<'a>>, Fault> {
        if self.depth == 0 {
            return Ok(None);
        }
        let event = match self.peek()? {
            b';' if !self.returning => Event::Node(self.node()?),
            b'(' if self.returning => Event::Variation(self.variation()?),
            b'(' => {
                self.open()?;
                Event::Branch
            }
            b')' => {
                self.close();
                if !std::mem::replace(&mut self.returning, true) {
                    return self.next();
                }
                Event::Join
            }
            _ if self.returning => return Err(self.unexpected("( or )")),
            _ => return Err(self.unexpected("a property, a ; or a bracket")),
        };
        Ok(Some(event))
    }

    /// The next node and all that follows from it, as a tree of its own. An error has its offset.
    pub(super) fn rest_of_tree(&self) -> Result<String, (usize, Fault)> {
        let mut walker = Self { depth: 1, ..*self };
        while walker.next().map_err(|fault| (walker.offset, fault))?.is_some() {}
        Ok(format!("({}", self.text[self.offset..walker.offset].trim_start_matches(is_blank)))
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn unexpected(&self, expected: &'static str) -> Fault {
        Fault::unexpected(expected, self.rest())
    }

    fn peek(&mut self) -> Result<u8, Fault> {
        let rest = self.rest().trim_start_matches(is_blank);
        let next = rest.bytes().next().ok_or(Fault::CutShort("a closing ) is missing"))?;
        self.offset = self.text.len() - rest.len();
        Ok(next)
    }

    fn open(&mut self) -> Result<(), Fault> {
        self.offset += 1;
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(Fault::TooDeep) } else { Ok(()) }
    }

    fn close(&mut self) {
        self.offset += 1;
        self.depth -= 1;
    }

    fn node(&mut self) -> Result<Vec<Property<'a>>, Fault> {
        self.offset += 1;
        let mut properties = Vec::new();
        while self.peek()?.is_ascii_alphanumeric() {
            if properties.len() == Self::MAX_PROPERTIES {
                return Err(self.unexpected("a node to end within 10000 properties"));
            }
            properties.push(self.property()?);
        }
        Ok(properties)
    }

    fn property(&mut self) -> Result<Property<'a>, Fault> {
        let (offset, rest) = (self.offset, self.rest());
        let id = &rest[..rest.bytes().take_while(u8::is_ascii_alphanumeric).count()];
        self.offset += id.len();
        if self.peek()? != b'[' {
            self.offset = offset;
            return Err(self.unexpected("a property with its value in [ ]"));
        }
        let start = self.offset;
        while self.peek()? == b'[' {
            let (_, rest) =
                split_value(self.rest()).ok_or(Fault::CutShort("a closing ] is missing"))?;
            self.offset = self.text.len() - rest.len();
        }
        Ok(Property { offset, end: self.offset, id, values: &self.text[start..self.offset] })
    }

    fn variation(&mut self) -> Result<&'a str, Fault> {
        let (start, depth) = (self.offset, self.depth);
        self.open()?;
        while self.depth > depth {
            match self.peek()? {
                b'(' => self.open()?,
                b')' => self.close(),
                b';' => drop(self.node()?),
                _ => return Err(self.unexpected("a property, a ; or a bracket")),
            }
        }
        Ok(&self.text[start..self.offset])
    }
}

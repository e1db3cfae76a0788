//! Telling whether a file may be replaced.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use kado_rules::record;

/// How much of a file is read to tell its kind.
const HEAD_BYTES: u64 = 4096;

/// What a command writes. It replaces only a file of the same kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Book,
    Checkpoint,
    Network,
    Openings,
    Page,
    Picture,
    Sgf,
}

impl Kind {
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Book => "a Kado book",
            Self::Checkpoint => "a Kado checkpoint",
            Self::Network => "a Kado network",
            Self::Openings => "a list of openings that Kado wrote",
            Self::Page => "a web page",
            Self::Picture => "an SVG picture",
            Self::Sgf => "a .blksgf",
        }
    }

    /// The kind that the plain file at `path` begins as, if any.
    pub fn of_file(path: &Path) -> Option<Self> {
        Self::of(&head(path)?)
    }

    /// Whether the plain file at `path` is empty or of this kind. Its name decides only where its
    /// contents are of no kind that Kado knows.
    pub(super) fn may_replace(self, path: &Path) -> bool {
        head(path).is_some_and(|head| match Self::of(&head) {
            Some(kind) => kind == self,
            None => head.is_empty() || self.suits(path) && !is_record(&head),
        })
    }

    fn of(head: &[u8]) -> Option<Self> {
        let text = record::decode(head).unwrap_or_default();
        let text = text.trim_start().to_ascii_lowercase();
        let marks = [
            (Self::Book, head.starts_with(b"KADOBOOK")),
            (Self::Checkpoint, head.starts_with(b"KADOSOLV")),
            (Self::Network, head.starts_with(b"KADO-NET")),
            (Self::Openings, text.starts_with("# balanced openings")),
            (Self::Page, text.starts_with("<!doctype html") || text.starts_with("<html")),
            (Self::Picture, text.starts_with("<svg")),
            (Self::Sgf, record::is_sgf(&text)),
        ];
        marks.into_iter().find_map(|(kind, is_marked)| is_marked.then_some(kind))
    }

    fn suits(self, path: &Path) -> bool {
        let extensions: &[&str] = match self {
            Self::Book | Self::Checkpoint | Self::Network | Self::Openings => &[],
            Self::Page => &["html", "htm"],
            Self::Picture => &["svg"],
            Self::Sgf => &["blksgf", "sgf"],
        };
        path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
    }
}

fn head(path: &Path) -> Option<Vec<u8>> {
    let mut head = Vec::new();
    path.is_file().then(|| File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head))?.ok()?;
    Some(head)
}

fn is_record(head: &[u8]) -> bool {
    record::decode(head).is_ok_and(|text| record::games(&text, None).any(|game| game.is_ok()))
}

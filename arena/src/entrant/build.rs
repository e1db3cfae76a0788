//! The files that make up an entrant's program, so that a rebuild is noticed.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use super::{Entrant, Source, script};
use crate::sys::is_executable;

/// An argument that names a file may be a log, which changes all the time. So it counts as code only
/// if it is executable, has one of these extensions, or follows an interpreter or a data option.
const CODE_EXTENSIONS: &[&str] = &[
    "class", "dll", "exe", "go", "hs", "jar", "java", "jl", "js", "lua", "mjs", "php", "pl", "py",
    "pyz", "r", "rb", "sh", "ts", "wasm",
];
const INTERPRETERS: &[&str] = &["bash", "dash", "lua", "node", "perl", "python", "ruby", "sh"];
const DATA_OPTIONS: &[&str] = &["--book", "--net", "--tower"];
/// The CRC-32 of every file that ends with the CRC-32 of the rest, as books and networks do.
pub(crate) const RESIDUE: u32 = 0x2144_df1c;

/// An entrant's program as it was when the run began.
#[derive(Debug, Default)]
pub(crate) struct Build {
    /// The executable, if there is one to be found.
    pub program: Option<PathBuf>,
    parts: Vec<Part>,
    /// The arguments of its command that name none of its parts, if it has a command that is found.
    options: Option<Vec<String>>,
}

#[derive(Debug)]
struct Part {
    path: PathBuf,
    modified: Option<SystemTime>,
    checksum: Option<u32>,
}

impl Build {
    pub fn of(entrant: &Entrant) -> Self {
        let (program, arguments) = match &entrant.source {
            Source::Command(words) => {
                (locate(&words[0], &entrant.folder), code_among(words, &entrant.folder))
            }
            Source::Kado => (env::current_exe().ok(), Vec::new()),
            Source::Connect(_) | Source::Listen(_) => (None, Vec::new()),
        };
        let options = match &entrant.source {
            Source::Command(words) if program.is_some() => {
                let is_part = |word: &String| {
                    arguments.contains(&Path::new(word)) && entrant.folder.join(word).is_file()
                };
                Some(words[1..].iter().filter(|word| !is_part(word)).cloned().collect())
            }
            _ => None,
        };
        let named = arguments.into_iter().chain(entrant.files.iter().map(PathBuf::as_path));
        let paths = program.clone().into_iter().chain(named.map(|it| entrant.folder.join(it)));
        let part = |path: PathBuf| Part {
            modified: modified(&path),
            checksum: checksum(&path).ok(),
            path,
        };
        Self { parts: paths.filter(|path| path.is_file()).map(part).collect(), program, options }
    }

    /// Equal for equal contents, wherever the files lie.
    pub fn identity(&self) -> String {
        let checksums = self.parts.iter().filter_map(|part| part.checksum);
        checksums.map(|checksum| format!("{checksum:08x}")).collect::<Vec<_>>().join("-")
    }

    /// Whether the two are one program, started in one way: the same contents, and the same
    /// arguments but for those that name its files.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.options.is_some()
            && self.options == other.options
            && self.identity() == other.identity()
    }

    /// What keeps one of its scripts from running, if that is plain to see.
    pub fn script_defect(&self) -> Option<String> {
        let is_program = |path| self.program.as_ref() == Some(path);
        self.parts.iter().find_map(|Part { path, .. }| script::defect(path, is_program(path)))
    }

    /// A file whose contents have changed since.
    pub fn changed_file(&self) -> Option<&Path> {
        let changed = |part: &&Part| {
            modified(&part.path).is_some_and(|now| Some(now) != part.modified)
                && checksum(&part.path).ok() != part.checksum
        };
        self.parts.iter().find(changed).map(|part| part.path.as_path())
    }
}

/// Tells a file's contents from others: their CRC-32, or the one that they end with.
pub fn checksum(path: &Path) -> io::Result<u32> {
    let mut file = File::open(path)?;
    let whole = crc(&mut file)?;
    if whole != RESIDUE {
        return Ok(whole);
    }
    let mut own = [0; 4];
    file.seek(SeekFrom::End(-4))?;
    file.read_exact(&mut own)?;
    Ok(u32::from_le_bytes(own))
}

fn crc(file: &mut File) -> io::Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.finalize()),
            count => hasher.update(&buffer[..count]),
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

/// Finds a program. An entrant's own `folder` comes before the `PATH`, and the referee's after it.
/// Failing both, `kado` is this program.
fn locate(program: &str, folder: &Path) -> Option<PathBuf> {
    let has_folder = !folder.as_os_str().is_empty();
    let in_folder = path::absolute(folder.join(program)).ok()?;
    // A file that cannot be run is still found, so that the error can say why.
    let own = which::which(&in_folder).ok().or_else(|| in_folder.is_file().then_some(in_folder));
    let installed = || which::which(program).ok().filter(|_| !program.contains(path::is_separator));
    let found = if has_folder { own.or_else(installed) } else { installed().or(own) };
    found.or_else(|| env::current_exe().ok().filter(|_| program == "kado"))
}

/// The arguments of a command that name a program, its code, its book or its networks.
fn code_among<'a>(words: &'a [String], folder: &Path) -> Vec<&'a Path> {
    // A word that is no file may be a command line for a shell.
    let parts = |word: &'a String| {
        let is_file = folder.join(word).is_file();
        word.split(move |c: char| !is_file && (c.is_whitespace() || "=;".contains(c)))
    };
    let words: Vec<&str> = words.iter().flat_map(parts).collect();
    let code = words.iter().zip(&words[1..]).filter_map(|(&before, &word)| {
        let runner = before.rsplit(path::is_separator).next().unwrap_or(before);
        let runner = runner.trim_end_matches(env::consts::EXE_SUFFIX);
        let runner = runner.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let extension = Path::new(word).extension().unwrap_or_default();
        let is_code = CODE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
            || INTERPRETERS.contains(&runner)
            || DATA_OPTIONS.contains(&before)
            || is_executable(&folder.join(word));
        is_code.then_some(Path::new(word))
    });
    code.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_told_from_what_a_program_writes() {
        for (command, code) in [
            ("/bin/python3.11 bot --log a.txt --net=n --book b lib.PY", "bot n b lib.PY"),
            ("nice /bin/sh", "/bin/sh"),
            ("xterm -e 'cd x; java -jar bot.jar > log'", "bot.jar"),
        ] {
            let words = shlex::split(command).unwrap();
            assert_eq!(
                code_among(&words, Path::new("")),
                code.split(' ').map(Path::new).collect::<Vec<_>>()
            );
        }
    }
}

//! Why a script cannot be run, where the system says only "No such file or directory".

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// More than any system reads of a `#!` line.
const HEAD_BYTES: u64 = 1024;

/// What is wrong with a file of a program that failed to start. `is_program` tells the file that
/// the system runs from one that an interpreter is given.
pub(super) fn defect(path: &Path, is_program: bool) -> Option<String> {
    let mut head = Vec::new();
    File::open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    let is_shell_script = path.extension().is_some_and(|extension| extension == "sh");
    let defect = defect_in(&head, is_program, is_shell_script)?;
    Some(format!("the script {} {defect}", path.file_name()?.display()))
}

fn defect_in(head: &[u8], is_program: bool, is_shell_script: bool) -> Option<String> {
    let line = head.split(|&byte| byte == b'\n').next()?;
    let interpreter = line.strip_prefix(b"#!").filter(|_| is_program);
    if is_program && line.starts_with("\u{feff}#!".as_bytes()) {
        return Some("has a byte-order mark before its #!: save it without one".into());
    }
    if line.ends_with(b"\r") && (interpreter.is_some() || is_shell_script) {
        return Some("has Windows line ends (CRLF): save it with LF".into());
    }
    let interpreter = Path::new(str::from_utf8(interpreter?).ok()?.split_whitespace().next()?);
    (interpreter.is_absolute() && !interpreter.exists())
        .then(|| format!("needs {}, which is not installed", interpreter.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_matter_only_to_the_system_and_the_shell() {
        let python = b"#!/usr/bin/env python3\r\nimport sys\r\n";
        assert!(defect_in(python, true, false).unwrap().contains("CRLF"));
        assert_eq!(defect_in(python, false, false), None);
        assert!(defect_in(b"read line\r\n", false, true).unwrap().contains("CRLF"));
        assert_eq!(defect_in(b"\x7fELF\r\n", true, false), None);
    }
}

//! Reading users' files, and guessing what they meant to type.

use crate::{Error, Result};
use std::{fs, path::Path};

/// Reads a whole file, unless it is no ordinary file or is longer than `max_bytes`.
pub(crate) fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let refuse = |cause: String| Error::input(cause).in_file(path);
    let unreadable = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => refuse("there is no such file; check its name and folder".into()),
        _ => refuse(format!("cannot read it: {error}")),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(refuse(format!("this is {what}; name an ordinary file")));
    }
    if metadata.len() > max_bytes {
        let (size, limit) = (metadata.len().div_ceil(1 << 20), max_bytes >> 20);
        return Err(refuse(format!("it holds {size} MiB, and the limit for such a file is {limit} MiB")));
    }
    fs::read(path).map_err(unreadable)
}

/// Reads a text file in any encoding that editors and spreadsheets save.
pub(crate) fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    read_bytes(path, max_bytes).map(decode)
}

/// Decodes UTF-8, UTF-16 or Windows-1252, drops the byte-order mark, and mends old Mac line ends.
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    let text = match (encoding_rs::Encoding::for_bom(&bytes), bytes.as_slice()) {
        (Some((encoding, mark)), _) => encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned(),
        (None, [1..=255, 0, 1..=255, 0, ..]) => encoding_rs::UTF_16LE.decode(&bytes).0.into_owned(),
        (None, [0, 1..=255, 0, 1..=255, ..]) => encoding_rs::UTF_16BE.decode(&bytes).0.into_owned(),
        (None, _) => String::from_utf8(bytes)
            .unwrap_or_else(|error| encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned()),
    };
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}

/// Undoes what web pages and word processors do to code that is copied from them. Every line keeps its number.
pub(crate) fn unpasted(text: &str) -> String {
    let plain = |letter| match letter {
        '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}' => ' ',
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '−' | '–' => '-',
        other => other,
    };
    let lines = text.split_inclusive('\n').map(|line| if line.trim_start().starts_with("```") { "\n" } else { line });
    lines.flat_map(str::chars).map(plain).collect()
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |candidate: &str| strsim::jaro_winkler(&word, candidate);
    let best = candidates.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(best) > 0.8).then_some(best)
}

/// The hint for a `word` that is none of `known`: the likely one, or else all of them.
pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => format!("choose from {}", known.join(", ")),
    }
}

/// Users' text for a message: cut short, and with control characters spelt out.
pub(crate) fn quoted(text: &str) -> String {
    const MOST: usize = 40;
    let visible = |c: char| if c.is_control() { c.escape_default().collect() } else { String::from(c) };
    let shown: String = text.chars().take(MOST).map(visible).collect();
    format!("`{shown}{}`", if text.chars().nth(MOST).is_some() { "…" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "size = 2 # m²\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms = [
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", utf16.as_slice()].concat(),
            utf16,
            b"size = 2 # m\xb2\n".to_vec(),
            text.replace('\n', "\r").into_bytes(),
        ];
        for bytes in forms {
            assert_eq!(decode(bytes), text);
        }
    }

    #[test]
    fn a_scene_pasted_from_a_page_reads_as_a_clean_one() {
        let pasted = "```toml\nversion\u{a0}= 1\n[[structure]]\nkind = “town”\nyaw = −5\n```";
        let clean = "version = 1\n[[structure]]\nkind = 'town'\nyaw = -5";
        assert_eq!(crate::Scene::from_toml(pasted).unwrap(), crate::Scene::from_toml(clean).unwrap());
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(nearest("Strenght", ["reach", "strength", "sway"]), Some("strength"));
        assert_eq!(nearest("banana", ["reach", "strength", "sway"]), None);
    }
}

//! Users' text: decoding it, and guessing what they meant to type.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub(crate) const BACKSLASH_HINT: &str =
    r"In double quotes a backslash starts an escape, so put a Windows path in single quotes: 'C:\models\barn.obj'";

/// Decodes text as a browser would, with a line feed at the end of each line.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and lines of ASCII tell it nothing.
    bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()).for_each(|line| {
        detector.feed(line, false);
    });
    // The country makes it prefer Windows-1252 to other old encodings.
    let (text, ..) = detector.guess(Some(b"de"), Utf8Detection::Allow).decode(bytes);
    // NULs pad GLB chunks, and the letters of UTF-16 that has no byte-order mark.
    text.replace('\0', "").replace("\r\n", "\n").replace('\r', "\n")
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
            assert_eq!(decode(&bytes), text);
        }
    }

    #[test]
    fn western_words_keep_their_letters_in_windows_1252() {
        let words = "café Stütze Größe año Ærø São garçon mm² 45° Øst fenêtre Å città “x” 5€ µm ±2 œil Þór Dach–Süd";
        for text in words.split(' ').chain([words]).map(|word| format!("file = '{word}.obj'\n")) {
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(&text).0), text);
            assert_eq!(decode(text.as_bytes()), text);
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

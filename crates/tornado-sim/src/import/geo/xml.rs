//! Walking through XML, with no tree in memory.

use super::damaged;
use crate::Result;
use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};
use std::io::BufRead;

pub(super) enum Step<'a> {
    Open(Tag<'a>),
    /// An element's name, and the text since the last one opened or closed.
    Close(&'a [u8], &'a str),
}

pub(super) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    pub fn name(&self) -> &[u8] {
        self.0.local_name().into_inner()
    }

    pub fn get(&self, key: &str) -> Option<String> {
        let found = self
            .0
            .attributes()
            .with_checks(false)
            .map_while(|it| it.ok())
            .find(|it| it.key.as_ref() == key.as_bytes())?;
        Some(unescaped(&String::from_utf8_lossy(&found.value)))
    }

    pub fn parse<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.trim().parse().ok()
    }
}

fn unescaped(text: &str) -> String {
    unescape(text).unwrap_or(text.into()).into_owned()
}

pub(super) fn walk(text: impl BufRead, mut visit: impl FnMut(Step) -> Result<()>) -> Result<()> {
    let (mut reader, mut buffer, mut content, mut depth) =
        (Reader::from_reader(text), Vec::new(), String::new(), 0_u64);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => {
                depth += 1;
                content.clear();
                visit(Step::Open(Tag(tag)))?;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                visit(Step::Close(tag.local_name().into_inner(), content.trim()))?;
                content.clear();
            }
            Event::Text(text) => content += &String::from_utf8_lossy(&text),
            Event::CData(text) => content += &String::from_utf8_lossy(&text),
            Event::GeneralRef(name) => content += &unescaped(&format!("&{};", String::from_utf8_lossy(&name))),
            Event::Eof if depth > 0 => return Err(damaged("it ends in the middle")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

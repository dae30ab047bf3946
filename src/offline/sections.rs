//! The layout that the language files share: `[headings]`, lines under them, and `#` comments.

use std::path::Path;

use anyhow::{Context, Result};

pub(super) struct Section {
    pub heading: String,
    pub lines: Vec<String>,
}

pub(super) fn read_text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

pub(super) fn read_sections(path: &Path) -> Result<Vec<Section>> {
    let mut sections = Vec::<Section>::new();
    for (number, line) in (1..).zip(read_text(path)?.lines().map(str::trim)) {
        if let Some(heading) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            sections.push(Section { heading: heading.to_owned(), lines: Vec::new() });
        } else if !line.is_empty() && !line.starts_with('#') {
            let section = sections.last_mut().with_context(|| {
                format!("{}, line {number}: a [heading] must come first", path.display())
            })?;
            section.lines.push(line.to_owned());
        }
    }
    Ok(sections)
}

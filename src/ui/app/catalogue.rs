//! The examples and lessons that the page lists.

use serde::Deserialize;
use wasm_bindgen_futures::JsFuture;

use super::lesson::Lesson;
use super::{Draft, Host};

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Example {
    pub title: String,
    pub file: String,
}

impl Example {
    pub fn is_lesson(&self) -> bool {
        self.file.ends_with(".md")
    }
}

pub struct Fetched {
    pub(super) draft: Draft,
    pub(super) lesson: Option<Lesson>,
}

pub async fn fetch(host: Host, example: Example) -> Result<Fetched, String> {
    let text = async |file: &str| {
        JsFuture::from(host.fetch_example(file))
            .await
            .ok()
            .and_then(|text| text.as_string())
            .ok_or(format!("{file} could not be loaded."))
    };
    let file = &example.file;
    if !example.is_lesson() {
        return Ok(Fetched { draft: Draft::default().with_source(text(file).await?), lesson: None });
    }
    let mut lesson = Lesson::parse(&text(file).await?);
    let [ir, c] = ["ir", "c"]
        .map(|name| Some(format!("{}{}", file.trim_end_matches(|character| character != '/'), lesson.field(name)?)));
    let mut draft =
        Draft::default().with_source(text(&ir.ok_or(format!("{file} has no 'ir:' line in its header."))?).await?);
    draft.passes = lesson.field("passes").map_or(draft.passes, String::from);
    if let Some(file) = c {
        draft.c = text(&file).await?;
        lesson.c_source = Some(draft.c.clone());
    }
    Ok(Fetched { draft, lesson: Some(lesson) })
}

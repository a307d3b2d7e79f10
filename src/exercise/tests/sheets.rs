//! Exercises in lesson files.

use std::path::Path;

use crate::exercise::{Answer, Sheet};
use crate::lesson::Lesson;

const IR: &str =
    "define i32 @f(i1 %c) {\nentry:\n  br i1 %c, label %A, label %B\nA:\n  br label %B\nB:\n  ret i32 0\n}\n";

fn lesson_with(exercise: &str) -> String {
    format!("# Week 1\n\n```exercise\n{exercise}\n```\n")
}

fn refusal(exercise: &str) -> String {
    Sheet::read(&lesson_with(exercise), None).err().expect("it is refused").to_string()
}

#[test]
fn every_lesson_of_the_course_says_what_it_teaches_and_ends_in_exercises_that_can_be_solved() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("www/lessons");
    let mut count = 0;
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().unwrap() != "md" {
            continue;
        }
        let markdown = std::fs::read_to_string(&path).unwrap();
        assert!(Lesson::parse(&markdown).unwrap().teaches.is_some(), "{path:?}");
        let ir = Sheet::ir_needed_by(&markdown).map(|name| std::fs::read_to_string(folder.join(name)).unwrap());
        let sheet = Sheet::read(&markdown, ir.as_deref()).unwrap_or_else(|mistake| panic!("{path:?}, {mistake}"));
        assert!(sheet.exercises.len() >= 2, "{path:?}");
        for exercise in &sheet.exercises {
            assert!(exercise.accepts(&exercise.solution()), "{path:?}: {}", exercise.id);
            assert!(!exercise.accepts(&Answer::default()), "{path:?}: {}", exercise.id);
        }
        count += 1;
    }
    assert!(count >= 29);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let refusals = [
        "kind: dominator\nseed: 1".to_owned(),
        "kind: live\nseed: -1".into(),
        "kind: live\nseed: 1\nsize: huge".into(),
        "kind: live\nsead: 1".into(),
        "kind: live".into(),
        "kind: live\nseed: 1\nabout: A".into(),
        "kind: live\n---\ndefine i32 @f() {\n  ret i32 %x\n}".into(),
        "kind: live\n---\ndefine void @f() {\n  ret void\nlost:\n  ret void\n}".into(),
        format!("kind: dominators\nabout: Z\n---\n{IR}"),
        format!("kind: dominators\nfunction: g\n---\n{IR}"),
        format!("kind: loop\n---\n{IR}"),
        format!("kind: phis\n---\n{IR}"),
        format!("kind: thread\n---\n{IR}"),
        format!("kind: threadable\n---\n{IR}"),
        format!("kind: choice\nask: Why?\nwrong: So\nwrong: Thus\n---\n{IR}"),
        format!("kind: live\n---\ndefine void @f() {{\n{}  ret void\n}}", "  fence seq_cst\n".repeat(150)),
        "kind: walk\n---\ndefine void @f() {\n  br label %A\nA:\n  br label %A\n}".into(),
        "kind: live\nseed: 1\n```\n\n```exercise\nseed: 1\nkind: live".into(),
        "no field at all".into(),
    ];
    insta::assert_snapshot!(refusals.map(|exercise| refusal(&exercise)).join("\n"));
}

#[test]
fn a_lesson_saved_in_another_way_has_the_same_exercises() {
    let clean = format!("---\nir: f.ll\n---\n{}", lesson_with("kind: dominators\nabout: B"));
    let id = |markdown: &str, ir: &str| Sheet::read(markdown, Some(ir)).unwrap().exercises.remove(0).id;
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', " \r\n"));
    assert_eq!(id(&clean, IR), "dominators-d8e1a9497aa90d97");
    assert_eq!(id(&windows(&clean), &windows(IR)), id(&clean, IR));
    assert_eq!(id(&clean.replace("kind: d", "ask: Look.\nKind: D"), &format!("; a comment\n{IR}")), id(&clean, IR));
    assert_ne!(id(&clean.replace("about: B", "about: A"), IR), id(&clean, IR));
    assert_eq!(Sheet::ir_needed_by(&clean).as_deref(), Some("f.ll"));
    assert_eq!(Sheet::read(&clean, None).err().unwrap().message, "this exercise needs f.ll. Give both files together.");
}

#[test]
fn a_block_that_states_no_kind_stays_code_in_its_lesson() {
    let lesson = Lesson::parse(&format!("---\nir: f.ll\n---\n{}", lesson_with("Try this."))).unwrap();
    assert!(lesson.exercises.is_empty());
    assert_eq!(lesson.parts[0].text(), "Try this.\n");
}

#[test]
fn a_lesson_past_a_limit_is_refused() {
    let with_exercises =
        |count| String::from_iter((0..count).map(|seed| lesson_with(&format!("kind: live\nseed: {seed}"))));
    assert!(Sheet::read(&with_exercises(40), None).is_ok());
    assert_eq!(Sheet::read(&with_exercises(41), None).err().unwrap().message, "a lesson may have 40 exercises.");

    let padding = " ".repeat(256 << 10);
    let lesson = lesson_with("kind: dominators");
    for (markdown, ir) in [(format!("{lesson}{padding}"), IR.into()), (lesson, format!("{IR}{padding}"))] {
        assert!(Sheet::read(&markdown, Some(&ir)).err().unwrap().message.contains("256 KiB"));
    }
}

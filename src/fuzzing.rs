//! What the fuzzers in `fuzz/` need of the crate's private parts. Each function panics on a fault.

use crate::exercise::Sheet;
use crate::exercise::marking::{mark, table};
use crate::interpreter::{Call, Halt, observe};
use crate::ir::{Global, Module, Type};
use crate::lesson::Lesson;

/// A run of the input that takes longer is left out.
const MAX_STEPS: u64 = 5_000;
/// A changed function may take this many times as long.
const PATIENCE: u64 = 20;
/// Each list gives a function's arguments in turn.
const NUMBERS: [[i32; 3]; 4] = [[0, 0, 0], [1, 2, 3], [7, 0, 1], [3, 5, -1]];

/// A lesson is read or refused, and each of its exercises accepts its own solution.
pub fn read_lesson(markdown: &str, ir: &str) {
    if let Ok(lesson) = Lesson::parse(markdown) {
        for part in &lesson.parts {
            part.text();
        }
    }
    let Ok(sheet) = Sheet::read(markdown, Some(ir)) else { return };
    for exercise in &sheet.exercises {
        assert!(exercise.accepts(&exercise.solution()), "{}", exercise.prompt());
    }
}

pub struct Marker(Sheet);

impl Marker {
    pub fn of_lesson(markdown: &str) -> Self {
        Self(Sheet::read(markdown, None).expect("the lesson is sound"))
    }

    /// An answer file gets marks, or a reason why not.
    pub fn mark(&self, answers: &str) {
        let row = mark(&self.0, "answers.json", answers);
        assert!(row.is_marked() || !row.note.is_empty());
        table(&self.0, &[row]);
    }
}

/// Each function does afterwards what it did before, on a few arguments.
pub fn compare_behaviour(before: &Module, after: &Module) {
    for function in before.definitions() {
        let name = before.label(before[function].name);
        let Some(changed) = after.definitions().find(|&other| after.label(after[other].name) == name) else {
            continue;
        };
        for numbers in NUMBERS {
            let arguments = &arguments_of(before, function, numbers);
            let (outcome, expected) = observe(before, Call { function, arguments, max_steps: MAX_STEPS }, &mut |_| {});
            if !matches!(outcome.end, Ok(_) | Err((Halt::Exit(_), _))) {
                continue;
            }
            let call = Call { function: changed, arguments, max_steps: PATIENCE * MAX_STEPS };
            let (outcome, found) = observe(after, call, &mut |_| {});
            if matches!(outcome.end, Err((Halt::Unsupported(_), _))) {
                continue;
            }
            assert_eq!(expected.difference_from(&found), None, "@{name}({arguments})");
        }
    }
}

fn arguments_of(module: &Module, function: Global, numbers: [i32; 3]) -> String {
    let mut arguments = Vec::new();
    for (&argument, number) in module.args_of(function).iter().zip(numbers.into_iter().cycle()) {
        let ty = module[argument].ty;
        if ty == Type::BOOL {
            arguments.push((number % 2 != 0).to_string());
        } else if module.types.address_space(ty).is_some() {
            arguments.push(format!("[{number}, 1, 0, 2, 5, 0, 3, 0]"));
        } else {
            arguments.push(number.to_string());
        }
    }
    arguments.join(", ")
}

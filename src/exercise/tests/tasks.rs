//! "You are the pass": what counts, what does not, and that the hints lead there.

use serde_json::json;

use super::{exercises_of, stated};
use crate::analysis::verify_input;
use crate::exercise::desk::{Action, Attempt, Tone};
use crate::exercise::picture::Picture;
use crate::exercise::questions::Target;
use crate::exercise::task::{Move, Objection, Task, Work};
use crate::exercise::{Code, Exercise, Kind, Problem};
use crate::interpreter::{Call, Datum, run};
use crate::ir::{Opcode, Type, parse};

const TASKS: [Kind; 4] = [Kind::BuildSsa, Kind::Rotate, Kind::Unswitch, Kind::Thread];

fn task_of(exercise: &Exercise) -> &Task {
    match &exercise.problem {
        Problem::Task(task) => task,
        Problem::Question(_) => panic!("it is a question"),
    }
}

/// Through the printer and the parser, so that nothing of the work's own state counts. The outer None is invalid IR.
fn result_of(code: Code, arguments: &str) -> Option<Option<Datum>> {
    let text = code.module.to_string();
    let module = parse(&text).ok()?;
    verify_input(&module, &text).ok()?;
    let call = Call { function: module.definitions().next()?, arguments, max_steps: 20_000 };
    Some(run(&module, call, &mut |_| {}).end.ok().flatten())
}

fn other_arguments(code: Code, random: &mut fastrand::Rng) -> String {
    let types = code.args_of(code.function).iter().map(|&arg| code[arg].ty);
    let arguments =
        types.map(|ty| if ty == Type::BOOL { random.bool().to_string() } else { random.i32(-20..30).to_string() });
    Vec::from_iter(arguments).join(", ")
}

/// Returns the verdict, once it has been found true.
fn checked_verdict(exercise: &Exercise, work: &Work, random: &mut fastrand::Rng) -> Result<(), Objection> {
    let input = exercise.code();
    let verdict = task_of(exercise).judge(work);
    let mut arguments = other_arguments(input, random);
    if let Err(Objection::Differs(difference)) = &verdict {
        arguments.clone_from(&difference.arguments);
    }
    let before = result_of(input, &arguments);
    let after = result_of(work.code(), &arguments);
    let context = format!("{} on {arguments}: {verdict:?}\n{}", exercise.id, work.code().module);
    match &verdict {
        Err(Objection::Invalid) => assert!(after.is_none() && !work.debts().is_empty(), "{context}"),
        Err(Objection::Differs(_)) => assert!(after.is_some() && after != before, "{context}"),
        Ok(()) | Err(Objection::GoalNotMet(_)) => assert_eq!(after, before, "{context}"),
    }
    verdict
}

/// With one move left out, or one value exchanged.
fn mutated(exercise: &Exercise, solution: &[Move], random: &mut fastrand::Rng) -> Vec<Move> {
    let mut moves = solution.to_vec();
    let index = random.usize(..moves.len());
    let choices = Work::after(exercise.code(), &moves[..index]).unwrap().choices(exercise.code(), Type::I32);
    let other = random.choice(&choices).unwrap().clone();
    match &mut moves[index] {
        Move::SetEntry { value: Some(value), .. } | Move::SetOperand { value, .. } | Move::Replace { value, .. } => {
            *value = other
        }
        Move::DropTest { edge, .. } => *edge = 1 - *edge,
        _ => drop(moves.remove(index)),
    }
    moves
}

fn own_answers_count_and_verdicts_on_mutations_are_true(kind: Kind) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut invalid = 0;
    let mut different = 0;
    for exercise in exercises_of(kind) {
        let input = exercise.code();
        let solution = exercise.solution().moves;
        assert!((1..=40).contains(&solution.len()), "{} takes {} moves", exercise.id, solution.len());
        assert_eq!(checked_verdict(&exercise, &Work::after(input, &solution).unwrap(), &mut random), Ok(()));
        assert!(matches!(checked_verdict(&exercise, &Work::new(input), &mut random), Err(Objection::GoalNotMet(_))));
        for _ in 0..4 {
            let Ok(work) = Work::after(input, &mutated(&exercise, &solution, &mut random)) else { continue };
            match checked_verdict(&exercise, &work, &mut random) {
                Err(Objection::Invalid) => invalid += 1,
                Err(Objection::Differs(_)) => different += 1,
                _ => {}
            }
        }
    }
    assert!(invalid >= 30 && different >= 30, "only {invalid} were invalid, and {different} behaved differently");
}

#[test]
fn building_ssa_form() {
    own_answers_count_and_verdicts_on_mutations_are_true(Kind::BuildSsa);
}

#[test]
fn rotating() {
    own_answers_count_and_verdicts_on_mutations_are_true(Kind::Rotate);
}

#[test]
fn unswitching() {
    own_answers_count_and_verdicts_on_mutations_are_true(Kind::Unswitch);
}

#[test]
fn threading() {
    own_answers_count_and_verdicts_on_mutations_are_true(Kind::Thread);
}

fn random_move(input: Code, work: &Work, random: &mut fastrand::Rng) -> Move {
    let code = work.code();
    let [block, other] = [(); 2].map(|()| code.name(*random.choice(code.blocks()).unwrap()));
    let inst = random.choice(Vec::from_iter(code.lines())).unwrap();
    let line = work.line_of(inst);
    let value = random.choice(work.choices(input, Type::I32)).unwrap();
    let phi = random.choice(Vec::from_iter(code.lines().filter(|&inst| code[inst].opcode == Opcode::Phi)));
    match random.usize(..11) {
        0 => Move::Copy { blocks: vec![block] },
        1 => Move::Copy { blocks: vec![block, other] },
        2 => Move::Delete { block },
        3 => Move::Redirect { from: block, edge: random.usize(..2), to: other },
        4 => Move::DropTest { block, edge: random.usize(..2) },
        5 => Move::AddTest {
            block,
            condition: random.choice(work.choices(input, Type::BOOL)).unwrap(),
            otherwise: other,
        },
        6 => Move::AddPhi { block, of: code.text(inst) },
        7 => Move::SetEntry {
            phi: code.text(phi.unwrap_or(inst)),
            from: block,
            value: random.choice([None, Some(value)]).unwrap(),
        },
        8 => Move::SetOperand { line, operand: random.usize(..2), value },
        9 => Move::Replace { line, value },
        _ => Move::Erase { line },
    }
}

#[test]
fn from_any_moves_the_picture_is_drawn_and_the_hints_lead_to_a_solution() {
    let mut random = fastrand::Rng::with_seed(2);
    for exercise in TASKS.into_iter().flat_map(|kind| exercises_of(kind).take(30)) {
        let input = exercise.code();
        let mut start = exercise.solution();
        start.moves.truncate(random.usize(..start.moves.len()));
        let mut attempt = Attempt::with_answer(&exercise, start);
        for _ in 0..random.usize(1..12) {
            let one = random_move(input, attempt.work.as_ref().unwrap(), &mut random);
            attempt.act(&exercise, Action::Make(one));
            attempt.act(&exercise, Action::Check);
            let picture = Picture::of(input, attempt.work.as_ref(), true);
            assert_eq!(picture.boxes.len(), attempt.code(&exercise).blocks().len());
            for (index, one) in picture.boxes.iter().enumerate() {
                assert!(
                    !picture.boxes[..index].iter().any(|other| other.rect.overlaps(one.rect)),
                    "{:?}",
                    attempt.answer
                );
            }
        }
        while !exercise.accepts(&attempt.answer) {
            let hint = task_of(&exercise).hint(input, &attempt.answer.moves);
            assert!(hint.next.is_some() || hint.sentence.contains("Undo"), "{}", hint.sentence);
            attempt.act(&exercise, hint.next.map_or(Action::Undo, Action::Make));
        }
    }
}

fn verdict_on(exercise: &Exercise, moves: &[serde_json::Value]) -> Result<(), Objection> {
    let moves: Vec<Move> = serde_json::from_value(json!(moves)).unwrap();
    task_of(exercise).judge(&Work::after(exercise.code(), &moves).unwrap())
}

/// Checks that the moves count, and give another function than the engine's.
fn assert_is_another_solution(exercise: &Exercise, moves: &[serde_json::Value]) {
    assert_eq!(verdict_on(exercise, moves), Ok(()));
    let own = exercise.solution();
    assert!(exercise.accepts(&own));
    let moves: Vec<Move> = serde_json::from_value(json!(moves)).unwrap();
    let [one, other] =
        [&own.moves, &moves].map(|moves| Work::after(exercise.code(), moves).unwrap().code().module.to_string());
    assert_ne!(one, other);
}

fn sentence_of_difference(exercise: &Exercise, moves: &[serde_json::Value]) -> String {
    match verdict_on(exercise, moves) {
        Err(Objection::Differs(difference)) => difference.sentence,
        other => panic!("{other:?}"),
    }
}

fn entry(phi: &str, from: &str, value: Option<&str>) -> serde_json::Value {
    json!({"set-entry": {"phi": phi, "from": from, "value": value}})
}

const THREAD: &str = "kind: thread\nabout: A -> B\n---
define i32 @f(i32 %a) {
entry:
  %c = icmp slt i32 %a, 3
  br i1 %c, label %A, label %B
A:
  br label %B
B:
  %x = phi i32 [ 7, %A ], [ %a, %entry ]
  %t = icmp sgt i32 %x, 5
  br i1 %t, label %C, label %D
C:
  ret i32 1
D:
  ret i32 0
}";

#[test]
fn threading_counts_without_a_copy_but_not_to_the_wrong_block() {
    let exercise = stated(THREAD);
    let straight_to = |to: &str| [json!({"redirect": {"from": "A", "edge": 0, "to": to}}), entry("%x", "A", None)];
    assert_is_another_solution(&exercise, &straight_to("C"));
    let sentence = sentence_of_difference(&exercise, &straight_to("D"));
    assert!(sentence.ends_with("the input returns 1, and yours returns 0."), "{sentence}");

    let copy_with_its_test = &exercise.solution().moves;
    let kept = copy_with_its_test.iter().filter(|one| !matches!(one, Move::DropTest { .. })).map(|one| json!(one));
    let Err(Objection::GoalNotMet(sentence)) = verdict_on(&exercise, &Vec::from_iter(kept)) else {
        panic!("it counts")
    };
    assert!(sentence.ends_with("the input makes 2 and yours makes 2, but the goal allows 1."), "{sentence}");
}

const LOOP: &str = "
define i32 @f(i32 %n, i1 %flag) {
entry:
  br label %A
A:
  %i = phi i32 [ 0, %entry ], [ %next, %D ]
  %c = icmp slt i32 %i, %n
  br i1 %c, label %B, label %E
B:
  br i1 %flag, label %C, label %D
C:
  %p = call i32 @putchar(i32 42)
  br label %D
D:
  %next = add i32 %i, 1
  br label %A
E:
  ret i32 0
}
declare i32 @putchar(i32)";

#[test]
fn rotation_counts_with_the_copy_at_the_latch_but_not_with_a_stale_counter_or_an_idle_test() {
    let exercise = stated(&format!("kind: rotate\n---{LOOP}"));
    let with_entry = |value: &str| {
        vec![
            json!({"copy": {"blocks": ["A"]}}),
            json!({"redirect": {"from": "D", "edge": 0, "to": "A.copy"}}),
            entry("%i", "D", None),
            entry("%i.copy", "entry", None),
            json!({"add-phi": {"block": "B", "of": "%i"}}),
            entry("%i.phi", "A", Some("%i")),
            entry("%i.phi", "A.copy", Some(value)),
            json!({"set-operand": {"line": ["D", 0], "operand": 0, "value": "%i.phi"}}),
        ]
    };
    assert_is_another_solution(&exercise, &with_entry("%i.copy"));
    assert!(sentence_of_difference(&exercise, &with_entry("%i")).ends_with("yours does not end in time."));
    let idle_test = json!({"add-test": {"block": "D", "condition": "%c", "otherwise": "E"}});
    assert!(matches!(verdict_on(&exercise, &[idle_test]), Err(Objection::GoalNotMet(_))));
}

#[test]
fn unswitching_counts_with_only_one_side_copied_but_not_with_the_sides_exchanged() {
    let exercise = stated(&format!("kind: unswitch\n---{LOOP}"));
    let with_sides = |original: usize| {
        vec![
            json!({"copy": {"blocks": ["A", "B", "D"]}}),
            json!({"add-test": {"block": "entry", "condition": "%flag", "otherwise": "A.copy"}}),
            json!({"drop-test": {"block": "B", "edge": original}}),
            json!({"drop-test": {"block": "B.copy", "edge": 1}}),
        ]
    };
    let mut right = with_sides(0);
    right.push(json!({"redirect": {"from": "A.copy", "edge": 0, "to": "D.copy"}}));
    assert_is_another_solution(&exercise, &right);
    assert!(sentence_of_difference(&exercise, &with_sides(1)).contains("prints \"*\""));
}

const VARIABLE: &str = "kind: build-ssa\n---
define i32 @f(i32 %a, i1 %c) {
entry:
  %x = alloca i32
  store i32 %a, ptr %x
  br i1 %c, label %A, label %B
A:
  store i32 7, ptr %x
  br label %B
B:
  br label %C
C:
  %v = load i32, ptr %x
  ret i32 %v
}";

#[test]
fn ssa_form_counts_with_a_needless_phi_but_not_with_the_entries_exchanged() {
    let exercise = stated(VARIABLE);
    let with_entries = |from_entry: &str, from_a: &str| {
        vec![
            json!({"add-phi": {"block": "B", "of": "%x"}}),
            entry("%x.phi", "entry", Some(from_entry)),
            entry("%x.phi", "A", Some(from_a)),
            json!({"add-phi": {"block": "C", "of": "%x"}}),
            entry("%x.phi2", "B", Some("%x.phi")),
            json!({"replace": {"line": ["C", 1], "value": "%x.phi2"}}),
            json!({"erase": {"line": ["A", 0]}}),
            json!({"erase": {"line": ["entry", 1]}}),
            json!({"erase": {"line": ["entry", 0]}}),
        ]
    };
    assert_is_another_solution(&exercise, &with_entries("%a", "7"));
    assert!(sentence_of_difference(&exercise, &with_entries("7", "%a")).contains("returns 7"));
    let store_left = Err(Objection::GoalNotMet("`store i32 %a, ptr %x` is still in `entry`.".into()));
    assert_eq!(verdict_on(&exercise, &with_entries("%a", "7")[..7]), store_left);
}

#[test]
fn picking_an_edge_and_a_block_moves_it_and_all_can_be_undone_redone_and_resumed() {
    let exercise = stated(THREAD);
    let code = exercise.code();
    let [a, b, c] = ["A", "B", "C"].map(|name| code.block_named(name).unwrap());
    let mut attempt = Attempt::resume(&exercise, Some("not JSON"));
    attempt.act(&exercise, Action::Pick(Target::Edge(a, b)));
    attempt.act(&exercise, Action::Pick(Target::Line(code.terminator_of(c))));
    let owed = attempt.work.as_ref().unwrap().debts();
    assert_eq!(owed[0].sentence, "`%x` has an entry for `A` that no edge goes with.");
    attempt.act(&exercise, Action::Make(serde_json::from_value(entry("%x", "A", None)).unwrap()));
    attempt.act(&exercise, Action::StartAgain);
    assert!(attempt.answer.is_blank());
    attempt.act(&exercise, Action::Redo);
    attempt.act(&exercise, Action::Redo);
    attempt.act(&exercise, Action::Check);
    assert_eq!(attempt.feedback.as_ref().unwrap().tone, Tone::Right);

    let mut resumed = Attempt::resume(&exercise, Some(&attempt.stored()));
    assert!(resumed.is_solved && resumed.answer.moves.len() == 2);
    resumed.act(&exercise, Action::Undo);
    assert!(!resumed.is_solved && resumed.answer.moves.len() == 1);
}

#[test]
fn an_answer_past_a_limit_is_refused() {
    let exercise = stated("kind: thread\nseed: 1");
    let code = exercise.code();
    let name_of = |index: usize| code.label(code[code.blocks()[index]].name).into_owned();
    let refusal = |one: Move, count: usize| Work::after(code, &vec![one; count]).err();

    let redirect = Move::Redirect { from: name_of(0), edge: 0, to: name_of(1) };
    assert_eq!(refusal(redirect.clone(), 200), None);
    assert!(refusal(redirect, 201).unwrap().contains("200 moves"));

    let copy = Move::Copy { blocks: vec![name_of(1)] };
    let room = 60 - code.blocks().len();
    assert_eq!(refusal(copy.clone(), room), None);
    assert!(refusal(copy, room + 1).unwrap().contains("60 blocks"));
}

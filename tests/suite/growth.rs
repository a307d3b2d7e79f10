//! Shapes on which work easily grows faster than the input. These tests count work, and the benchmark times it.

use phiscope::analysis::{lacks_body, verify_function};
use phiscope::engine::{Report, Request};
use phiscope::scene::{Director, Shot};
use phiscope::trace::{Note, Recorder};

use crate::support::{Case, llvm, pass_cases, random_branch_cases, random_counting_cases, random_loop_cases};

fn case(passes: &str, code: String) -> Case {
    Case { name: passes.into(), source: format!("; RUN: opt -passes='{passes}'\n{code}") }
}

/// The report looks only at what each step has touched.
#[test]
fn a_step_is_valid_exactly_when_the_whole_module_is() {
    let random = random_branch_cases(0..20).chain(random_loop_cases(0..20)).chain(random_counting_cases(0..20));
    let mut invalid_count = 0;
    for case in pass_cases().filter(|case| !case.is_linking()).chain(random) {
        let mut trace = case.run_with_epilogue().trace;
        let report = Report::of(&mut trace);
        for (number, step) in (1..).zip(&report.steps) {
            let module = trace.seek(number);
            let mut functions = module.global_order.iter().filter(|&&global| module.as_function(global).is_some());
            let is_valid = functions.all(|&own| verify_function(module, own).is_empty() && !lacks_body(module, own));
            assert_eq!(step.valid, is_valid, "{} at step {number}", case.name);
            invalid_count += usize::from(!step.valid);
        }
    }
    assert!(invalid_count > 1000, "{invalid_count}");
}

fn chain(length: usize) -> Case {
    let mut code = String::from("define i32 @f(ptr %out, i32 %x0) {\n");
    for index in 0..length {
        let next = index + 1;
        code += &format!("b{index}:\n  %x{next} = xor i32 %x{index}, {next}\n");
        code += &format!("  store volatile i32 %x{next}, ptr %out, align 4\n  br label %b{next}\n");
    }
    case("jump-threading", format!("{code}b{length}:\n  ret i32 %x{length}\n}}\n"))
}

#[test]
fn jump_threading_merges_a_chain_with_edits_in_proportion_to_its_length() {
    let [short, long] = [200, 2000].map(|length| chain(length).run().trace.edits_made());
    assert!(long < 15 * short, "{short} and {long} edits");
    if llvm::is_installed() {
        llvm::assert_same_result(&chain(200));
    }
}

#[test]
fn a_loops_exits_stand_below_it_unless_they_are_very_many() {
    let is_below = |count: usize| {
        let mut code = String::from("define i32 @f(ptr %in) {\nentry:\n  br label %test0\n");
        for index in 0..count {
            let next = index + 1;
            code += &format!("test{index}:\n  %c{index} = load volatile i1, ptr %in\n");
            code += &format!("  br i1 %c{index}, label %exit{index}, label %test{next}\n");
            code += &format!("exit{index}:\n  ret i32 {index}\n");
        }
        code += &format!("test{count}:\n  br label %test0\n}}\n");
        let graph = Director::new(case("loop-mssa(licm)", code).run().trace).scene(&Shot::default()).graph;
        let top_of = |name: &str| graph.blocks.iter().find(|block| block.name[1] == name).unwrap().rect.top;
        top_of("exit0") > top_of(&format!("test{count}"))
    };
    assert!(is_below(5));
    assert!(!is_below(200));
}

/// Each call that is inlined cuts the block, and all lines after it move.
#[test]
fn a_run_with_too_many_edits_is_refused() {
    let calls = "  call void @g(i1 %c)\n".repeat(3300);
    let callee = "define void @g(i1 %c) {\n  br i1 %c, label %a, label %b\na:\n  ret void\nb:\n  ret void\n}";
    let source = format!("{callee}\ndefine void @f(i1 %c) {{\n{calls}  ret void\n}}\n");
    let error = Request::new(source, "cgscc(inline)").run().unwrap_err();
    assert!(error.to_string().contains("more than 10000000 edits"), "{error}");
}

/// Passes seldom break a function by its edges alone, so here edges are moved at random, and often moved back.
#[test]
fn a_moved_edge_makes_a_step_invalid_exactly_when_a_use_loses_its_definition() {
    let mut counts = [0, 0];
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let module = Request::new(graph_with_distant_uses(&mut random), "").run().unwrap().trace.module().clone();
        let function = module.definitions().next().unwrap();
        let blocks = module.blocks_of(function).to_vec();
        let mut rec = Recorder::new(module);
        rec.turn_to(Some(function));
        for _ in 0..20 {
            let branch = rec.terminator_of(blocks[random.usize(..blocks.len())]);
            let index = random.usize(1..3);
            let old = rec[branch].operand(index);
            rec.set_operand(branch, index, blocks[random.usize(1..blocks.len())].into());
            rec.step(Note::default());
            if !verify_function(&rec, function).is_empty() {
                rec.set_operand(branch, index, old);
                rec.step(Note::default());
            }
        }
        let mut trace = rec.finish();
        for (number, step) in (1..).zip(Report::of(&mut trace).steps) {
            assert_eq!(step.valid, verify_function(trace.seek(number), function).is_empty(), "seed {seed}, {number}");
            counts[usize::from(step.valid)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}

/// A chain, in which each block reads the value of an earlier one.
fn graph_with_distant_uses(random: &mut fastrand::Rng) -> String {
    const LAST: usize = 11;
    let mut code = String::from("define void @f(i1 %c, i32 %x) {\nb0:\n  %v0 = add i32 %x, 1\n");
    for index in 1..=LAST {
        let earlier = if random.bool() { 0 } else { random.usize(..index) };
        code += &format!("  br i1 %c, label %b{index}, label %b{index}\n");
        code += &format!("b{index}:\n  %v{index} = add i32 %v{earlier}, 1\n");
    }
    format!("{code}  br i1 %c, label %b{LAST}, label %b{LAST}\n}}\n")
}

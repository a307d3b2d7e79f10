//! The passes on a text's RUN line leave valid IR that does what the text did. Mutations try every pass.
#![no_main]

mod words;

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use phiscope::engine::Request;
use phiscope::fuzzing::compare_behaviour;
use phiscope::passes::pass_names;

/// One mutation in this many chooses another pass.
const NEW_PASS_ODDS: u8 = 10;
/// Where a text has one of these, a pass may change what the interpreter shows, and be right.
const LEAVES_A_CHOICE: [&str; 5] = ["undef", "poison", "freeze", "fast", "clone-function"];

/// The interpreter reads a local that was never written as zero, but a pass may give it any value.
fn with_poisoned_locals(source: &str) -> String {
    let mut text = String::new();
    for line in source.lines() {
        text += &format!("{line}\n");
        if let Some((name, rest)) = line.split_once(" = alloca ") {
            let ty = rest.split(", align").next().unwrap_or(rest);
            text += &format!("  store {ty} poison, ptr {name}\n");
        }
    }
    text
}

fuzz_target!(|source: &str| {
    if LEAVES_A_CHOICE.iter().any(|word| source.contains(word)) {
        return;
    }
    let Ok(before) = Request::new(with_poisoned_locals(source), "").run() else { return };
    let Ok(run) = (Request { source: source.into(), ..Request::default() }).run() else { return };
    let printed = run.trace.module().to_string();
    let after = Request::new(printed, "").run().expect("the result is valid");
    compare_behaviour(before.trace.module(), after.trace.module());
});

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut random = Rng::with_seed(seed.into());
    if random.u8(..NEW_PASS_ODDS) != 0 {
        return words::mutate(data, size, room, &mut random);
    }
    let pass = random.choice(pass_names()).expect("there are passes");
    let mut changed = format!("; RUN: opt -passes='{pass}'\n").into_bytes();
    for line in data[..size].split_inclusive(|&byte| byte == b'\n') {
        if !line.starts_with(b";") {
            changed.extend(line);
        }
    }
    words::replace(data, room, &changed)
});

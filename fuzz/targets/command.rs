//! Any pipeline, on the first line, with any options, on the others, is run or refused.
#![no_main]

use phiscope::engine::Request;

const SOURCE: &str = include_str!("../../tests/cases/pipelines.ll");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (passes, options) = text.split_once('\n').unwrap_or((text, ""));
    let request = Request { options: options.into(), ..Request::new(SOURCE, passes) };
    request.opt_command();
    request.run().ok();
});

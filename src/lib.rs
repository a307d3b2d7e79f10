//! phiscope runs LLVM's code-duplicating transformations on real LLVM IR, records every edit, and
//! turns the record into pictures. `docs/architecture.md` is the map.
//!
//! ```
//! use phiscope::engine::Request;
//!
//! let source = "define i32 @f() {\n  br i1 true, label %a, label %b\na:\n  ret i32 1\nb:\n  ret i32 2\n}";
//! let mut trace = Request::new(source, "cleanup").run()?.trace;
//! assert_eq!(trace.module().to_string(), "define i32 @f() {\n  ret i32 1\n}\n");
//! assert!(trace.seek(0).to_string().contains("br i1 true"));
//! # Ok::<(), phiscope::engine::Error>(())
//! ```

pub mod analysis;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod engine;
// Most of it is there only for `ui`.
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod exercise;
pub mod export;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
// Only `ui` uses it, but it is built and tested natively too.
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod glossary;
pub mod intake;
pub mod interpreter;
pub mod ir;
pub mod layout;
// Some of it is there only for `ui`.
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
mod lesson;
pub mod passes;
// Some of it is there only for `ui`.
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
pub mod player;
pub mod scene;
pub mod trace;
pub mod transform;
#[cfg(target_arch = "wasm32")]
pub mod ui;
#[cfg(target_arch = "wasm32")]
pub mod web;
// Only the app uses it, but it is built and tested natively too.
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod workbench;

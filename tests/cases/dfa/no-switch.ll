; RUN: opt -S -passes=dfa-jump-threading %s
define void @nothing() {
  ret void
}

// Compiled for several targets by the tests: exceptions, virtual calls, atomics, vectors, varargs and computed gotos.
struct Guard { ~Guard(); };
struct Shape { virtual ~Shape(); virtual double area() const = 0; };
template <int Sides> struct Polygon : virtual Shape { double side = 0.1; double area() const override { return side * Sides; } };
typedef float Quad __attribute__((vector_size(16)));
enum class Mode : char { Plain, Fancy = 7 };
union Bits { long double wide; struct { unsigned low : 3, high : 9; } parts; };

thread_local int depth = 3;
__int128 huge = (__int128)1 << 100;
Bits bits = {1.5L};
const char *greeting = "gr\xfc\xdf \"dich\"\n";
void work(int);

Shape *make() { static Polygon<5> pentagon; return &pentagon; }
Quad mix(Quad a, Quad b) { return __builtin_shufflevector(a * b, a, 0, 5, 2, 7) + 0.25f; }

int guarded(Mode mode) {
  try {
    Guard guard;
    work(depth + (mode == Mode::Fancy));
  } catch (int &code) {
    return code;
  } catch (...) {
    throw;
  }
  return 0;
}

long swap(long *cell, long seen) {
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  __atomic_compare_exchange_n(cell, &seen, 4, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
  return __atomic_fetch_nand(cell, seen, __ATOMIC_SEQ_CST);
}

int jump(int which, ...) {
  static void *targets[] = {&&first, &&second};
  __builtin_va_list rest;
  __builtin_va_start(rest, which);
  asm volatile("" : "+r"(which));
  goto *targets[which];
first:
  return __builtin_va_arg(rest, int);
second:
  return bits.parts.high;
}

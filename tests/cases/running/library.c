#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair { char tag; double weight; };
static struct pair pairs[] = {{'a', 1.5}, {'b', -2.25}};
static int twice(int n) { return 2 * n; }
static int (*volatile chosen)(int) = twice;
static unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
volatile int seven = 7;

int main(void) {
  int n = seven, overflowed;
  char *text = malloc(16);
  memset(text, '-', 15);
  memcpy(text, "abc", n - 4);
  text[n] = 0;
  puts(text);
  printf("%5d|%-5d|%05d|%x|%lu|%c|%.2s|%%\n", n, -n, n, n * 1000, strlen(text), pairs[n & 1].tag, text);
  printf("%f %.1f %d\n", pairs[0].weight * n, (double)(n / 3.0f), (int)(pairs[1].weight * n));
  printf("%d %d %d\n", __builtin_popcount(n), __builtin_clz(n), __builtin_mul_overflow(n, 1 << 30, &overflowed));
  printf("%lld %d %u\n", -5000000000LL / n, abs(3 - n) % 3, fibonacci(n));
  putchar('\n');
  free(text);
  exit(chosen(n));
}

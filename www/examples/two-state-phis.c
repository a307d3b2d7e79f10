/* Two next states are chosen in one place; a later branch picks between them. */
int f(_Bool c, _Bool d) {
  int s = 9;
  for (;;) {
    switch (s) {
    case 0: return 10;
    case 1: return 11;
    case 2: return 12;
    }
    int p = 2, q = 0;
    if (c) { p = 0; q = 1; }
    if (d) s = p; else s = q;
  }
}

int main(void) { return f(1, 0); } /* 11 */

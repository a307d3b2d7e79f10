int larger(int a, int b) {
  int best = a;
  if (b > a)
    best = b;
  return best;
}

int main(void) { return larger(3, 7); }

int last;

int count(int n) {
  int i = 0;
  do
    last = ++i;
  while (i < n);
  return i;
}

int main(void) { return count(5); }

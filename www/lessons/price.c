int price(int items) {
  int total = 0;
  for (int i = 0; i < items; i++) {
    int each;
    if (1) /* a sale */
      each = 8;
    else
      each = 10;
    total += each;
  }
  return total;
}

int main(void) { return price(3); }

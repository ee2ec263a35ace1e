int deep() { return 1; }

#include <cstdio>
int main() { std::puts("tool 1"); }

#include <cstdio>

int main() { std::puts("listening"); }

#include <cstdio>

int main(int argc, char** argv) { std::printf("hello, %s\n", argc > 1 ? argv[1] : "world"); }

int answer() { return 42; }

/// Adds a test without the cost of compiling GoogleTest's header again.
const char* added_test() { return nullptr; }

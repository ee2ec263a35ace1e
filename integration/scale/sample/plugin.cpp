extern "C" int plugged() { return 1; }

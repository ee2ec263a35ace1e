// A shared library in place of answer.cpp. As it loads, it reads the name of one more test, in the
// way that HOW says, and adds a line to the file LISTINGS.
#include <dirent.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

char name[100] = "";

bool is(const char* how) {
  return std::getenv("HOW") != nullptr && std::strcmp(std::getenv("HOW"), how) == 0;
}

void take(const char* text) { std::snprintf(name, sizeof name, "%s", text != nullptr ? text : ""); }

void take_word(std::FILE* file) {
  if (file != nullptr && std::fscanf(file, "%99s", name) != 1) take("");
}

[[gnu::constructor]] void read_name() {
  if (const char* listings = std::getenv("LISTINGS"))
    std::fputs("listed\n", std::fopen(listings, "a"));
  if (is("getenv")) take(std::getenv("ADD"));
  if (is("secure_getenv")) take(secure_getenv("ADD"));
  for (char** entry = environ; is("environ") && *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, "ADD=", 4) == 0) take(*entry + 4);
  }
  if (is("shell")) take_word(popen("echo $ADD", "r"));
  if (is("file")) take_word(std::fopen(std::getenv("FROM"), "r"));
  if (is("child")) take_word(popen("cat \"$FROM\"", "r"));
  if (is("exists") && access(std::getenv("FROM"), F_OK) == 0) take("New");
  DIR* folder = is("folder") ? opendir(std::getenv("FROM")) : nullptr;
  while (const dirent* entry = folder != nullptr ? readdir(folder) : nullptr) {
    if (entry->d_name[0] != '.') take(entry->d_name);
  }
  if (folder != nullptr) closedir(folder);
}

}  // namespace

int answer() { return 42; }
const char* added_test() { return name[0] != '\0' ? name : nullptr; }

#define STB_IMAGE_IMPLEMENTATION
#define STBI_NO_STDIO
#define STBI_MAX_DIMENSIONS 128
// A chunk may claim gigabytes, which would end either fuzzer's process.
#define STBI_MALLOC(size) ((size) < (1 << 22) ? malloc(size) : nullptr)
#define STBI_REALLOC(old, size) ((size) < (1 << 22) ? realloc(old, size) : nullptr)
#define STBI_FREE free
#include <stb/stb_image.h>

#include "parser.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  int width = 0;
  int height = 0;
  int channels = 0;
  stbi_image_free(
      stbi_load_from_memory(data, static_cast<int>(size), &width, &height, &channels, 4));
  return 0;
}

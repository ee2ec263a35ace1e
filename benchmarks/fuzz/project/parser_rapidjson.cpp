#include <rapidjson/document.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "parser.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rapidjson;
  constexpr unsigned flags = kParseValidateEncodingFlag | kParseCommentsFlag |
                             kParseTrailingCommasFlag | kParseNanAndInfFlag;
  Document document;
  if (document.Parse<flags>(reinterpret_cast<const char*>(data), size).HasParseError()) return 0;
  StringBuffer text;
  Writer<StringBuffer> writer(text);
  document.Accept(writer);
  return 0;
}

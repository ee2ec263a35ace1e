// Stands for another version of nlohmann_json.
#pragma once

namespace nlohmann {
inline const char* owner() { return "the project's json"; }
}  // namespace nlohmann

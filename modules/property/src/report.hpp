// The words that tell a user of a property's failure.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

/// The names in "(const std::map<int, int>& a, Choices& c, int)", less those of Choices. A
/// parameter with no name has an empty one.
std::vector<std::string> parameter_names(std::string_view parameters);

/// A line for each value: the `parts` that fill `parameters`, then those that the body drew, with
/// their `places`. A wide value takes several.
std::string describe_input(const std::vector<std::string>& input,
                           const std::vector<std::string>& places, std::size_t parts,
                           std::string_view parameters);

}  // namespace assay::detail

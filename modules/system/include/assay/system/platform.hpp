// The few ways in which code above this module must tell the systems apart.
#pragma once

namespace assay::detail::os {

#ifdef _WIN32
inline constexpr bool is_windows = true;
#else
inline constexpr bool is_windows = false;
#endif

#ifdef __linux__
inline constexpr bool is_linux = true;
#else
inline constexpr bool is_linux = false;
#endif

/// Between the folders of PATH.
inline constexpr char path_list_separator = is_windows ? ';' : ':';

}  // namespace assay::detail::os

// Reading an HTML report in a real browser, by integration/reports/browser/read_page.mjs.
#pragma once

#include <string>

#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "tool_run.hpp"
#include "toolchain.hpp"

namespace assay::samples {

/// What keeps `browser` from being used, or empty. `./dev test` installs it all.
inline std::string browser_obstacle(const std::string& browser) {
  for (const std::string& program : {browser, std::string("node")}) {
    if (!detail::os::find_on_path(program)) return program + " is not on PATH";
  }
  return detail::os::exists(toolchain().checkout + "/node_modules/puppeteer-core")
             ? ""
             : "run `npm ci` first";
}

inline ToolRun read_page(const std::string& steps, const std::string& page) {
  return run_tool(
      {"node", toolchain().checkout + "/integration/reports/browser/read_page.mjs", steps, page},
      {.env = {"HOME=" + detail::os::parent_path(page)}});
}

}  // namespace assay::samples

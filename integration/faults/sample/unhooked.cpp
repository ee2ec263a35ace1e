// A program with neither the hooks nor GoogleTest.
#include <assay/faults.hpp>
#include <assay/seams/file_system.hpp>
#include <assay/seams/system_info.hpp>
#include <iostream>

int main() {
  const std::error_code error = assay::fail_allocations_after(0);
  const bool seams_work = assay::RealFs().exists("/") && assay::RealSys().cpu_count() > 0;
  std::cout << "returned: " << error.message() << '\n';
  return error == assay::FaultError::unavailable && seams_work ? 0 : 1;
}

#include "assay/seams/system_info.hpp"

#include "assay/system/identity.hpp"
#include "assay/system/process_tree.hpp"

namespace assay {

std::string RealSys::host_name() { return detail::os::host_name(); }
int RealSys::cpu_count() { return detail::os::processor_count(); }
std::string RealSys::user() { return detail::os::user_name(); }

}  // namespace assay

// Facts about the machine behind an interface, so that code which takes a SystemInfo& is tested on
// a ScriptedSys. This header is for production code: link Assay::seams.
#pragma once

#include <string>

namespace assay {

class SystemInfo {
 public:
  virtual ~SystemInfo() = default;

  /// Never empty.
  virtual std::string host_name() = 0;
  /// The processors that this process may run on: at least 1.
  virtual int cpu_count() = 0;
  /// The name of the user that this process runs as, or the number of one that has no name.
  virtual std::string user() = 0;
};

class RealSys : public SystemInfo {
 public:
  std::string host_name() override;
  int cpu_count() override;
  std::string user() override;
};

}  // namespace assay

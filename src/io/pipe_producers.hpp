#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace wcoreset::io {

/// The processes whose standard output is a given pipe. The pipe's reader sees the same end of file
/// whether they finished or failed; only their exit statuses tell the two apart.
class PipeProducers {
 public:
  /// Finds none if `descriptor` is not a pipe, or if its writers have already exited.
  explicit PipeProducers(int descriptor);
  ~PipeProducers();
  PipeProducers(const PipeProducers&) = delete;
  PipeProducers& operator=(const PipeProducers&) = delete;

  /// Call at the end of file. @throws InputError if a producer has failed or was killed.
  void check_exit_statuses() const;

 private:
  struct Producer {
    pid_t pid;
    int pid_descriptor;
    std::string name;
  };

  std::vector<Producer> producers_;
};

}  // namespace wcoreset::io

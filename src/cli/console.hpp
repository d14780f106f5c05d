#pragma once

#include <string>

#include "wcoreset/core/progress.hpp"
#include "wcoreset/core/stopwatch.hpp"

namespace wcoreset::cli {

/// Progress on the standard error: a bar on a terminal, and in a log a plain line now and then.
class Console final : public Progress {
 public:
  Console();
  ~Console() override { pause(); }

  void update(std::string_view phase, double done, std::string_view detail) override;
  void note(std::string_view message) override;
  void pause() override;

 private:
  bool is_terminal_;
  bool bar_is_shown_ = false;
  Stopwatch running_;
  double next_update_;
};

}  // namespace wcoreset::cli

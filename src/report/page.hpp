#pragma once

#include "report/findings.hpp"

namespace wcoreset::report {

[[nodiscard]] std::string page(const Findings& findings);

[[nodiscard]] std::string weights_section(const Findings& findings);
[[nodiscard]] std::string gallery_section(const Findings& findings);
[[nodiscard]] std::string tree_section(const CoresetTree& tree);

}  // namespace wcoreset::report

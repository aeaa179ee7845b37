// The child process: the only one that loads drivers.
#pragma once

#include <string>
#include <vector>

namespace clgauge {

// If this is a child's command line, answers the parent's requests and never returns.
void serve_parent_if_asked(const std::vector<std::string>& words);

}  // namespace clgauge

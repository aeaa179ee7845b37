// The kernel that a command line names.
#pragma once

#include "harness/cli/command_line.hpp"
#include "harness/translate/dialect.hpp"

namespace clgauge {

// With the -D and -I among the build options.
Preprocessing preprocessing_of(const CommandLine& line);

// From a .cl file with its `// @` settings, or from a .json file that `translate` wrote. The
// command line's settings replace those. Throws UsageError.
KernelProbe read_user_kernel(const CommandLine& line);

// The oldest dialect in which it compiles. Throws UsageError with the compiler's message.
Dialect require_compiles(KernelProbe& probe);

}  // namespace clgauge

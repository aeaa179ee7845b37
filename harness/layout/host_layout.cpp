#include "harness/layout/host_layout.hpp"

#include <fmt/core.h>

#include "harness/errors.hpp"
#include "harness/files.hpp"
#include "harness/text.hpp"
#include "harness/translate/translate.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLargestHeader = std::size_t{4} << 20U;

}  // namespace

std::vector<StructLayout> host_structs(const std::filesystem::path& header, HostAbi abi,
                                       const Preprocessing& preprocessing) {
  namespace fs = std::filesystem;
  const std::string text = clean_text(read_user_file(header, kLargestHeader));
  std::vector<std::string> words{"-x",
                                 "c++",
                                 "-fstandalone-debug",
                                 "-fno-eliminate-unused-debug-types",
                                 "-DCL_TARGET_OPENCL_VERSION=300",
                                 "-I" + fs::absolute(header).parent_path().string()};
  for (const std::string& folder : preprocessing.include_folders)
    words.push_back("-I" + fs::absolute(folder).string());
  for (const std::string& definition : preprocessing.definitions)
    words.push_back("-D" + definition);
  if (abi == HostAbi::VisualStudio) {
    // Visual Studio does not define the SSE macros, by which the OpenCL headers align their
    // vectors.
    words.insert(words.end(), {"--target=x86_64-pc-windows-msvc", "-ffreestanding", "-U__SSE__",
                               "-U__SSE2__", "-U__MMX__", "-idirafter", "/usr/include",
                               "-idirafter", "/usr/include/x86_64-linux-gnu"});
  }
  const std::string source = line_marker(1, header) + text;
  Translation translation = run_clang(source, words);
  // A header may rely on its includer for these.
  if (translation.code.empty())
    translation = run_clang(
        "#include <stddef.h>\n#include <stdint.h>\n#include <CL/cl_platform.h>\n" + source, words);
  if (translation.code.empty())
    throw UsageError(
        fmt::format("{} does not compile:\n{}", header.string(), trimmed(translation.errors)));
  return structs_in(translation, [](const std::string& /*file*/) { return true; });
}

}  // namespace clgauge

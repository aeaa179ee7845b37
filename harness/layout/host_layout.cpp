#include "harness/layout/host_layout.hpp"

#include <format>
#include <regex>
#include <sstream>

#include "harness/errors.hpp"

#include "harness/text.hpp"
#include "harness/translate/clang.hpp"

namespace clgauge {
namespace {

// This machine has no Windows headers, and its own have other sizes.
// Those that set the packing become the pragmas that they hold.
std::string without_includes(const std::string& source) {
  static const std::regex pushes(R"(pshpack(1|2|4|8|16)\.h)");
  std::string rest;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    const std::string text = lowercase(trimmed(line));
    if (text.starts_with('#') && trimmed(text.substr(1)).starts_with("include")) {
      std::smatch packing;
      line = text.contains("poppack.h") ? "#pragma pack(pop)" : "";
      if (std::regex_search(text, packing, pushes))
        line = std::format("#pragma pack(push, {})", packing.str(1));
    }
    rest += line + '\n';
  }
  return rest;
}

}  // namespace

std::vector<StructLayout> host_structs(const std::filesystem::path& header, HostAbi abi,
                                       const Preprocessing& preprocessing) {
  std::string source = with_includes_inlined(header, preprocessing);
  std::vector<std::string> words{"-x", "c++", "-fstandalone-debug",
                                 "-fno-eliminate-unused-debug-types",
                                 "-DCL_TARGET_OPENCL_VERSION=300"};
  if (abi == HostAbi::VisualStudio) {
    source = without_includes(source);
    // Visual Studio does not define the SSE macros, by which the OpenCL headers align their
    // vectors.
    words.insert(words.end(), {"--target=x86_64-pc-windows-msvc", "-ffreestanding", "-U__SSE__",
                               "-U__SSE2__", "-U__MMX__", "-idirafter", "/usr/include"});
  }
  Translation translation = run_clang(source, words);
  // A header may rely on its includer for these.
  if (translation.code.empty())
    translation = run_clang(
        "#include <stddef.h>\n#include <stdint.h>\n#include <CL/cl_platform.h>\n" + source, words);
  if (translation.code.empty())
    throw UsageError(
        std::format("{} does not compile:\n{}", header.string(), trimmed(translation.errors)));
  return structs_in(translation, [](const std::string& /*file*/) { return true; });
}

}  // namespace clgauge

#include "harness/layout/host_layout.hpp"

#include <boost/algorithm/string.hpp>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/system/files.hpp"
#include "harness/translate/clang.hpp"
#include "harness/translate/includes.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

// This machine has no Windows headers, and its own have other sizes. So each that Clang misses gets
// a stand-in, which is empty unless it is one of those that set the packing.
void write_stand_ins(const std::string& source, std::vector<std::string> words,
                     const fs::path& folder) {
  words.insert(words.end(), {"-M", "-MG", "-w"});
  // Those that it found have absolute paths, in which a backslash escapes each space.
  const std::string rule = boost::erase_all_copy(invoke_clang(source, words).output, "\\ ");
  for (const std::string& word : words_of(rule)) {
    const fs::path name = boost::replace_all_copy(word, "\\", "/");
    if (name.is_absolute() || word.contains("..") || word.ends_with(':') || !name.has_filename() ||
        word == "source" || word == "CL/cl_platform.h")
      continue;
    const std::string lower = lowercase(name.filename().string());
    std::string text = lower == "poppack.h" ? "#pragma pack(pop)\n" : "";
    for (const int bytes : {1, 2, 4, 8, 16}) {
      if (lower == formatted("pshpack{}.h", bytes))
        text = formatted("#pragma pack(push, {})\n", bytes);
    }
    fs::create_directories((folder / name).parent_path());
    write_file(folder / name, text);
  }
}

}  // namespace

std::vector<StructLayout> host_structs(const fs::path& header, HostAbi abi,
                                       const Preprocessing& preprocessing) {
  // The header's text is not kept, so it may include whatever it likes.
  const std::string source = definition_lines(preprocessing) +
                             line_directive(1, header.filename()) + read_source_file(header);
  std::vector<std::string> words{"-x",
                                 "c++",
                                 "-fstandalone-debug",
                                 "-fno-eliminate-unused-debug-types",
                                 "-DCL_TARGET_OPENCL_VERSION=300",
                                 "-I",
                                 fs::absolute(header).parent_path()};
  for (const std::string& folder : preprocessing.include_folders)
    words.insert(words.end(), {"-I", fs::current_path() / folder});
  const ScratchFolder stand_ins;
  if (abi == HostAbi::VisualStudio) {
    // Visual Studio does not define the SSE macros, by which the OpenCL headers align their
    // vectors.
    words.insert(words.end(), {"--target=x86_64-pc-windows-msvc", "-ffreestanding", "-U__SSE__",
                               "-U__SSE2__", "-U__MMX__"});
    write_stand_ins(source, words, stand_ins.path());
    words.insert(words.end(), {"-idirafter", stand_ins.path(), "-idirafter", "/usr/include"});
  }
  Translation translation = run_clang(source, words);
  // A header may rely on its includer for these.
  if (translation.code.empty())
    translation = run_clang(
        "#include <stddef.h>\n#include <stdint.h>\n#include <CL/cl_platform.h>\n" + source, words);
  if (translation.code.empty())
    throw UsageError(
        formatted("{} does not compile:\n{}", header.string(), trimmed(translation.errors)));
  return structs_in(translation, [](const std::string& /*file*/) { return true; });
}

}  // namespace clgauge

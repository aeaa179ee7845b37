#include "suites/self/program.hpp"

#include <sys/wait.h>

#include <format>

#include "harness/base/text.hpp"

namespace clgauge::test {

namespace fs = std::filesystem;

const Json& Finished::at(const std::string& id) const {
  if (!results.is_null()) {
    for (const Json& result : results.at("devices").at(0).at("cases")) {
      if (result["id"] == id || result["id"] == "builtin/" + id) return result;
    }
  }
  throw std::out_of_range("no result for " + id + "\n" + out + err);
}

Sandbox::Sandbox() {
  fs::create_directories(path("vendors"));
  fs::create_directories(path("tmp"));
  fs::copy_file("/etc/OpenCL/vendors/pocl.icd", path("vendors/pocl.icd"));
}

Finished Sandbox::shell(const std::string& script, const Json& faults) const {
  const std::string command = std::format(
      "cd {} && unset OCL_ICD_FILENAMES && export PATH={}:$PATH TMPDIR=$PWD/tmp "
      "OCL_ICD_VENDORS=$PWD/vendors "
      "OPENCL_LAYERS={} PLANTED_FAULTS={} && ({}) >stdout 2>stderr",
      shell_word(folder_.path().string()),
      shell_word(fs::path(CLGAUGE_PROGRAM).parent_path().string()), shell_word(CLGAUGE_FAULT_LAYER),
      shell_word(json_text(faults)), script);
  // NOLINTNEXTLINE(bugprone-command-processor): the tests are shell scripts, as users write them.
  const int status = std::system(command.c_str());
  const std::string results = "out/results.json";
  return {WEXITSTATUS(status), read(*this, "stdout"), read(*this, "stderr"),
          fs::exists(path(results)) ? Json::parse(read(*this, results)) : Json()};
}

void write(const Sandbox& sandbox, const std::string& name, const std::string& text) {
  write_file(sandbox.path(name), text);
}

std::string read(const Sandbox& sandbox, const std::string& name) {
  return read_user_file(sandbox.path(name), std::size_t{1} << 30U);
}

Finished run(const std::string& arguments, const Json& faults) {
  const bool has_samples = arguments.contains("--samples");
  return Sandbox().shell(
      "clgauge run --out out " + arguments + (has_samples ? "" : " --samples 2000"), faults);
}

Finished run_hastily(const std::string& arguments, const Json& faults) {
  return Sandbox().shell(std::format("{}clgauge run --out out --samples 2000 {}{}", kHastily,
                                     arguments, arguments.contains("--jobs 1") ? "" : " --jobs 1"),
                         faults);
}

std::string waiting_for(const std::string& condition) {
  return std::format(
      "for i in $(seq 6000); do if {} || ! grep -qs 'State:.[^Z]' /proc/$run/status; then break; "
      "fi; sleep 0.02; done; ",
      condition);
}

Finished check(const std::string& source, const std::string& arguments, const Json& faults) {
  const Sandbox sandbox;
  write(sandbox, "k.cl", source);
  return sandbox.shell("clgauge check k.cl --out out " + arguments +
                           (!arguments.contains("--flags") ? " --flags no-std" : ""),
                       faults);
}

std::string probe_file(const std::string& name) {
  return shell_word(CLGAUGE_SOURCE_DIR "/kernels/cl/probes/" + name + ".cl");
}

Json rewriting(const std::string& text, const std::string& planted) {
  return {{"replace", Json::array({Json::array({text, planted})})}};
}

Json replacing(const std::string& call, const std::string& planted) {
  const std::string definition = "#define PROBE_CALL ";
  return rewriting(definition + call + "\n", definition + "(" + planted + ")\n");
}

}  // namespace clgauge::test

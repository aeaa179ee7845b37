// Runs the real program on PoCL through the real loader, with faults planted by the layer.
#pragma once

#include <map>
#include <string>

#include "harness/record/json.hpp"
#include "harness/system/files.hpp"

namespace clgauge::test {

struct Finished {
  int status;
  std::string out;
  std::string err;
  Json results;  // null if none were written

  // The first device's case with this id, which may leave out a leading "builtin/".
  [[nodiscard]] const Json& at(const std::string& id) const;
  [[nodiscard]] std::string status_of(const std::string& id) const { return at(id)["status"]; }
  [[nodiscard]] std::string diagnosis_of(const std::string& id) const {
    return at(id).value("diagnosis", "");
  }
};

// A folder to work in, which sees PoCL and no other driver.
class Sandbox {
 public:
  Sandbox();

  [[nodiscard]] std::filesystem::path path(const std::string& name) const {
    return folder_.path() / name;
  }
  // A shell script in which `clgauge` is the program. Results are read from the folder `out`.
  // NOLINTNEXTLINE(modernize-use-nodiscard): scripts also run just for their effects.
  Finished shell(const std::string& script, const Json& faults = Json::object()) const;

 private:
  ScratchFolder folder_;
};

void write(const Sandbox& sandbox, const std::string& name, const std::string& text);
// What a script wrote to a file of the sandbox.
std::string read(const Sandbox& sandbox, const std::string& name);

// `clgauge run`, with few samples unless `arguments` says otherwise.
Finished run(const std::string& arguments, const Json& faults = Json::object());

// Put before `clgauge`, this makes a planted hang time out at once. There must be only one worker.
inline constexpr const char* kHastily =
    "LD_PRELOAD=" CLGAUGE_HASTY_CLOCK " ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 ";
// `run` in that way.
Finished run_hastily(const std::string& arguments, const Json& faults);

// Shell commands that wait for `condition`, but at most two minutes, and only while $run runs.
std::string waiting_for(const std::string& condition);

// `clgauge check` of this source, as the file k.cl, without -cl-std unless `arguments` names flags.
Finished check(const std::string& source, const std::string& arguments,
               const Json& faults = Json::object());

// The shell word for a shipped probe's file.
std::string probe_file(const std::string& name);

// The faults that put `planted` wherever a source has `text`.
Json rewriting(const std::string& text, const std::string& planted);
// The faults that put `planted` in the place of the call `call`.
Json replacing(const std::string& call, const std::string& planted);

}  // namespace clgauge::test

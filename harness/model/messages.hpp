// All that passes between the parent process and a worker.
#pragma once

#include <variant>

#include "harness/model/input_settings.hpp"
#include "harness/model/readback.hpp"
#include "harness/model/results.hpp"
#include "harness/model/task.hpp"

namespace clgauge {

inline CaseResult result_for(const Task& task, CaseResult result) {
  result.id = task.what.id();
  result.options = task.options;
  return result;
}

// One program and one launch of it, in the form that both clgauge and a reproducer can run.
struct TestProgram {
  std::string source;
  std::string kernel;
  std::string options;
  Launch launch;
};

// The answers, each of which ends a request.

struct Opened {};

struct DriverState {
  std::string why_unusable;  // empty if it loads
  bool is_offered;
};

struct JobDone {
  std::size_t peak_kibibytes;
};

struct Trial {
  enum class Ending : std::uint8_t {
    Ran,
    BuildFailed,
    LaunchFailed,
    Crashed,
    BuildHung,
    LaunchHung,
    DoesNotFit
  };

  Ending ending = Ending::Ran;
  std::string what{};  // in words, unless it ran
  std::string log{};
  std::string binary{};
  Readback readback{};
};

using Answer = std::variant<Opened, Inventory, DriverState, JobDone, Trial>;

// The requests.

struct ListDevices {
  using Answer = Inventory;
};

struct LoadDriver {
  using Answer = DriverState;
  std::string library;
  bool asks_loader;
};

struct OpenDevice {
  using Answer = Opened;
  DeviceInfo device;
  std::optional<ToolchainChoice> toolchain{};
};

struct RunJob {
  using Answer = JobDone;
  Job job;  // of one kind of case. The first task's user kernel and image serve them all
  InputSettings inputs;
  std::size_t cores;
  bool device_helps = false;
  // Each call gets its own program, and the parent hears of it first: for a case that has crashed.
  bool one_by_one = false;
};

struct RunTrial {
  using Answer = Trial;
  TestProgram program;
  bool want_binary;  // which makes some drivers compile again
};

using Request = std::variant<ListDevices, LoadDriver, OpenDevice, RunJob, RunTrial>;

// What a worker tells meanwhile.

struct Advanced {
  double cases;  // the share of a case's sweep that has just been done, summed over cases
};

struct NamedTrace {
  std::string name;
  Trace trace;
};

struct NextCall {
  Example call;
};

struct Note {
  std::string text;
};

struct BuiltBinary {
  std::string log;
  std::string binary;
};

using Event = std::variant<CaseResult, Advanced, NamedTrace, NextCall, Note, BuiltBinary>;

enum class Step : std::uint8_t { Build, FirstLaunch, Launch };

// These two span a call into the driver.
struct CallBegan {
  std::uint64_t number;
  Step step;
  std::vector<std::string> cases;
};

struct CallEnded {
  std::uint64_t number;
};

// Why a request went unanswered. A worker fills in only the first two.
struct WorkerFailure {
  enum class Kind : std::uint8_t { DriverError, Crash, Timeout, OwnError, Interrupted };

  Kind kind;
  std::string what;
  std::string output{};                 // the end of what the driver printed
  std::vector<std::string> suspects{};  // the cases that the driver was working on
  std::optional<Step> step{};           // that it was in
};

using Message = std::variant<CallBegan, CallEnded, Event, Answer, WorkerFailure>;

}  // namespace clgauge

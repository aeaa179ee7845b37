// Diagnoses and messages are types, which survive their way to a file or another process.
#include <format>

#include "harness/record/json.hpp"
#include "harness/record/message_text.hpp"
#include "harness/report/faults.hpp"
#include "suites/catch.hpp"

namespace clgauge::test {
namespace {

CaseResult failure_of(const std::string& id, const Diagnosis& diagnosis) {
  return {.id = id, .status = Status::Fail, .worst = Example{}, .diagnosis = diagnosis};
}

CaseResult read_back(const Json& json) { return nlohmann::json::parse(json_text(json)); }

std::vector<Diagnosis> many_diagnoses() {
  std::vector<Diagnosis> all;
  for (std::size_t cause = 0; cause < static_cast<std::size_t>(Cause::Recorded); ++cause) {
    Diagnosis diagnosis{static_cast<Cause>(cause)};
    if (Diagnosis{diagnosis.cause, "?"}.text() != diagnosis.text())
      diagnosis.subject = std::format("f{}(x)", cause);
    all.push_back(diagnosis);
    if (!diagnosis) continue;
    all.emplace_back(diagnosis).lane = 2;
    all.emplace_back(diagnosis).has_exceptions = true;
    all.emplace_back(diagnosis).company = "sin(1)";
    all.emplace_back(diagnosis).only_solitary = true;
  }
  return all;
}

TEST_CASE(
    "types: a diagnosis is stored whole, and one that 0.2.0 stored keeps its words and its fault") {
  std::vector<CaseResult> typed;
  std::vector<CaseResult> worded;
  for (const Diagnosis& diagnosis : many_diagnoses()) {
    Json json = typed.emplace_back(failure_of("builtin/cos/float4/default", diagnosis));
    CHECK(read_back(json).diagnosis == diagnosis);
    json.erase("cause");
    CHECK(worded.emplace_back(read_back(json)).diagnosis.text() == diagnosis.text());
    CHECK(read_back(worded.back()).diagnosis == worded.back().diagnosis);
  }
  const auto sizes_of_faults = [](const std::vector<CaseResult>& cases) {
    const DeviceResults device{{}, cases};
    std::vector<std::size_t> sizes;
    for (const Fault& fault :
         distinct_faults(device.cases_where([](const CaseResult&) { return true; })))
      sizes.push_back(fault.cases.size());
    return sizes;
  };
  CHECK(sizes_of_faults(typed).size() == static_cast<std::size_t>(Cause::Recorded) - 1);
  CHECK(sizes_of_faults(worded) == sizes_of_faults(typed));
}

TEST_CASE("types: a request keeps any bytes and any number") {
  const Task task{{find_function("pow"), &kDouble, 4, "default"}, "-D\xff\n"};
  const RunJob sent{
      {task, {Case::of_kernel(CaseKind::Check, "k", "custom"), ""}},
      {UINT64_MAX, 1, std::array{-kInfinity, -0.0}, 0.1, {{"pow/double", {{1, 2, 3}}}}},
      2};
  const auto job = std::get<RunJob>(decoded_request(encoded(sent)).value());
  CHECK(job.job.at(0).what.id() == "builtin/pow/double4/default");
  CHECK(job.job.at(0).options == task.options);
  CHECK(job.job.at(1).what.id() == "check/k/custom");
  CHECK(job.inputs.range == sent.inputs.range);
  CHECK(job.inputs.leads == sent.inputs.leads);
  CHECK(encoded(job) == encoded(sent));
}

TEST_CASE("types: a message that is cut short or is no message is refused") {
  const std::string line = encoded(Message(Trial{.readback = {{{std::byte{1}}}}}));
  CHECK(decoded_message(line));
  for (std::size_t length = 0; length < line.size(); ++length)
    CHECK(!decoded_message(line.substr(0, length)));
  for (const char* other : {"null", "[99,[]]", "[0,[]]", "{}", "[3,[4,[0,\"x\"]]]"})
    CHECK(!decoded_message(other));
}

}  // namespace

}  // namespace clgauge::test

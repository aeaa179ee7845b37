// JUnit XML: a test fails exactly where the run's exit status would count it.

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "harness/base/text.hpp"
#include "harness/record/json.hpp"
#include "harness/report/evidence.hpp"
#include "harness/report/faults.hpp"
#include "harness/report/report_files.hpp"
#include "harness/report/summary.hpp"

namespace clgauge {
namespace {

using boost::property_tree::ptree;

// XML cannot hold control characters, invalid UTF-8, U+FFFE or U+FFFF, even escaped.
std::string xml_line(const std::string& text) {
  std::string line = Json::parse(json_text(printable(text)));
  for (const char* forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    boost::replace_all(line, forbidden, " ");
  return line;
}

class TestSuite {
 public:
  // Results hold neither durations nor the host's name, but some readers require both.
  TestSuite(ptree& root, const std::string& name, const RunResults& run)
      : node_(root.add("testsuite", "")) {
    node_.put("<xmlattr>.name", xml_line(name));
    node_.put("<xmlattr>.package", "clgauge");
    node_.put("<xmlattr>.id", root.size() - 1);
    node_.put("<xmlattr>.timestamp", xml_line(run.started.substr(0, run.started.find('Z'))));
    node_.put("<xmlattr>.hostname", "localhost");
    node_.put("<xmlattr>.time", 0);
  }

  // `outcome` is the element that the test holds, or empty for a pass; `type` says what kind.
  void add(const std::string& group, const std::string& name, const std::string& outcome,
           std::string_view type, const std::string& message, const std::string& body) {
    ptree& test = node_.add("testcase", "");
    test.put("<xmlattr>.classname", xml_line(group));
    test.put("<xmlattr>.name", xml_line(name));
    test.put("<xmlattr>.time", 0);
    if (!outcome.empty()) {
      ptree& element = test.add(outcome, body);
      element.put("<xmlattr>.message", xml_line(message));
      if (outcome != "skipped") element.put("<xmlattr>.type", std::string(type));
    }
    if (outcome.empty() && !body.empty()) test.add("system-out", xml_line(message) + "\n" + body);
    ++counts_[outcome];
    ++tests_;
  }

  void close() {
    node_.put("<xmlattr>.tests", tests_);
    node_.put("<xmlattr>.failures", counts_["failure"]);
    node_.put("<xmlattr>.errors", counts_["error"]);
    node_.put("<xmlattr>.skipped", counts_["skipped"]);
  }

 private:
  ptree& node_;
  std::size_t tests_ = 0;
  std::map<std::string, std::size_t> counts_;
};

// CI servers merge tests of one name. A device that has no twin before it keeps its name whatever
// its index, and so its history.
std::string twin_suffix(const RunResults& run, const DeviceResults& results) {
  const auto twins = std::count_if(run.devices.data(), &results, [&](const DeviceResults& other) {
    return other.device.name == results.device.name;
  });
  return twins == 0 ? "" : formatted(" #{}", twins + 1);
}

void add_case(TestSuite& suite, const RunResults& run, const DeviceResults& results,
              const CaseResult& result) {
  const DeviceInfo& device = results.device;
  // JUnit has no other outcome that is neither a pass nor a failure.
  std::string outcome = is_checked(result.status) && !result.is_disputed() ? "" : "skipped";
  if (result.is_regression()) outcome = result.status >= Status::Error ? "error" : "failure";
  std::string message = result.reason;
  std::string body;
  if (is_finding(result.status) || result.is_disputed()) {
    message = formatted("{}{} {}", standing_prefix(result), result.label(),
                        result.is_disputed()
                            ? DisputedReading{result.disputes.data(), {{&result}}}.title()
                            : Fault{{&result}}.title());
    for (const auto& [label, text] : evidence(result))
      body += xml_line(formatted("{}: {}", label, text)) + '\n';
    body += xml_line("rerun: " + rerun_command(run.settings, device, result)) + '\n';
  } else if (result.is_regression()) {
    message = "no longer checked: " + message;
  }
  suite.add(device.name + twin_suffix(run, results), result.id, outcome, result.label(), message,
            body);
}

}  // namespace

std::string junit_xml(const RunResults& run) {
  ptree document;
  ptree& root = document.add("testsuites", "");
  for (const DeviceResults& results : run.devices) {
    TestSuite suite(root, device_title(results.device) + twin_suffix(run, results), run);
    for (const CaseResult& result : results.cases) add_case(suite, run, results, result);
    suite.close();
  }
  if (exit_status(run) == ExitStatus::CouldNotRun) {
    TestSuite suite(root, "clgauge", run);
    std::string problems;
    for (const std::string& problem : run.problems) problems += xml_line(problem) + '\n';
    suite.add("clgauge", "the run did its job", "error", "incomplete", verdict_text(run), problems);
    suite.close();
  }
  std::ostringstream text;
  write_xml(text, document, boost::property_tree::xml_writer_make_settings<std::string>(' ', 1));
  return text.str();
}

}  // namespace clgauge

// One page that needs no other file: page.html, with the results put in as data.
#include <boost/algorithm/string/replace.hpp>
#include <unordered_map>

#include "harness/base/embedded.hpp"
#include "harness/record/json.hpp"
#include "harness/report/evidence.hpp"
#include "harness/report/faults.hpp"
#include "harness/report/report_files.hpp"
#include "harness/report/summary.hpp"

namespace clgauge {
namespace {

// Most texts recur in thousands of cases, so the page holds each once and refers to it by number.
class Texts {
 public:
  std::size_t operator()(const std::string& text) {
    const auto [entry, is_new] = numbers_.emplace(text, list_.size());
    if (is_new) list_.push_back(text);
    return entry->second;
  }
  [[nodiscard]] const std::vector<std::string>& list() const { return list_; }

 private:
  std::unordered_map<std::string, std::size_t> numbers_;
  std::vector<std::string> list_;
};

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

// page.html names these positions.
Json case_row(const RunResults& run, const DeviceInfo& device, const CaseResult& result,
              Texts& texts) {
  auto lines = evidence(result);
  lines.emplace_back("options", result.options.empty() ? "none" : result.options);
  if (!result.log.empty()) lines.emplace_back("full log", result.log);
  Json details = Json::array();
  for (const auto& [label, text] : lines) {
    if (label != "case") details.insert(details.end(), {texts(label), texts(text)});
  }
  // The page puts the id back, so that two texts serve for all cases.
  const std::string rerun = rerun_command(run.settings, device, result);
  const std::size_t id_at = std::min(rerun.rfind(result.id), rerun.size());
  const std::size_t id_end = std::min(id_at + result.id.size(), rerun.size());
  const bool has_worst = result.worst && !result.worst->inputs.empty();
  return Json::array({result.id, texts(std::string(result.label())), texts(standing_prefix(result)),
                      result.is_regression() ? 1 : 0, result.checked, result.failed,
                      or_null(result.max_ulp), or_null(result.bound_ulp),
                      texts(has_worst ? result.worst->inputs.front() : ""),
                      has_worst ? or_null(result.worst->ulp) : Json(), texts(result.trace),
                      texts(is_finding(result.status) ? Fault{{&result}}.title() : ""),
                      texts(rerun.substr(0, id_at)), texts(rerun.substr(id_end)), details});
}

Json fault_rows(const DeviceResults& results) {
  Json rows = Json::array();
  for (const bool regressions : {true, false}) {
    const auto wanted = [&](const CaseResult& result) {
      return is_finding(result.status) && result.is_regression() == regressions;
    };
    for (const Fault& fault : distinct_faults(results.cases_where(wanted))) {
      rows.push_back({{"title", fault.title()},
                      {"extent", fault.extent()},
                      {"case", fault.cases.front() - results.cases.data()}});
    }
  }
  for (const DisputedReading& reading : disputed_readings(results.cases)) {
    rows.push_back({{"title", reading.title()},
                    {"extent", reading.seen_in.extent()},
                    {"case", reading.seen_in.cases.front() - results.cases.data()},
                    {"disputed", true}});
  }
  return rows;
}

Json device_data(const RunResults& run, const DeviceResults& results, Texts& texts) {
  Json cases = Json::array();
  for (const CaseResult& result : results.cases)
    cases.push_back(case_row(run, results.device, result, texts));
  std::map<std::string, Json> traces;
  for (const auto& [name, trace] : results.traces) {
    Json& points = traces[name] = Json::array();
    for (const TracePoint& point : trace) {
      points.push_back(Json::array({texts(point.inputs.empty() ? "" : point.inputs.front()),
                                    or_null(point.ulp), point.fails ? 1 : 0}));
    }
  }
  return {{"title", device_title(results.device)},
          {"abilities", device_abilities(results.device)},
          {"counts", counts_text(results)},
          {"notes", results.notes},
          {"faults", fault_rows(results)},
          {"cases", cases},
          {"traces", traces}};
}

}  // namespace

std::string html_page(const RunResults& run) {
  Texts texts;
  Json devices = Json::array();
  for (const DeviceResults& results : run.devices)
    devices.push_back(device_data(run, results, texts));
  const Json data{{"verdict", verdict_text(run)},
                  {"status", static_cast<int>(exit_status(run))},
                  {"about", "Suite " + run.settings.suite + ", started " + run.started + " on " +
                                run.system + ", clgauge " + run.version},
                  {"problems", run.problems},
                  {"devices", std::move(devices)},
                  {"texts", texts.list()}};
  // Without a "<", nothing in the data can end the element that holds it.
  const std::string inert = boost::replace_all_copy(json_text(data), "<", "\\u003c");
  return boost::replace_first_copy(std::string(embedded_file("harness/report/page.html")),
                                   "\"RESULTS\"", inert);
}

}  // namespace clgauge

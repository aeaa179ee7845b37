#include "harness/report/report_files.hpp"

#include "harness/record/results_folder.hpp"
#include "harness/system/files.hpp"

namespace clgauge {

void write_reports(const std::filesystem::path& folder, const RunResults& run) {
  require_replaceable(folder / kJunitFile,
                      "?>\n<testsuites>\n <testsuite name=", "a report of clgauge's");
  require_replaceable(folder / kPageFile, "<title>clgauge report</title>", "a report of clgauge's");
  write_file(folder / kJunitFile, junit_xml(run));
  write_file(folder / kPageFile, html_page(run));
}

}  // namespace clgauge

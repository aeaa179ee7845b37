// The options that choose devices and cases, and that say how a run goes.
#pragma once

#include <boost/program_options.hpp>

#include "harness/cli/command_line.hpp"

namespace clgauge {

namespace po = boost::program_options;

po::typed_value<std::string>* text_into(std::optional<std::string>& target,
                                        const char* placeholder);

// --device, --flags and --options.
void add_target_options(po::options_description& options, CommandLine& line);
void add_selection_options(po::options_description& options, CommandLine& line);
// --toolchain, --board, --images and --cases-per-image.
void add_toolchain_options(po::options_description& options, CommandLine& line);
void add_timeout_option(po::options_description& options, CommandLine& line);
// --out, --timeout, --seed, --jobs and the toolchain options.
void add_execution_options(po::options_description& options, CommandLine& line);
void add_run_options(po::options_description& options, CommandLine& line);

}  // namespace clgauge

#include "harness/repro/trial.hpp"

#include <boost/algorithm/hex.hpp>

#include "harness/kernel/kernel_launch.hpp"

namespace clgauge {
namespace {

template <class Bytes>
std::string in_hex(const Bytes& bytes) {
  return boost::algorithm::hex(
      std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

template <class Bytes>
Bytes from_hex(const Json& text) {
  const std::string bytes = boost::algorithm::unhex(text.get<std::string>());
  const auto* const first = reinterpret_cast<const Bytes::value_type*>(bytes.data());
  return Bytes(first, first + bytes.size());
}

Json request_for(const Specimen& specimen) {
  const evaluator::Launch& launch = specimen.launch;
  Json arguments = Json::array();
  for (const evaluator::Argument& argument : launch.arguments)
    arguments.push_back(Json::array({argument.size, in_hex(argument.bytes), argument.space}));
  return {{"trial", specimen.source},    {"kernel", specimen.kernel},
          {"options", specimen.options}, {"dimensions", launch.dimensions},
          {"global", launch.global},     {"local", launch.local},
          {"arguments", arguments}};
}

evaluator::Launch launch_in(const Json& request) {
  evaluator::Launch launch{request["dimensions"], request["global"], request["local"]};
  for (const Json& argument : request["arguments"])
    launch.arguments.push_back(
        {argument[0], from_hex<std::vector<std::byte>>(argument[1]), argument[2]});
  return launch;
}

Trial::Ending ending_of(const Mishap& mishap) {
  if (mishap.kind == Mishap::Kind::DriverError) return Trial::Ending::LaunchFailed;
  if (mishap.kind == Mishap::Kind::Crash) return Trial::Ending::Crashed;
  if (mishap.kind == Mishap::Kind::Timeout) return Trial::Ending::TimedOut;
  throw std::runtime_error(mishap.what);
}

}  // namespace

struct TrialServer::Built {
  std::string source;
  std::string options;
  Build build;
};

Json TrialServer::serve(Session& session, const Json& request) {
  // Some compilers write the working folder into the binary.
  std::filesystem::current_path("/");
  const std::string source = request["trial"];
  const std::string options = request["options"];
  if (!last_ || last_->source != source || last_->options != options) {
    const Watch watch = session.parent.watch(Step::Build, Tasks());
    last_ = std::make_shared<Built>(Built{source, options, session.build(source, options)});
  }
  const Build& build = last_->build;
  if (!build.succeeded())
    return {{"refusal", "the build fails with " + error_name(build.status)}, {"log", build.log}};
  if (request.contains("keepsakes")) {
    const Watch watch = session.parent.watch(Step::Build, Tasks());
    session.parent.send(
        json_text({{"log", session.log_of(build)}, {"binary", in_hex(build.binary())}}));
  }
  const evaluator::Launch launch = launch_in(request);
  const Watch watch = session.parent.watch(Step::Launch, Tasks());
  cl::Kernel kernel(build.program, request["kernel"].get<std::string>().c_str());
  if (const auto limit = exceeded_limit(session, kernel, launch, {})) return {{"limit", *limit}};
  Json launches = Json::array();
  for (const std::byte poison : kPoisons) {
    Json& buffers = launches.emplace_back(Json::array());
    for (const auto& buffer : launch_once(session, kernel, launch, poison))
      buffers.push_back(in_hex(buffer));
  }
  return {{"launches", launches}};
}

Trial run_trial(SupervisedWorker& worker, const Specimen& specimen, const Timeouts& timeouts,
                bool keeps_binary) {
  Trial trial;
  Json request = request_for(specimen);
  if (keeps_binary) request["keepsakes"] = true;
  const Reply reply = worker.ask(request, timeouts, [&](const Json& message) {
    trial.log = message["log"];
    trial.binary = from_hex<std::string>(message["binary"]);
  });
  if (reply.mishap)
    return {ending_of(*reply.mishap), reply.mishap->what, trial.log + reply.mishap->output,
            trial.binary};
  if (reply.answer.contains("refusal"))
    return {Trial::Ending::BuildFailed, reply.answer["refusal"], reply.answer["log"]};
  if (reply.answer.contains("limit")) return {Trial::Ending::DoesNotFit, reply.answer["limit"]};
  for (const Json& buffer : reply.answer["launches"][0])
    trial.readback.buffers.push_back(from_hex<AlignedBytes>(buffer));
  for (const Json& buffer : reply.answer["launches"][1])
    trial.readback.with_second_poison.push_back(from_hex<AlignedBytes>(buffer));
  return trial;
}

}  // namespace clgauge

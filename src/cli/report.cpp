#include "wcoreset/report/report.hpp"

#include "cli/common.hpp"
#include "wcoreset/io/results/output.hpp"
#include "wcoreset/io/results/text_file.hpp"

namespace wcoreset::cli {
namespace {

class ReportCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.path("DIR", request_.result, "The result of build or stream");
    options.paths("INPUT", request_.inputs, "The input that it was made from");
    options.path("-o,--output", output_, "The HTML file, or - for the standard output");
    options.paths("--held-out", request_.held_out,
                  "Files or folders of other instances to measure the coreset on");
    options.flag("--force", force_, "Replace an existing file");
    declare_format(options, request_.format);
  }

  ExitStatus run(const Context& context) override {
    Paths read = request_.inputs;
    read.insert(read.end(), request_.held_out.begin(), request_.held_out.end());
    write_whole(output_, force_, read, [&](const std::filesystem::path& path) {
      const std::string page = report_page(request_, context.progress);
      context.progress.pause();
      path == "-" ? print(page) : write_file(path, page);
    });
    if (output_ != "-") context.progress.note("wrote " + output_.string());
    return done;
  }

 private:
  ReportRequest request_;
  std::filesystem::path output_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace wcoreset::cli

#include <malloc.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "cli/common.hpp"
#include "cli/console.hpp"
#include "mpi_jobs/launch.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/out_of_memory.hpp"
#include "wcoreset/core/parallel.hpp"

namespace wcoreset::cli {
namespace {

ExitStatus run(const Invocation& invocation, mpi::Launch& launch) {
  Team& team = launch.team();
  team.agree([&] {
    if (!invocation.error.empty()) throw InputError(invocation.error);
    if (team.leads()) print(invocation.text);
  });
  if (!invocation.command) return done;

  Command& command = *invocation.command;
  Console console;
  Progress silence;
  const Context context{team, team.leads() && !command.quiet ? console : silence,
                        [] { return caught_signal() != 0; }};
  ExitStatus status = done;
  with_threads(command.threads > 0 ? command.threads : launch.threads(), [&] {
    if (command.uses_all_ranks()) {
      status = command.run(context);
    } else {
      team.agree([&] { status = team.leads() ? command.run(context) : done; });
    }
  });
  return status;
}

void print_error(const std::exception& error) {
  std::fprintf(stderr, "wcoreset: error: %s\n", get_error_message(error));
}

/// An allocation can also fail where no handler applies: in a destructor, or before MPI starts.
[[noreturn]] void handle_termination() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::exception& error) {
    print_error(error);
    std::_Exit(failed);
  }
  std::abort();
}

ExitStatus report(const std::exception& error, mpi::Launch& launch) {
  const ExitStatus status =
      dynamic_cast<const InputError*>(&error) != nullptr ? wrong_input : failed;
  const bool shared = launch.failure_is_shared();
  if (!shared || launch.team().leads()) print_error(error);
  if (!shared) mpi::Launch::abort(status);
  return status;
}

}  // namespace
}  // namespace wcoreset::cli

int main(int argc, char** argv) {
  using namespace wcoreset;
  std::set_terminate(cli::handle_termination);
  // Otherwise each batch of records would fault its pages in again.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then an ordinary write error
  const cli::Invocation invocation = cli::parse_arguments(argc, argv);
  if (invocation.command) invocation.command->catch_signals();
  mpi::Launch launch(invocation.command ? invocation.command->fan_in : 2);
  try {
    return cli::run(invocation, launch);
  } catch (const std::exception& error) {
    return cli::report(error, launch);
  }
}

#include "tests/support/shell.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace forage::test {

Finished Shell::run(std::string_view script) const {
  const TemporaryDirectory capture;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, directory_.path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  constexpr int create = O_WRONLY | O_CREAT | O_APPEND;
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (capture / "out").c_str(), create,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (capture / "err").c_str(), create,
                                   0600);

  std::string program = "bash";
  std::string option = "-c";
  std::string text = "set -euo pipefail; PATH='" FORAGE_BIN_DIR "':$PATH\n" + std::string(script);
  const std::array<char*, 4> arguments{program.data(), option.data(), text.data(), nullptr};
  pid_t child = 0;
  errno = posix_spawnp(&child, "bash", &actions, nullptr, arguments.data(), environ);
  if (errno != 0) fail_with_errno("cannot start bash");
  posix_spawn_file_actions_destroy(&actions);

  int status = 0;
  ::waitpid(child, &status, 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = contents(capture / "out"),
          .err = contents(capture / "err")};
}

std::string Shell::out(std::string_view script) const {
  Finished finished = run(script);
  if (finished.status != 0) {
    fail(Code::io, "exit status {} from:\n{}\n{}", finished.status, script, finished.err);
  }
  return std::move(finished.out);
}

}  // namespace forage::test

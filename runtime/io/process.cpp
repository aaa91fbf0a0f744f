#include "runtime/io/process.h"

#include "runtime/base/error.h"

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ktrc {
namespace {

using Clock = std::chrono::steady_clock;

class Pipe {
public:
  Pipe() {
    if (pipe2(ends, O_CLOEXEC) != 0)
      failWithErrno("create", "a pipe");
  }
  Pipe(const Pipe &) = delete;
  ~Pipe() {
    closeEnd(0);
    closeEnd(1);
  }

  void closeEnd(int end) {
    if (ends[end] >= 0)
      close(std::exchange(ends[end], -1));
  }

  void readLines(FunctionRef<void(std::string_view)> take) {
    char buffer[8192];
    ssize_t size = read(ends[0], buffer, sizeof buffer);
    if (size < 0 && errno == EINTR)
      return;
    if (size > 0) {
      pending.append(buffer, size);
    } else {
      closeEnd(0);
      pending += pending.empty() ? "" : "\n";
    }
    size_t start = 0;
    for (size_t end; (end = pending.find('\n', start)) != pending.npos; start = end + 1)
      take(std::string_view(pending).substr(start, end - start - (end > start && pending[end - 1] == '\r')));
    pending.erase(0, start);
  }

  int ends[2];

private:
  std::string pending;
};

std::vector<char *> pointersTo(std::vector<std::string> &texts) {
  std::vector<char *> pointers;
  for (std::string &text : texts)
    pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentWith(const Variables &variables) {
  std::vector<std::string> lines;
  for (char **line = environ; *line; ++line)
    if (std::string_view text = *line; !variables.find(text.substr(0, text.find('='))))
      lines.emplace_back(text);
  variables.forEach([&](const std::string &name, const std::string &value) {
    if (!name.empty() && name.find('=') == name.npos)
      lines.push_back(name + "=" + value);
  });
  return lines;
}

/// The program leads a process group of its own, so that all that it starts can be ended with it.
pid_t spawn(const Command &command, const std::array<Pipe, 2> &pipes) {
  std::vector<std::string> words = command.words, variables = environmentWith(command.variables);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, pipes[0].ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, pipes[1].ends[1], STDERR_FILENO);
  if (!command.folder.empty())
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  pid_t child = 0;
  auto start = [&] {
    return posix_spawnp(&child, words[0].c_str(), &actions, &attributes, pointersTo(words).data(),
                        pointersTo(variables).data());
  };
  int error = start();
  // A script just written stays open for a moment in a process that another thread is starting.
  for (int tries = 0; error == ETXTBSY && tries < 100; ++tries) {
    poll(nullptr, 0, 5);
    error = start();
  }
  if (error == ENOEXEC) {
    words.insert(words.begin(), "/bin/sh");
    error = start();
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if ((errno = error) != 0)
    failWithErrno("run", command.words[0]);
  return child;
}

} // namespace

int runCommand(const Command &command, FunctionRef<void(bool isStderr, std::string_view line)> takeLine,
               FunctionRef<bool()> isStopped) {
  constexpr std::chrono::seconds grace(3);
  std::array<Pipe, 2> pipes;
  pid_t child = spawn(command, pipes);
  for (Pipe &pipe : pipes)
    pipe.closeEnd(1);

  std::optional<Clock::time_point> stoppedAt;
  // What is in the pipes when the program ends is still read; what it left running is not waited for.
  for (int drainsLeft = 64; drainsLeft > 0;) {
    siginfo_t ending = {};
    bool hasEnded = waitid(P_PID, child, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid != 0;
    if (!stoppedAt && isStopped()) {
      stoppedAt = Clock::now();
      kill(-child, SIGTERM);
    } else if (stoppedAt && (hasEnded || Clock::now() - *stoppedAt > grace)) {
      kill(-child, SIGKILL);
    }
    pollfd waits[] = {{pipes[0].ends[0], POLLIN, 0}, {pipes[1].ends[0], POLLIN, 0}};
    bool isSilent = waits[0].fd < 0 && waits[1].fd < 0;
    int ready = poll(waits, 2, hasEnded ? 0 : isSilent ? 1 : 50);
    for (bool isStderr : {false, true})
      if (ready > 0 && waits[isStderr].revents)
        pipes[isStderr].readLines([&](std::string_view line) { takeLine(isStderr, line); });
    if (hasEnded)
      drainsLeft = ready == 0 ? 0 : drainsLeft - 1;
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child)
    failWithErrno("learn the exit status of", command.words[0]);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

} // namespace ktrc

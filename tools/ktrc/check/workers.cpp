#include "tools/ktrc/check/workers.h"

#include "runtime/base/error.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <thread>

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ktrc::tool {

static constexpr time_t mostSecondsPerFile = 60;

/// Writes each file's number before it starts, and the verdict after it, so that the output tells what a
/// dead worker was doing.
[[noreturn]] static void work(std::atomic<size_t> &next, const std::vector<std::string> &paths,
                              FunctionRef<Verdict(const std::string &)> judgeOne, FILE *output) {
  auto send = [&](const Attr &value) {
    fmt::print(output, "{}\n", Attr::list({value}).print());
    fflush(output);
  };
  for (size_t index; (index = next++) < paths.size();) {
    send(index);
    itimerval limit{.it_value = {mostSecondsPerFile, 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    try {
      send(judgeOne(paths[index]).describe());
    } catch (const std::exception &error) {
      send(internalFailure(paths[index], error.what()).describe());
    }
  }
  _exit(0);
}

static void collect(FILE *output, std::vector<Verdict> &verdicts, int status) {
  std::string bytes(static_cast<size_t>(lseek(fileno(output), 0, SEEK_END)), '\0');
  if (pread(fileno(output), bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    failWithErrno("read", "a worker's results");
  fclose(output);
  std::string_view rest = std::string_view(bytes).substr(0, bytes.rfind('\n') + 1);
  auto hasMore = [&] { return rest.find('[') != rest.npos; };
  while (hasMore()) {
    Verdict &verdict = verdicts[static_cast<size_t>(Attr::parsePrefix(rest).items()[0].integer())];
    if (hasMore())
      verdict = Verdict::read(Attr::parsePrefix(rest).items()[0]);
    else if (WTERMSIG(status) == SIGPROF)
      verdict = internalFailure(verdict.path, fmt::format("ktrc gave up after {} s", mostSecondsPerFile));
    else
      verdict = internalFailure(verdict.path, fmt::format("ktrc crashed: {}", strsignal(WTERMSIG(status))));
  }
}

std::vector<Verdict> judgeAll(const std::vector<std::string> &paths,
                              FunctionRef<Verdict(const std::string &)> judgeOne) {
  void *page = mmap(nullptr, sizeof(size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED)
    failWithErrno("map", "memory");
  auto &next = *new (page) std::atomic<size_t>(0);
  std::vector<Verdict> verdicts;
  verdicts.reserve(paths.size());
  for (const std::string &path : paths)
    verdicts.push_back(internalFailure(path, "ktrc did not get to this file"));

  std::map<pid_t, FILE *> workers;
  size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  while (next < paths.size() || !workers.empty()) {
    while (next < paths.size() && workers.size() < cores) {
      FILE *output = fdopen(memfd_create("verdicts", MFD_CLOEXEC), "w");
      pid_t worker = output ? fork() : -1;
      if (worker < 0)
        failWithErrno("start", "a worker");
      if (worker == 0)
        work(next, paths, judgeOne, output);
      workers[worker] = output;
    }
    int status = 0;
    pid_t ended = wait(&status);
    if (ended < 0 && errno != EINTR)
      failWithErrno("wait for", "a worker");
    if (auto worker = workers.extract(ended))
      collect(worker.mapped(), verdicts, status);
  }
  munmap(page, sizeof(size_t));
  return verdicts;
}

} // namespace ktrc::tool

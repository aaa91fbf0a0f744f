#include "runtime/io/output_file.h"

#include "runtime/base/error.h"
#include "runtime/io/deflater.h"

#include <atomic>
#include <cerrno>
#include <charconv>
#include <climits>
#include <fcntl.h>
#include <map>
#include <mutex>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace ktrc {

static constexpr size_t bufferSize = 64 << 10;

/// The partial file that is to replace a target. Steps that write lines to the same file at once share it,
/// since otherwise the last rename would throw the others' rows away.
class OutputFile::Draft {
public:
  static std::shared_ptr<Draft> find(const std::string &target) {
    std::scoped_lock lock(mutex);
    auto found = underWay.find(target);
    return found == underWay.end() ? nullptr : found->second.lock();
  }

  /// `old` describes the file to be replaced, if there is one.
  static std::shared_ptr<Draft> create(const std::string &target, const std::string &name,
                                       const struct stat *old) {
    auto draft = std::make_shared<Draft>();
    std::scoped_lock lock(mutex);
    // A long name must leave room for the suffix.
    std::string stem = target.substr(0, target.rfind('/') + 1 + NAME_MAX - 32);
    int descriptor = -1;
    std::string path;
    while (descriptor < 0) {
      path = fmt::format("{}.{}-{}.partial", stem, getpid(), serial++);
      descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
      if (descriptor < 0 && errno != EEXIST)
        failWithErrno("create", name);
    }
    if (old) {
      // Only root may give a file away, and some file systems have no modes: neither is worth a failed run.
      if (fchown(descriptor, old->st_uid, old->st_gid) != 0)
        std::ignore = fchown(descriptor, -1, old->st_gid);
      fchmod(descriptor, old->st_mode & 07777);
    }
    ::close(descriptor);
    draft->path = path;
    draft->target = target;
    draft->predecessor = find(target);
    underWay[target] = draft;
    return draft;
  }

  ~Draft() {
    if (!path.empty() && path != target)
      unlink(path.c_str());
    std::scoped_lock lock(mutex);
    if (auto found = underWay.find(target); found != underWay.end() && found->second.expired())
      underWay.erase(found);
  }

  void publish(const std::string &name) {
    std::scoped_lock lock(mutex);
    if (isOutdated)
      return;
    if (rename(path.c_str(), target.c_str()) != 0)
      failWithErrno("replace", name);
    path = target;
    if (find(target).get() == this)
      underWay.erase(target);
    for (Draft *older = predecessor.get(); older; older = older->predecessor.get())
      older->isOutdated = true;
  }

  /// Where the bytes are: the target itself, once published.
  std::string path;
  bool isShared = false;
  std::atomic<bool> isFinished = false;
  /// A finished draft of the same target, which this one replaces.
  std::shared_ptr<Draft> predecessor;
  static inline std::recursive_mutex mutex;

private:
  static inline std::map<std::string, std::weak_ptr<Draft>> underWay;
  static inline unsigned serial = 0;

  std::string target;
  bool isOutdated = false;
};

/// The descriptor that a name such as /dev/stdout stands for. Opening it anew would lose its position.
static std::optional<int> inheritedDescriptor(std::string_view path) {
  if (path == "/dev/stdout" || path == "/dev/stderr")
    return path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO;
  int number = 0;
  for (std::string_view folder : {"/dev/fd/", "/proc/self/fd/"})
    if (path.starts_with(folder) &&
        std::from_chars(path.begin() + folder.size(), path.end(), number).ptr == path.end())
      return number;
  return std::nullopt;
}

/// The absolute path that a name leads to. The last link may point at a file that is yet to be made.
static std::string followLinks(const std::string &name) {
  std::string path = name;
  for (int depth = 0; depth < 40; ++depth) {
    size_t base = path.rfind('/') + 1;
    char text[PATH_MAX];
    ssize_t size = readlink(path.c_str(), text, sizeof text);
    if (size <= 0) {
      if (!realpath(base ? path.substr(0, base).c_str() : ".", text))
        failWithErrno("create", name);
      return fmt::format("{}/{}", text, path.substr(base));
    }
    path.resize(text[0] == '/' ? 0 : base);
    path.append(text, size);
  }
  errno = ELOOP;
  failWithErrno("create", name);
}

OutputFile::OutputFile(std::string path, const OutputOptions &options) : name(std::move(path)) {
  struct stat old = {};
  bool exists = stat(name.c_str(), &old) == 0;
  if (std::optional<int> inherited = inheritedDescriptor(name);
      inherited || (exists && !S_ISREG(old.st_mode))) {
    descriptor =
        inherited ? fcntl(*inherited, F_DUPFD_CLOEXEC, 0) : ::open(name.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
      failWithErrno("open", name);
  } else {
    target = followLinks(name);
    if (exists && access(target.c_str(), W_OK) != 0)
      failWithErrno("write", name);
    bool isShared = options.isShared && options.compression == Compression::None;
    std::scoped_lock lock(Draft::mutex);
    draft = Draft::find(target);
    bool joins = draft && draft->isShared && isShared;
    if (draft && !joins && !draft->isFinished)
      fail("cannot write '{}': another step is writing it too, and only plain text can be shared", name);
    if (options.append) {
      if (exists && options.compression == Compression::Zip)
        fail("cannot append to the existing zip file '{}'", name);
      // Made now, but opened at the first write, by when another step may have begun to replace it.
      openDescriptor();
      closeDescriptor();
    } else if (!joins) {
      draft = Draft::create(target, name, exists ? &old : nullptr);
      draft->isShared = isShared;
    }
  }
  if (options.compression != Compression::None)
    deflater = std::make_unique<Deflater>(*this, options);
}

OutputFile::~OutputFile() {
  if (descriptor >= 0)
    ::close(descriptor);
}

void OutputFile::openDescriptor() {
  if (!draft)
    draft = Draft::find(target);
  descriptor = draft ? ::open(draft->path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)
                     : ::open(target.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_CREAT, 0666);
  if (descriptor < 0)
    failWithErrno("open", name);
}

void OutputFile::closeDescriptor() {
  if (descriptor >= 0 && ::close(std::exchange(descriptor, -1)) != 0 && errno != EINTR)
    failWithErrno("write", name);
}

void OutputFile::writeThrough(std::string_view bytes) {
  while (!bytes.empty()) {
    if (descriptor < 0)
      openDescriptor();
    ssize_t size = ::write(descriptor, bytes.data(), bytes.size());
    if (size >= 0)
      bytes.remove_prefix(size);
    else if (errno != EINTR)
      failWithErrno("write", name);
  }
}

void OutputFile::store(std::string_view bytes) {
  bool isLarge = bytes.size() >= bufferSize / 4;
  if (isLarge || buffer.size() + bytes.size() > bufferSize)
    flush();
  if (isLarge)
    writeThrough(bytes);
  else
    buffer += bytes;
}

void OutputFile::write(std::string_view bytes) {
  if (deflater)
    deflater->write(bytes);
  else
    store(bytes);
}

void OutputFile::flush() {
  writeThrough(buffer);
  buffer.clear();
}

void OutputFile::suspend() {
  flush();
  buffer.shrink_to_fit();
  if (!target.empty())
    closeDescriptor();
}

void OutputFile::finish() {
  if (isFinished)
    return;
  if (deflater)
    deflater->finish();
  deflater.reset();
  suspend();
  closeDescriptor();
  isFinished = true;
  if (draft)
    draft->isFinished = true;
}

std::string OutputFile::previousPath() const {
  std::scoped_lock lock(Draft::mutex);
  return draft && draft->predecessor ? draft->predecessor->path : name;
}

void OutputFile::publish() {
  finish();
  if (draft)
    draft->publish(name);
}

} // namespace ktrc

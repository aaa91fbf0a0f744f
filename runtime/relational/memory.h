// Memory for the rows that operators hold, within `environment.memoryLimit`.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace ktrc {

/// One holder's claim on the limit. A holder may have a fixed share of what the others leave, so that a
/// later one always finds room too, and the sum stays below the limit.
class MemoryLease {
public:
  MemoryLease() = default;
  MemoryLease(const MemoryLease &) = delete;
  ~MemoryLease() { resize(0); }

  /// The most that this holder may have now.
  size_t allowance() const;
  /// Claims more, unless that passes the allowance.
  bool tryGrow(size_t bytes);
  void resize(size_t bytes);
  size_t size() const { return held; }

private:
  std::atomic<size_t> held = 0;
};

/// Uninitialised bytes, past which `overread` more may be read or written. A large block comes straight from
/// the system, in huge pages, and goes straight back.
class MemoryBlock {
public:
  MemoryBlock() = default;
  explicit MemoryBlock(size_t size);

  char *data() const { return bytes.get(); }
  size_t size() const { return bytes ? bytes.get_deleter().size : 0; }
  template <class T>
  T *as() const {
    return reinterpret_cast<T *>(data());
  }

private:
  struct Release {
    size_t size;
    void operator()(char *data) const;
  };

  std::unique_ptr<char, Release> bytes;
};

} // namespace ktrc

// The base of the operators that put finished records between an opening and a closing, in one or many files.
//
// A row holds one record's text. The settings are `name`, `time_mask`, `name_suffix`, `extension`,
// `encoding`, `split_every`, and the flags `zip`, `append`, `create_folder`, `add_to_result`, `wait_for_row`
// and `standard_output`.
#pragma once

#include "runtime/encoding/encoding.h"
#include "runtime/engine/operator.h"
#include "runtime/io/output_file.h"

#include <deque>

namespace ktrc {

class RecordWriter : public Operator {
public:
  using Operator::Operator;

  void open() override;
  Order order() const override { return Order::Exclusive; }
  void consume(Work &work, size_t port, const Batch &rows) override;
  bool produce(Work &work) override;
  void close(Outcome outcome) override;

protected:
  struct Frame {
    std::string opening;
    std::string closing;
    /// The bytes of a separator that each record starts with, and a file's first one drops.
    size_t separatorSize = 0;
    /// Whether a file with no records has the opening and closing.
    bool surroundsNothing = true;
  };

  virtual Frame frame() const = 0;
  /// What tells the files of a split apart. Parts count from zero.
  virtual std::string partSuffix(int64_t part) const = 0;

  int64_t splitEvery = 0;

private:
  void startFile();
  void endFile();
  void write(Str text);

  Frame around;
  Encoding encoding = Encoding::utf8();
  std::string stem;
  std::deque<OutputFile> files;
  bool isOpen = false;
  bool needsMark = false;
  int64_t recordsInFile = 0;
  Arena encoded;
};

} // namespace ktrc

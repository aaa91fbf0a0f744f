// Lists files as rows: those of a step's table, or those that a row's fields select.
#include "runtime/base/builtin.h"
#include "runtime/base/environment.h"
#include "runtime/engine/operator.h"
#include "runtime/io/file_list.h"
#include "runtime/text/text_list.h"

namespace ktrc {
namespace {

/// Gives a row for each file, with its local path.
class ListFiles final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    list = listFiles(settings["files"], step.variables, static_cast<FileTypes>(settings["types"].integer()));
    if (!settings["late"].flag())
      check();
  }

  bool produce(Work &work) override {
    if (next == 0 && settings["late"].flag())
      check();
    Batch &rows = work.output();
    for (; next < list.files.size() && rows.size < environment.batchRows; ++next)
      *rows.append() = Value::ofText(work.context.arena.copy(list.files[next]));
    return rows.size > 0;
  }

private:
  void check() const {
    if (!(list.files.empty() && settings["mayBeEmpty"].flag()) && !settings["mayLackRequired"].flag())
      list.requireAll();
    if (list.files.empty() && settings["needsFile"].flag())
      fail("none of the step's files exists");
  }

  FileList list;
  size_t next = 0;
};

TextList &search(Context &context, int64_t types, bool subfolders, std::optional<Str> name,
                 std::optional<Str> wildcard, std::optional<Str> exclude) {
  FileList list;
  list.add({std::string(name.value_or("")), std::string(wildcard.value_or("")),
            std::string(exclude.value_or("")), false, subfolders, static_cast<FileTypes>(types)});
  auto &paths = context.arena.make<TextList>();
  for (const std::string &path : list.files)
    paths.add(context.arena, context.arena.copy(path));
  return paths;
}

} // namespace

KTRC_OPERATOR(files_list, ListFiles);
KTRC_BUILTIN(files_search, search, Reads);

} // namespace ktrc

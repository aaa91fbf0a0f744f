#include "frontend/jobs/lower_job.h"

#include "frontend/jobs/entry.h"
#include "frontend/lowering/field.h"
#include "runtime/base/ascii.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {
namespace {

/// One of the copies of an entry that the file draws. Copies share a name and differ in their number.
struct DrawnEntry {
  Setting element;
  std::string name;
  int64_t number;
  /// Its place in the job, once a path from the start has reached it.
  std::optional<uint32_t> index;
};

struct DrawnHop {
  DrawnEntry *from;
  DrawnEntry *to;
  ir::Hop::When when;
};

class JobLowering {
public:
  JobLowering(Project &project, const Setting &root, ir::Document &document)
      : project(project), root(root), document(document) {}

  void run() {
    for (const Setting &element : root["entries"].all("entry"))
      entries.push_back({element, element["name"].text(), element["nr"].integer(0)});
    for (const Setting &hop : root["hops"].all("hop"))
      readHop(hop);

    auto start = std::ranges::find_if(entries, [](const DrawnEntry &entry) {
      return equalsIgnoringAsciiCase(entry.element["type"].text(), "SPECIAL") &&
             entry.element["start"].flag();
    });
    if (start == entries.end())
      root["entries"].error("missing-start", "the job has no Start entry");
    else
      reach(*start);
    for (size_t index = 0; index < reached.size(); ++index)
      lower(*reached[index]);
    // Those that can never run block nothing.
    root["entries"].ignore();
  }

private:
  DrawnEntry *findEntry(const Setting &name, const Setting &number) {
    std::string wanted = name.text();
    std::vector<std::string> names;
    for (DrawnEntry &entry : entries) {
      if (sameName(entry.name, wanted) && entry.number == number.integer(0))
        return &entry;
      names.push_back(entry.name);
    }
    name.warning("unknown-entry",
                 fmt::format("a hop names the entry `{}`, which the job lacks, and is never followed{}",
                             wanted, didYouMean(wanted, names)));
    return nullptr;
  }

  void readHop(const Setting &hop) {
    hop.ignore();
    if (!hop["enabled"].flag(true))
      return;
    DrawnEntry *from = findEntry(hop["from"], hop["from_nr"]), *to = findEntry(hop["to"], hop["to_nr"]);
    // Kettle reads the condition of a repeated hop from its first occurrence.
    auto first = std::ranges::find_if(
        hops, [&](const DrawnHop &other) { return other.from == from && other.to == to; });
    using enum ir::Hop::When;
    ir::Hop::When when = hop["unconditional"].flag()    ? Always
                         : hop["evaluation"].flag(true) ? Success
                                                        : Failure;
    if (from && to)
      hops.push_back({from, to, first == hops.end() ? when : first->when});
  }

  uint32_t reach(DrawnEntry &entry) {
    if (!entry.index) {
      entry.index = static_cast<uint32_t>(reached.size());
      reached.push_back(&entry);
    }
    return *entry.index;
  }

  void lower(const DrawnEntry &drawn) {
    Diagnostics::Subject subject(project.diagnostics, fmt::format("job entry `{}`", drawn.name));
    Entry entry(project, document, drawn.element);
    entry.lowered.name = drawn.name;
    entry.flag("parallel", "parallel");
    drawn.element.ignore({"description", "attributes", "attributes_kjc", "draw", "xloc", "yloc"});

    std::string type = entry["type"].text();
    std::span<const JobEntryKind> kinds = allJobEntryKinds();
    auto kind = std::ranges::find_if(
        kinds, [&](const JobEntryKind &kind) { return equalsIgnoringAsciiCase(kind.id, type); });
    if (kind == kinds.end()) {
      entry["type"].error("unsupported-entry",
                          fmt::format("is of type `{}`, which ktrc does not support", type));
    } else {
      kind->lower(entry);
      drawn.element.reportUnconsumed();
    }

    document.job.entries.push_back(std::move(entry.lowered));
    for (const DrawnHop &hop : hops)
      if (hop.from == &drawn && (entry.evaluates || hop.when == ir::Hop::When::Always))
        document.job.hops.push_back({*drawn.index, reach(*hop.to), hop.when});
  }

  Project &project;
  const Setting &root;
  ir::Document &document;
  std::vector<DrawnEntry> entries;
  std::vector<DrawnHop> hops;
  std::vector<DrawnEntry *> reached;
};

void accountForLogTables(const Setting &root) {
  root.ignore({"job-log-table", "jobentry-log-table", "channel-log-table", "checkpoint-log-table"});
  root.ignore(
      {"logconnection", "logtable", "use_batchid", "pass_batchid", "use_logfield", "size_limit_lines"});
}

} // namespace

void lowerJob(Project &project, const Setting &root, ir::Document &document) {
  document.isJob = true;
  JobLowering(project, root, document).run();
  accountForLogTables(root);
  // Connections and servers matter only to the entries that name them.
  root.ignore({"description", "extended_description", "job_version", "job_status", "directory",
               "created_user", "created_date", "modified_user", "modified_date", "notepads", "attributes",
               "connection", "slaveservers", "shared_objects_file"});
  root.reportUnconsumed();
}

} // namespace ktrc::frontend

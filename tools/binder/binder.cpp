// Lowers documents while a program runs, and hands them to the interpreter.
//
// Lowering is a function of the answers that the run gives to its questions. So each transformation's earlier
// lowerings form a decision tree: a run walks down it by answering, and lowers only if it falls off.
#include "runtime/engine/binder.h"

#include "codegen/interpreter/interpreter.h"
#include "frontend/binding.h"
#include "frontend/project.h"
#include "ir/linking.h"
#include "ir/passes/passes.h"
#include "ir/verifier.h"
#include "runtime/base/error.h"
#include "runtime/database/schemas.h"
#include "runtime/engine/held_rows.h"
#include "runtime/io/input_file.h"
#include "runtime/job/call.h"
#include "runtime/job/children.h"

#include <mutex>

namespace ktrc {
namespace {

class LateRun;
using Inquiry = std::function<std::string(LateRun &)>;
using SharedDocument = std::shared_ptr<const Document>;

/// Holds a document, or else an inquiry. Neither changes once it is set.
struct Decision {
  SharedDocument document;
  Inquiry inquiry;
  std::map<std::string, std::shared_ptr<Decision>> byAnswer;
};

struct DecisionTree {
  std::shared_ptr<Decision> root;
  size_t documentCount = 0;
};

/// Guards the trees and the loaded documents. It is never held while lowering or asking.
std::mutex mutex;

/// Unwinds the front end when a region has failed or been stopped.
struct RunEnded {};

SharedDocument interpreted(ir::Document document) {
  ir::Module module{.documents = {std::move(document)}};
  ir::verify(module);
  ir::optimize(module);
  return std::make_shared<Document>(std::move(codegen::interpret(module).documents.front()));
}

SharedDocument lower(const Program &program, const std::string &path, frontend::Binding *binding) {
  frontend::Diagnostics diagnostics;
  frontend::Project project(diagnostics, program, binding);
  project.load(path);
  // A static executable cannot load a library safely.
  if (std::vector<std::string> libraries = ir::sharedLibrariesOf(project.module);
      !libraries.empty() && program.settings["sharedLibraries"].items().empty())
    fail("'{}' needs {}, which this static executable cannot load; compile it in with --include", path,
         libraries.front());
  if (!diagnostics.firstError())
    return interpreted(std::move(project.module.documents.front()));
  std::string text;
  for (const frontend::Diagnostic &diagnostic : diagnostics.all())
    text += diagnostic.render();
  text.pop_back();
  throw Error(text);
}

class LateRun final : public frontend::Binding {
public:
  LateRun(Scope &scope, DecisionTree &tree)
      : scope(scope), tree(tree), variables(scope.variables), heldRows(scope) {}

  TransformationResult run() {
    try {
      SharedDocument document = recall();
      if (!document) {
        document = lower(*scope.program, sourcePath(*scope.document), this);
        remember(document);
      }
      executeRegion(document);
    } catch (const RunEnded &) {
    } catch (const Error &error) {
      scope.log.write(LogLevel::Error, scope.name, error.message);
      ++total.errors;
    }
    return std::move(total);
  }

  std::string ask(frontend::Question question) override {
    try {
      if (replayed == exchanges.size())
        put([question = std::move(question)](LateRun &run) { return question(run.scope, run.variables); });
    } catch (const Error &error) {
      total.initialised |= error.kind == db::refusedQuery;
      throw;
    }
    return exchanges[replayed++].answer;
  }

  Attr execute(ir::Document region, std::vector<int64_t> shelves) override {
    if (replayed == exchanges.size())
      put([document = interpreted(std::move(region)), shelves = std::move(shelves)](LateRun &run) {
        run.executeRegion(document);
        if (!run.total.initialised || run.total.errors > 0 || run.total.stopped || run.scope.isStopped())
          throw RunEnded();
        return run.describeShelves(shelves).print();
      });
    return Attr::parse(exchanges[replayed++].answer);
  }

private:
  struct Exchange {
    Inquiry inquiry;
    std::string answer;
  };

  void put(Inquiry inquiry) {
    std::string answer = inquiry(*this);
    exchanges.push_back({std::move(inquiry), std::move(answer)});
  }

  /// The answers given on the way are kept for lowering, so that no question is put twice.
  SharedDocument recall() {
    std::unique_lock lock(mutex);
    std::shared_ptr<Decision> decision = tree.root;
    while (decision && !decision->document) {
      lock.unlock();
      try {
        put(decision->inquiry);
      } catch (const Error &) {
        // Lowering asks again, and says where the question comes from.
        return nullptr;
      }
      lock.lock();
      auto next = decision->byAnswer.find(exchanges.back().answer);
      decision = next == decision->byAnswer.end() ? nullptr : next->second;
    }
    return decision ? decision->document : nullptr;
  }

  void remember(const SharedDocument &document) {
    constexpr size_t mostDocuments = 256;
    std::lock_guard lock(mutex);
    if (++tree.documentCount > mostDocuments)
      tree = {.documentCount = 1};
    std::shared_ptr<Decision> *decision = &tree.root;
    for (Exchange &exchange : exchanges) {
      if (!*decision)
        *decision = std::make_shared<Decision>(Decision{.inquiry = std::move(exchange.inquiry)});
      decision = &(*decision)->byAnswer[exchange.answer];
    }
    *decision = std::make_shared<Decision>(Decision{.document = document});
  }

  /// A later region has the steps of the earlier ones, in the same order, and then its own.
  void executeRegion(const SharedDocument &region) {
    const Document *whole = std::exchange(scope.document, region.get());
    TransformationResult result = executeTransformation(region->transformation, scope);
    scope.document = whole;
    for (size_t step = 0; step < total.steps.size(); ++step)
      for (size_t i = 0; i < counterNames.size(); ++i)
        result.steps[step].counters.values[i] += total.steps[step].counters.values[i];
    result.initialised |= total.initialised;
    result.owner = region;
    total = std::move(result);
  }

  Attr describeShelves(const std::vector<int64_t> &shelves) {
    Attr tables = Attr::list();
    for (int64_t number : shelves) {
      const HeldRows::Shelf &shelf = heldRows.shelves[number];
      Attr rows = Attr::list();
      for (size_t row = 0, next = 0; row < shelf.rowCount; ++row) {
        Attr cells = Attr::list();
        for (size_t end = next + shelf.cells.size() / shelf.rowCount; next < end; ++next)
          cells.add(shelf.cells[next].isNull() ? Attr() : Attr(shelf.cells[next].text()));
        rows.add(std::move(cells));
      }
      tables.add(std::move(rows));
    }
    return tables;
  }

  Scope &scope;
  DecisionTree &tree;
  /// As they were when the transformation started.
  const Variables variables;
  HeldRows heldRows;
  std::vector<Exchange> exchanges;
  size_t replayed = 0;
  TransformationResult total;
};

class LateBinder final : public Binder {
public:
  TransformationResult execute(Scope &scope) override {
    const Attr &settings = scope.document->settings;
    if (!settings["lateBound"].flag() && db::hintsHold(settings["hints"], scope))
      return executeTransformation(scope.document->transformation, scope);
    std::unique_lock lock(mutex);
    DecisionTree &tree = trees[scope.document];
    lock.unlock();
    return LateRun(scope, tree).run();
  }

  const Document &load(const Program &program, const std::string &path) override {
    // A job may write the file anew between two calls.
    std::pair key(path, findEmbeddedSource(program, path) ? "" : readFile(path));
    std::unique_lock lock(mutex);
    if (auto found = loaded.find(key); found != loaded.end())
      return *found->second;
    lock.unlock();
    SharedDocument document = lower(program, path, nullptr);
    lock.lock();
    return *loaded.emplace(std::move(key), document).first->second;
  }

private:
  std::map<const Document *, DecisionTree> trees;
  /// By path and content.
  std::map<std::pair<std::string, std::string>, SharedDocument> loaded;
};

} // namespace
} // namespace ktrc

ktrc::Binder *ktrc_binder() {
  static ktrc::LateBinder binder;
  return &binder;
}

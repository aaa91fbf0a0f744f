// The stages that only decide where records go: Stream Selector, Trash, To Error and Pipeline Finisher.
#include "runtime/streamsets/stage.h"

namespace ktrc::streamsets {
namespace {

class Selector final : public Stage {
public:
  using Stage::Stage;

private:
  void prepare() override {
    for (const Attr &entry : settings["lanePredicates"].items())
      predicates.push_back(expression(entry["predicate"]));
    // The last lane is the default one.
    predicates.pop_back();
  }

  void process(Work &work, const Record &record) override {
    // A predicate that fails must do so before any lane has the record.
    bool *chosen = work.context.arena.allocateArray<bool>(predicates.size()), any = false;
    for (size_t i = 0; i < predicates.size(); ++i)
      any |= chosen[i] = predicates[i].holds({work.context.arena, &record});
    for (size_t i = 0; i <= predicates.size(); ++i)
      if (i < predicates.size() ? chosen[i] : !any)
        emit(work, record, firstLanePort + i);
  }

  std::vector<Expression> predicates;
};

class Trash final : public Stage {
public:
  using Stage::Stage;

private:
  /// As the error stage, it leaves at least a trace of each record.
  void process(Work &work, const Record &record) override {
    if (!record.errorMessage.empty())
      work.morsel.log(step, LogLevel::Basic,
                      fmt::format("Discarded record {}, from {}: {}", record.id(work.context.arena),
                                  record.errorStage, record.errorMessage));
  }
};

class ToError final : public Stage {
public:
  using Stage::Stage;

private:
  void prepare() override {
    message.emplace(expression(settings["errorMessage"]));
    errorPolicy = flag("stopPipelineOnError") ? "STOP_PIPELINE" : "TO_ERROR";
  }

  void process(Work &work, const Record &record) override {
    Str given = textOf(work.context.arena, message->evaluate({work.context.arena, &record}));
    reject(work, record, given.empty() ? "the record reached a To Error stage" : given);
  }

  std::optional<Expression> message;
};

class Finisher final : public Stage {
public:
  using Stage::Stage;

private:
  void prepare() override {
    resetsOffset = flag("resetOffset");
    eventType = flag("reactToEvents") ? text("eventType") : Str();
  }

  void process(Work &work, const Record &record) override {
    const Field *type = record.attributes.find(eventTypeAttribute);
    if (!eventType.empty() && (!type || type->text() != eventType))
      return;
    batchStateOf(work).isLast = true;
    batchStateOf(work).resetsOffset |= resetsOffset;
  }

  bool resetsOffset = false;
  Str eventType;
};

} // namespace

KTRC_OPERATOR(sdc_select, Selector);
KTRC_OPERATOR(sdc_trash, Trash);
KTRC_OPERATOR(sdc_to_error, ToError);
KTRC_OPERATOR(sdc_finish, Finisher);

} // namespace ktrc::streamsets

// Mail validator.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

static void lowerMailValidator(Step &step) {
  refuseSmtpCheck(step.settings());
  std::string good = step["emailValideMsg"].text(), bad = step["emailNotValideMsg"].text();
  step.transform("MailValidator001", [&](StageBuilder &b) {
    auto add = [&](const Setting &name, ir::Ref value) {
      FieldMeta meta = step.newField(step.resolved(name), b.typeOf(value));
      if (meta.type == Type::String)
        meta.length = 100;
      if (!meta.name.empty())
        b.row.add(meta, value);
    };
    ir::Ref fault = b.call("mail.address_fault", {valueAs(b, b.field(step["emailfield"]), Type::String)});
    ir::Ref result = b.call("value.is_null", {fault});
    if (step["ResultAsString"].flag())
      result = b.choose(result, [&] { return b.expanded(good); }, [&] { return b.expanded(bad); });
    add(step["resultfieldname"], result);
    add(step["errorsFieldName"], fault);
  });
}
KTRC_STEP(MailValidator, lowerMailValidator);

} // namespace ktrc::frontend

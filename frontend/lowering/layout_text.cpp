#include "frontend/lowering/layout_text.h"

namespace ktrc::frontend {

static void visitMembers(FieldMeta &meta, auto visit) {
  auto each = [&](auto &...members) { (visit(members), ...); };
  each(meta.name, meta.type, meta.length, meta.precision, meta.mask, meta.defaultMaskOf, meta.decimalSymbol,
       meta.groupingSymbol, meta.currencySymbol, meta.trim, meta.outputPadding, meta.lenientDate,
       meta.lenientNumber, meta.numberLeniencyIsSet, meta.caseInsensitive, meta.descending,
       meta.collatorStrength, meta.locale, meta.timeZone, meta.encoding, meta.origin, meta.formerLazyMask,
       meta.inheritedMask);
}

Attr describeField(FieldMeta meta) {
  Attr members = Attr::list();
  visitMembers(meta, [&]<class T>(const T &member) {
    if constexpr (std::is_same_v<T, std::string>)
      members.add(member);
    else if constexpr (std::is_same_v<T, std::optional<std::string>> || std::is_same_v<T, std::optional<int>>)
      members.add(member ? Attr(*member) : Attr());
    else
      members.add(static_cast<int64_t>(member));
  });
  return members;
}

Attr describeLayout(const Layout &layout) {
  Attr fields = Attr::list();
  for (const FieldMeta &meta : layout)
    fields.add(describeField(meta));
  return fields;
}

Layout readLayout(const Attr &fields) {
  Layout layout;
  for (const Attr &field : fields.items()) {
    auto next = field.items().begin();
    visitMembers(layout.emplace_back(), [&]<class T>(T &member) {
      const Attr &value = *next++;
      if constexpr (std::is_same_v<T, std::string>)
        member = value.text();
      else if constexpr (std::is_same_v<T, std::optional<std::string>>)
        member = value.isSet() ? T(value.text()) : T();
      else if constexpr (std::is_same_v<T, std::optional<int>>)
        member = value.isSet() ? T(value.integer()) : T();
      else
        member = static_cast<T>(value.integer());
    });
  }
  return layout;
}

} // namespace ktrc::frontend

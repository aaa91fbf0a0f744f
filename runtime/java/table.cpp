// Reads the rows of the table into types and members, on first use.
#include "runtime/java/table.h"

#include "runtime/base/ascii.h"
#include "runtime/base/builtin_table.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/java/class_row.h"
#include "runtime/java/foreign.h"
#include "runtime/java/recipe.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <unordered_map>

namespace ktrc::java {

KTRC_DEFINE_TABLE(classRows, ktrc_java_classes, ClassRow)

namespace {

struct Primitive {
  std::string_view name;
  Type storage;
  std::string_view box;
};

constexpr Primitive primitives[] = {{"boolean", Type::Boolean, "Boolean"},
                                    {"byte", Type::Integer, "Byte"},
                                    {"short", Type::Integer, "Short"},
                                    {"char", Type::Integer, "Character"},
                                    {"int", Type::Integer, "Integer"},
                                    {"long", Type::Integer, "Long"},
                                    {"float", Type::Number, "Float"},
                                    {"double", Type::Number, "Double"},
                                    {"void", Type::Void, ""}};

bool dropSuffix(std::string_view &text, std::string_view suffix) {
  if (!text.ends_with(suffix))
    return false;
  text.remove_suffix(suffix.size());
  return true;
}

class Table {
public:
  Table() {
    add({"null", JavaType::Kind::Null});
    for (Type storage : {Type::String, Type::Boolean, Type::Number, Type::Integer, Type::Date})
      add({"script " + std::string(typeName(storage)), JavaType::Kind::Script, storage});
    // Sorted, so that nothing depends on the order in which the linker met the rows.
    std::vector<ClassRow> rows(classRows().begin(), classRows().end());
    std::ranges::sort(rows, {}, &ClassRow::heading);
    for (const ClassRow &row : rows)
      addClass(row);
    for (const Primitive &primitive : primitives) {
      JavaType &added = add({std::string(primitive.name), JavaType::Kind::Primitive, primitive.storage});
      if (JavaType *box = lookUp(bySimpleName, primitive.box)) {
        added.counterpart = box;
        box->counterpart = &added;
      }
    }
    for (const ClassRow &row : rows)
      define(row);
  }

  const JavaType *find(std::string_view name, bool allowsSimpleName) {
    if (dropSuffix(name, "[]")) {
      const JavaType *item = find(name, allowsSimpleName);
      return item ? &arrayOf(*item) : nullptr;
    }
    const JavaType *found = lookUp(byName, name);
    return found || !allowsSimpleName ? found : lookUp(bySimpleName, name);
  }

  const JavaType &get(std::string_view name) {
    const JavaType *found = find(name, true);
    if (!found)
      fail("the table of Java classes lacks `{}`", name);
    return *found;
  }

  const JavaType &arrayOf(const JavaType &item) {
    std::lock_guard lock(mutex);
    // A front end's own type may die, and another take its address.
    auto [first, last] = arrays.equal_range(&item);
    std::string name = item.name + "[]";
    for (; first != last; ++first)
      if (first->second.name == name)
        return first->second;
    Type storage = item.name == "byte" ? Type::Binary : Type::Object;
    return arrays.emplace(&item, JavaType{name, JavaType::Kind::Array, storage, {}, &item})->second;
  }

  std::vector<const JavaType *> classes;

private:
  using Index = std::unordered_map<std::string_view, JavaType *>;

  static JavaType *lookUp(const Index &index, std::string_view name) {
    auto found = index.find(name);
    return found == index.end() ? nullptr : found->second;
  }

  JavaType &add(JavaType type) {
    JavaType &added = types.emplace_back(std::move(type));
    byName[added.name] = &added;
    return added;
  }

  void addClass(const ClassRow &row) {
    JavaType &added =
        add({std::string(splitAtAny(row.heading, " :")[0]), JavaType::Kind::Class, row.storage});
    classes.push_back(&added);
    std::string_view name = added.name;
    JavaType *&holder = bySimpleName[name.substr(name.rfind('.') + 1)];
    if (!holder || name.starts_with("java.util."))
      holder = &added;
  }

  void define(const ClassRow &row) {
    std::vector<std::string_view> heading = splitAtAny(row.heading, " :");
    JavaType &owner = *byName[heading[0]];
    for (std::string_view name : std::span(heading).subspan(1))
      owner.supertypes.push_back(&get(name));
    for (std::string_view line : splitAtAny(row.members, "\n"))
      if (!trimAscii(line).empty())
        owner.members.push_back(readMember(owner, line));
  }

  Member readMember(const JavaType &owner, std::string_view line) {
    auto typeNamed = [&](std::string_view name) { return name == "Self" ? &owner : &get(name); };
    std::string_view declaration = line.substr(0, line.find(" = "));
    size_t open = std::min(declaration.find('('), declaration.size());
    std::vector<std::string_view> words = splitAtAny(declaration.substr(0, open), " ");
    bool isConstructor = words.size() == 1;
    Member member{.owner = &owner,
                  .name = words.back(),
                  .kind = isConstructor               ? Member::Kind::Constructor
                          : open < declaration.size() ? Member::Kind::Method
                                                      : Member::Kind::Field,
                  .isStatic = isConstructor || words[0] == "static",
                  .result = isConstructor ? &owner : typeNamed(words[words.size() - 2]),
                  .recipe = line.substr(declaration.size() + 3)};
    for (std::string_view name : splitAtAny(declaration.substr(open), "(), ")) {
      if (dropSuffix(name, "?") || name == "Object")
        member.nullable |= 1U << member.parameters.size();
      member.isVariadic = dropSuffix(name, "...");
      member.parameters.push_back(member.isVariadic ? &arrayOf(*typeNamed(name)) : typeNamed(name));
    }
    return member;
  }

  std::deque<JavaType> types;
  Index byName;
  Index bySimpleName;
  std::mutex mutex;
  std::unordered_multimap<const JavaType *, JavaType> arrays;
};

Table &table() {
  static Table &instance = *new Table;
  return instance;
}

void gatherMembers(const JavaType &owner, std::string_view name, std::vector<const Member *> &found) {
  if (foreignClasses)
    foreignClasses->defineMembers(owner);
  for (const Member &member : owner.members)
    if (member.name == name && std::ranges::none_of(found, [&](const Member *nearer) {
          return nearer->parameters == member.parameters;
        }))
      found.push_back(&member);
  if (name != "new")
    for (const JavaType *supertype : owner.supertypes)
      gatherMembers(*supertype, name, found);
}

void gatherSymbols(const std::vector<Term> &terms, std::vector<std::string> &symbols) {
  for (const Term &term : terms) {
    if (term.builtin)
      symbols.push_back("ktrc_" + std::string(term.builtin->name));
    gatherSymbols(term.operands, symbols);
  }
}

} // namespace

bool JavaType::isSubtypeOf(const JavaType &other) const {
  if (this == &other)
    return true;
  if (isPrimitive() || other.isPrimitive() || kind == Kind::Script)
    return false;
  if (kind == Kind::Null || other.name == "java.lang.Object")
    return true;
  if (item)
    return other.item && item->isSubtypeOf(*other.item);
  return std::ranges::any_of(supertypes, [&](const JavaType *direct) { return direct->isSubtypeOf(other); });
}

const JavaType *findOwnType(std::string_view name) { return table().find(name, false); }

const JavaType *findType(std::string_view name) {
  const JavaType *own = findOwnType(name);
  if (own || !foreignClasses)
    return own;
  if (!dropSuffix(name, "[]"))
    return foreignClasses->find(name);
  const JavaType *item = findType(name);
  return item ? &arrayOf(*item) : nullptr;
}

const JavaType &type(std::string_view name) { return table().get(name); }
const JavaType &arrayOf(const JavaType &item) { return table().arrayOf(item); }
TypeList allClasses() { return table().classes; }

bool isPackage(std::string_view name) {
  std::string prefix = std::string(name) + '.';
  return !findType(name) && std::ranges::any_of(allClasses(), [&](const JavaType *each) {
    return each->name.starts_with(prefix);
  });
}

/// The JavaScript engine asks for each value that it passes, so the answers are kept.
template <const JavaType &(*find)(Type)>
static const JavaType &remembered(Type key) {
  thread_local const JavaType *known[static_cast<size_t>(Type::Any) + 1];
  const JavaType *&answer = known[static_cast<size_t>(key)];
  return *(answer ? answer : answer = &find(key));
}

static const JavaType &findScriptType(Type storage) {
  return type("script " + std::string(typeName(storage)));
}
const JavaType &scriptType(Type storage) { return remembered<findScriptType>(storage); }

static const JavaType &findFieldType(Type field) {
  switch (field) {
  case Type::Integer:
    return type("Long");
  case Type::Number:
    return type("Double");
  case Type::BigNumber:
    return type("BigDecimal");
  case Type::Binary:
    return type("byte[]");
  case Type::Boolean:
    return type("Boolean");
  case Type::Date:
    return type("Date");
  case Type::Timestamp:
    return type("Timestamp");
  default:
    return type("String");
  }
}

const JavaType &fieldType(Type field) { return remembered<findFieldType>(field); }

std::vector<const Member *> findMembers(const JavaType &owner, std::string_view name) {
  std::vector<const Member *> found;
  gatherMembers(owner, name, found);
  if (name != "new" && !owner.isPrimitive())
    gatherMembers(type("Object"), name, found);
  return found;
}

std::vector<std::string> symbolsOfTable() {
  std::vector<std::string> symbols;
  for (const ClassRow &row : classRows())
    symbols.emplace_back(row.symbol);
  for (const JavaType *owner : allClasses())
    for (const Member &member : owner->members)
      gatherSymbols(recipeOf(member), symbols);
  gatherSymbols(recipeFrom(builtinsOfConversions), symbols);
  std::ranges::sort(symbols);
  symbols.erase(std::unique(symbols.begin(), symbols.end()), symbols.end());
  return symbols;
}

} // namespace ktrc::java

#include "runtime/jvm/bridge.h"

#include "runtime/io/input_file.h"
#include "runtime/io/scratch_folder.h"
#include "runtime/jvm/classes.h"

namespace ktrc::jvm {

void enable(Access access) {
  setClassPath(std::move(access.jars));
  java::foreignClasses = &reflectedClasses(access.includesJdk);
}

Attr embed(const Access &access) {
  Attr jars = Attr::list();
  for (const std::string &jar : access.jars)
    jars.add(readFile(jar));
  return Attr::dict({{"jars", jars}, {"jdk", access.includesJdk}});
}

std::vector<std::string> requiredSymbols() {
  // Collections are copied to and from the JVM through the table.
  std::vector<std::string> symbols = java::symbolsOfTable();
  symbols.insert(symbols.end(), {"ktrc_jvm_enable_embedded", "ktrc_jvm_call"});
  return symbols;
}

} // namespace ktrc::jvm

void ktrc_jvm_enable_embedded(const ktrc::Attr &embedded) {
  // Java opens a jar by its name, and may do so at any time.
  static std::optional<ktrc::ScratchFolder> folder;
  ktrc::jvm::Access access{.includesJdk = embedded["jdk"].flag()};
  for (const ktrc::Attr &jar : embedded["jars"].items())
    access.jars.push_back((folder ? *folder : folder.emplace()).add(jar.text(), "jar"));
  enable(std::move(access));
}

// Stands for the executable at the top of a bundle. Being static, it needs nothing of the system, and starts
// the real one in `lib/` with the loader and the libraries that lie there.
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <sys/auxv.h>
#include <unistd.h>
#include <vector>

int main(int count, char **words) {
  char self[PATH_MAX];
  if (!realpath(reinterpret_cast<const char *>(getauxval(AT_EXECFN)),
                self)) { // NOLINT(performance-no-int-to-ptr)
    perror(words[0]);
    return 2;
  }
  std::string path = self, libraries = path.substr(0, path.rfind('/')) + "/lib";
  std::string loader = libraries + "/ld-linux-x86-64.so.2",
              program = libraries + path.substr(path.rfind('/'));
  setenv("MARIADB_PLUGIN_DIR", libraries.c_str(), 0);
  std::vector<const char *> command = {loader.c_str(), "--library-path", libraries.c_str(), "--argv0",
                                       self,           program.c_str()};
  command.insert(command.end(), words + 1, words + count + 1);
  execv(command[0], const_cast<char *const *>(command.data()));
  perror(command[0]);
  return 2;
}

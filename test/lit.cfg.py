# flake8: noqa
import os

import lit.formats

config.name = "ktrc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test", ".kir", ".cpp"]
config.excludes = ["Inputs", "conformance"]
config.test_source_root = os.path.dirname(__file__)

config.environment["PATH"] = os.pathsep.join([config.ktrc_tools, config.llvm_tools, os.environ["PATH"]])
config.environment.update(TZ="UTC", LC_ALL="C.UTF-8", KETTLE_HOME=config.test_exec_root, KTRC_CACHE_DIR="")
config.substitutions.append(("%unpack", "rm -rf %t && split-file %s %t && cd %t"))
config.substitutions.append(("%build", config.build_root))
config.substitutions.append(("%root", os.path.dirname(config.test_source_root)))

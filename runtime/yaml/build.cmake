ktrc_runtime_archives(yaml)

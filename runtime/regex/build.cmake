ktrc_runtime_archives(pcre2-8)

# Only the character tables compiled into libicuuc are used; none of its 30 MB of data is linked.
ktrc_runtime_archives(icuuc icudata)

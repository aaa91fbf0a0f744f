# Only the header: the JVM itself is found and loaded when a script first needs it.
find_path(KTRC_JNI_HEADERS jni.h HINTS $ENV{JAVA_HOME}/include /usr/lib/jvm/java-17-openjdk-amd64/include REQUIRED)
ktrc_sources(bridge_sources jvm/*.cpp)
set_source_files_properties(${bridge_sources} PROPERTIES
                            COMPILE_OPTIONS "-isystem${KTRC_JNI_HEADERS};-isystem${KTRC_JNI_HEADERS}/linux")

# Completes ktrc's commands and files, and the options that its --help lists.
_ktrc() {
  local word=${COMP_WORDS[COMP_CWORD]} command=
  case ${COMP_WORDS[1]} in run | explain | check | graph | preview | compare) command=${COMP_WORDS[1]} ;; esac
  if [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$("$1" $command --help | grep -oE -- '--[a-z-]+')" -- "$word")
    return
  fi
  mapfile -t COMPREPLY < <(compgen -d -- "$word"; compgen -f -- "$word" | grep -E '\.(ktr|kjb)$'
                           ((COMP_CWORD > 1)) || compgen -W 'run explain check graph preview compare steps' -- "$word")
}
complete -o filenames -F _ktrc ktrc

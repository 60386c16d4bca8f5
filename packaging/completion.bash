#!/usr/bin/env bash
# Completes the commands, flags and choices of forage and foraged from their --help.
_forage() {
  local program=$1 word=$2 previous=$3 help words
  local -a command=()
  if [[ $program != *foraged ]] && ((COMP_CWORD > 1)); then command=("${COMP_WORDS[1]}"); fi
  help=$("$program" "${command[@]}" --help 2>/dev/null) || return 0

  if [[ $word == -* ]]; then
    words=$(sed -n 's/^  \(--[a-z-]*\).*/\1/p' <<<"$help")
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    words=$(sed -n "s/^  $previous \([a-z-]*|[a-z|-]*\).*/\1/p" <<<"$help" | tr '|' ' ')
  else
    words=$(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _forage forage foraged

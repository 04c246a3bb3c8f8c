# Sets up the lasting shell. It must work in bash 3.2, and under whatever options a selection sets.
#
# A selection runs in a subshell, so `set -e`, `exit`, `exec` and signals mean what they do in a script
# and can end only that. As it ends it writes down its variables and functions, and adopt.bash takes
# them over. Names that start with __reel__ are not carried over.

export -n __reel__report __reel__dir __reel__start
cd -- "$__reel__start" 2>/dev/null
unset HISTFILE OLDPWD
HISTCONTROL=ignoreboth
PS1='\[\e[35m\]\W \$\[\e[0m\] '
[[ -z ${NO_COLOR-} ]] || PS1='\W \$ '
set -o emacs +H
bind '"\C-x\C-l": redraw-current-line'
shopt -s extglob
trap 'echo "The shell has ended. Press a key for a new one."' EXIT

alias run-selection='__reel__selecting=1; ( __reel_begin; . ./selection.bash )'

__reel_report() {
  printf '%s%s\a' "$__reel__report" "$1" >/dev/tty
}

__reel_begin() {
  __reel__before=$(compgen -v)
  __reel__functions=$(compgen -A function)
  __reel__level=$BASH_SUBSHELL
  # After each DEBUG trap bash would hand the terminal back to the lasting shell, through this descriptor.
  exec 255>&-
  trap __reel_save EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM
  trap '' TSTP
  # The shell outlives the selection, so the selection's own EXIT trap has nothing to clean up yet.
  trap() {
    builtin trap "$@" || return
    [ "$BASH_SUBSHELL" != "$__reel__level" ] || builtin trap __reel_save EXIT
  }
  # Read as ./NAME, a selection finds the script's folder in BASH_SOURCE once it has moved there.
  cd -- "$__reel__dir" || exit
  __reel_report began
}

# Writes records that end in NUL. A selection that ends inside a function leaves that function's locals
# in the way, so scopes are peeled off one by one; the global value comes last, and wins.
__reel_save() {
  { set +eEuvx; } 2>/dev/null
  builtin trap '' INT TERM
  builtin trap - ERR DEBUG RETURN
  unset -f trap
  local __reel__name __reel__names= __reel__scope __reel__ifs=${IFS-}
  IFS=$' \t\n'
  for __reel__name in $(compgen -v); do
    __reel_carried "$__reel__name" && __reel__names="$__reel__names $__reel__name"
  done
  {
    for __reel__name in $__reel__before; do
      __reel_carried "$__reel__name" && ! declare -p "$__reel__name" >/dev/null && printf '__reel_forget %s\0' "$__reel__name"
    done
    for __reel__name in $__reel__functions; do
      declare -F "$__reel__name" >/dev/null || printf 'unset -f %q\0' "$__reel__name"
    done
    for __reel__scope in "${FUNCNAME[@]}"; do
      for __reel__name in $__reel__names; do __reel_describe "$__reel__name"; done
      for __reel__name in $__reel__names; do __reel_forget "$__reel__name"; done
    done
    printf ':\n'
    declare -f
    printf '\0IFS=%q\0' "$__reel__ifs"
  } >|"$__reel__dir/state" 2>/dev/null
}

__reel_describe() {
  declare -p "$1" >/dev/null || return
  printf '__reel_forget %s\0' "$1"
  declare -p "$1"
  printf '\0'
  # bash 3.2 declares a value with a line break in a way that loses it.
  case ${BASH_VERSINFO[0]}${!1} in 3*$'\n'*) printf '%s=%q\0' "$1" "${!1}" ;; esac
}

__reel_forget() {
  unset -n "$1" 2>/dev/null
  unset -v "$1"
}

# Tells the user's variables from those that bash and Reel keep for themselves.
__reel_carried() {
  case ${__reel__lent-} in *" $1 "*) return 1 ;; esac
  case $1 in
    __reel__* | _ | BASH | BASH_* | BASHOPTS | BASHPID | COLUMNS | COMP_* | DIRSTACK | EPOCHREALTIME | EPOCHSECONDS | \
      EUID | FUNCNAME | GROUPS | HISTCMD | HISTSIZE | IFS | LINENO | LINES | OLDPWD | PIPESTATUS | PPID | \
      PROMPT_COMMAND | PS[0-4] | PWD | RANDOM | SECONDS | SHELLOPTS | SRANDOM | UID) return 1 ;;
  esac
}

# An assignment above a selection is made only while the variable is free: unset, or still holding
# what it inherited or what such an assignment gave it.
__reel_free() {
  eval "[ -z \"\${$1[*]+set}\" ] || [ \"=\${$1[*]}\" = \"\${__reel_given_$1-}\" ]"
}

__reel_gave() {
  eval "__reel_given_$1=\"=\${$1[*]-}\""
}

# Gives a free variable the value that it has at the top of a script.
__reel_rewind() {
  __reel_free "$1" && __reel_carried "$1" || return 0
  eval "if [ -n \"\${__reel__inherited_$1+set}\" ]; then $1=\$__reel__inherited_$1; else unset -v $1; fi"
  __reel_gave "$1"
}

for __reel__name in $(compgen -v); do
  if __reel_carried "$__reel__name"; then
    eval "__reel__inherited_$__reel__name=\${$__reel__name-}"
    __reel_gave "$__reel__name"
  fi
done
__reel_gave IFS

export -n PROMPT_COMMAND
readonly PROMPT_COMMAND='{ __reel__status=$?; set +e; . "$__reel__dir/adopt.bash"; } 2>/dev/null'

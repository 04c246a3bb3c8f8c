# Tells Reel of each command before it runs, from a DEBUG trap, and waits there while the run is paused.
# It must work in bash 3.2, under any options, and leave $?, $_, PIPESTATUS and BASH_REMATCH alone.
# Reel sets __reel__source (the script), __reel__desk (a folder of this run's own) and __reel__run.

export -n __reel__report
export REEL_LINE= # Each command tells the daemon where in the script it stands,
export REEL_UNFAILED=1 # and whether all has gone well so far.
__reel__second= __reel__command= __reel__pid= __reel__parent=0 __reel__gate= __reel__hidden= __reel__functrace=
__reel__status=0 __reel__hot=0
__reel__skip=(0) __reel__hits=(0) __reel__failed=(0)

# The trap passes $_ as the last argument, which puts it back.
__reel_line() {
  ((!__reel__status)) || REEL_UNFAILED=
  # Of a sampled line's failures, which may be a condition's, only the first are reported.
  if ((__reel__status && __reel__hot && __reel__skip[$1] > 0 && __reel__failed[__reel__hot]++ > 20)); then
    __reel__hot=$1
    return 0
  fi
  local __reel__line=$1 __reel__same=0 __reel__me=${BASHPID-$BASH_SUBSHELL}
  [[ $BASH_COMMAND != "$__reel__command" || $__reel__hot != 0 ]] || __reel__same=1
  __reel__command=$BASH_COMMAND
  [[ $__reel__me == "$__reel__pid" ]] || __reel__parent=${__reel__pid:-0} __reel__pid=$__reel__me __reel__gate=
  [[ ${SECONDS-} == "$__reel__second" ]] || __reel_cool
  [[ ${BASH_XTRACEFD-} == "$__reel__hidden" ]] || __reel_hide
  [[ ${BASH_SOURCE[1]-} == "$__reel__source" ]] || __reel__line=0
  ((!__reel__line)) || REEL_LINE=$__reel__line
  ((!__reel__line || ++__reel__hits[__reel__line] <= 100)) || __reel_heat
  if ((__reel__line || __reel__hot)); then
    local __reel__news="at $__reel__run $__reel__me $__reel__parent $BASH_SUBSHELL $((${#BASH_SOURCE[@]} - 1)) $__reel__line"
    __reel__news="$__reel__news $__reel__status $__reel__same $__reel__hot"
    if [[ -e $__reel__desk/ask ]] && __reel_find_gate; then
      __reel_ask <>"$__reel__desk/gate-$__reel__gate" 2>/dev/tty
    else
      __reel_tell "$__reel__news 0"
    fi
  fi
  __reel__hot=0
  case $BASH_COMMAND in
    'set '*-*T* | 'set '*functrace* | 'shopt '*extdebug*) __reel__functrace=wanted; __reel_cool ;;
    'set '*[-+]*x* | 'shopt '*xtrace*) __reel_cool ;;
    'trap -'[\ lp]*) ;;
    'trap '*' DEBUG'* | 'trap '*' RETURN'*) __reel_make_way ;;
  esac
  [[ $- != *a* ]] || builtin export -n "${!__reel__@}"
}

__reel_tell() {
  builtin printf '%s%s\a' "$__reel__report" "$1" >/dev/tty
}

# A line that runs a hundred times in a second is only sampled from then on, by a trap with no redirection to pay for.
__reel_heat() {
  __reel__skip[__reel__line]=2000
  [[ $- == *x* ]] || builtin trap "$__reel__code" DEBUG
}

__reel_cool() {
  __reel__second=${SECONDS-} __reel__skip=(0) __reel__hits=(0)
  builtin trap "{ $__reel__code; } $__reel__quiet" DEBUG
}

# Each process waits at a pipe of its own. bash 3.2 has no BASHPID, and so must ask a child each time.
__reel_find_gate() {
  [[ -n $__reel__gate && -n ${BASHPID-} ]] ||
    __reel__gate=$(exec /bin/sh -c 'test -p "$0$PPID" || command -p mkfifo "$0$PPID" && echo $PPID' "$__reel__desk/gate-")
}

# Its stderr is the terminal, for an EXIT trap that Stop sets off meanwhile.
__reel_ask() {
  { local TMOUT=0 IFS= __reel__answer= __reel__options=$-; builtin set +x; } 2>/dev/null
  __reel_tell "$__reel__news $__reel__gate"
  builtin read -r __reel__answer
  [[ $__reel__answer != paused ]] || __reel_cool
  [[ $__reel__options != *x* ]] || builtin set -x
}

# `set -T` takes this trap into functions, but would take the script's DEBUG and RETURN traps there too.
__reel_make_way() {
  [[ -n $__reel__functrace ]] || builtin set +T
  [[ $BASH_COMMAND != *' DEBUG'* ]] || ! __reel_has_exit || builtin trap - EXIT
  REEL_UNFAILED=
  __reel_tell "displaced $__reel__run $__reel__line"
}

__reel_piped() {
  return "${__reel__pipes[$1]}"
}

# The text of the trap. A sampled line costs one sum, which notes the line in case it proves to be the last.
__reel_compose() {
  local sum='((__reel__skip[LINENO]-->(__reel__status=$?)*9999&&(__reel__hot=REEL_LINE=LINENO)))||__reel_line "$LINENO" "$_"||((1))'
  __reel__code=$sum
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 402)) || return 0
  # Traps there overwrite PIPESTATUS, and only a pipeline of the same length can set it again.
  local count pipeline='__reel_piped 0 "$_"'
  __reel__code='__reel__status=$? __reel__last=$_ __reel__pipes=("${PIPESTATUS[@]}"); : "$__reel__last"; '"${sum/=??/}"
  __reel__code="$__reel__code"'; case ${#__reel__pipes[@]}:$BASH_COMMAND in'
  for count in 1 2 3 4 5; do
    __reel__code="$__reel__code $count:*PIPESTATUS*) ! $pipeline;;"
    pipeline="$pipeline | __reel_piped $count"
  done
  __reel__code="$__reel__code esac"
}

# Keeps the traps out of `set -x`. The DEBUG trap runs before any EXIT trap, and so reports the last line.
__reel_hide() {
  __reel__hidden=${BASH_XTRACEFD-}
  __reel__quiet="2>/dev/null ${__reel__hidden:+$__reel__hidden>/dev/null}"
  ! __reel_has_exit || builtin trap "{ ((__reel__hot, 1)); } $__reel__quiet" EXIT
  __reel_cool
}

# Tells whether the EXIT trap is free for Reel's use. It goes by a file, since a subshell of bash 3.2 lists no traps.
__reel_has_exit() {
  local listed=
  ((BASH_SUBSHELL == 0)) && builtin trap -p EXIT >|"$__reel__desk/exit" || return
  builtin read -r listed <"$__reel__desk/exit"
  [[ -z $listed || $listed == *__reel__* ]]
}

set -T
__reel_compose
__reel_hide

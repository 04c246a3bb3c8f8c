# Runs before every prompt of the lasting shell, and takes over what a selection has left.
# It is no function, since `declare` in one makes locals, and bash 3.2 has no `declare -g`.

if [ -n "${__reel__selecting-}" ]; then
  while IFS= read -r -d '' __reel__record; do
    case $__reel__record in
      # Nothing stays read-only, so that a selection can run twice.
      'declare -r '*) __reel__record="declare -- ${__reel__record#declare -r }" ;;
      'declare -'*)
        __reel__flags=${__reel__record:9:10}
        __reel__flags=${__reel__flags%% *}
        __reel__record="declare -${__reel__flags/r/}${__reel__record:9+${#__reel__flags}}"
        ;;
    esac
    eval "$__reel__record"
  done <"$__reel__dir/state"
  : >|"$__reel__dir/state"
  __reel__selecting=
  __reel_report "$__reel__status"
fi
__reel_report prompt
